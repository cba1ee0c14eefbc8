"""Writes a plan as SQL over `metrics`, which reads back to the same rows."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache
from typing import Any

from sqlglot.dialects.duckdb import DuckDB

from ttgraph.language import Period
from ttgraph.plans import algebra as a
from ttgraph.plans.conditions import LIKE_PATTERNS
from ttgraph.plans.context import has_own_dates
from ttgraph.plans.metrics_sql.names import meanings, time_column
from ttgraph.plans.metrics_sql.periods import ALL_TIME, THE_REPORTS
from ttgraph.plans.query import Binding
from ttgraph.plans.windows import has_window
from ttgraph.semantics import Definitions, Ref, name_key
from ttgraph.sources import Catalog, literal, quoted

_TO_DATE = {
    "year": "ytd", "fiscal_year": "fytd", "quarter": "qtd", "month": "mtd", "week": "wtd",
    "ever": "cumulative", "day": "closing",
}  # fmt: skip
_BOUNDS = {"in": "=", "ever": "=", "since": ">=", "after": ">", "before": "<", "until": "<="}
_WORDS_OF_SQL = "user current_user current_date current_time at by on to is in or as if no do"


def metrics_sql_of(
    plan: a.Plan, definitions: Definitions, catalog: Catalog, values: Mapping[Binding, Any] = {}
) -> str | None:
    """None for a plan that has no measure. `values` are written in place of their bindings.

    A binding that has no value is a `:name` parameter.
    """
    return _Writer(definitions, catalog, values).query(plan) if plan.measures else None


@cache
def _reserved() -> frozenset[str]:
    return frozenset(word.lower() for word in (*DuckDB.Tokenizer.KEYWORDS, *_WORDS_OF_SQL.split()))


def _name(name: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _reserved()
    return name if is_plain else quoted(name)


def _call(function: str, *arguments: object) -> str:
    return f"{function}({', '.join(map(str, arguments))})"


def _period(span: a.Span) -> str:
    text = ALL_TIME if span.bound == "ever" else span.phrase or THE_REPORTS
    if span.start and span.end:
        text = _days(span.start, span.end, span.grain)
    shift = {"year": "last_year", "previous": "previous"}.get(span.shift)
    return _call(shift, literal(text)) if shift else literal(text)


def period_text(period: Period) -> str:
    """In the shortest form that is read as the same period."""
    if period.fiscal_year_start != 1:
        return period.label()
    return _days(period.start, period.end, period.grain)


def _days(start: date, end: date, grain: str) -> str:
    year, week, _ = start.isocalendar()
    forms = {
        "day": str(start),
        "week": f"{year}-W{week:02}",
        "month": f"{start:%Y-%m}",
        "quarter": f"{start.year}-Q{(start.month + 2) // 3}",
        "half": f"{start.year}-H{(start.month + 5) // 6}",
        "year": str(start.year),
    }
    is_whole = grain in forms and Period.around(start, grain) == Period(start, end, grain)
    return forms[grain] if is_whole else f"{start}..{Period(start, end).last_day}"


class _Writer:
    def __init__(
        self, definitions: Definitions, catalog: Catalog, values: Mapping[Binding, Any]
    ) -> None:
        self._definitions, self._catalog, self._values = definitions, catalog, values

    def query(self, plan: a.Plan) -> str:
        titles = {heading.of: heading.title for heading in plan.headings}
        columns = []
        for each in plan.columns:
            text = self.of(each)
            if getattr(each, "grain", "day") not in (None, "day", "week") and not plan.first_days:
                text = text if isinstance(each, a.Age) else _call("label", text)
            columns.append(f"{text} AS {_name(titles[each])}" if titles.get(each) else text)
        table = "ttgraph.metrics" if self._catalog.table("metrics") else "metrics"
        where = [self._test(test) for test in plan.where]
        if plan.period and plan.period != a.Span():
            where.insert(0, self._in_span(Ref(), plan.period))
        where += [_call("dated_by", self.of(plan.time))] if plan.time else []
        where += [_call("via", *map(literal, plan.via))] if plan.via else []
        groups = self._all(plan.groups) if set(plan.groups) - set(plan.columns) else ""
        if plan.totals:
            sets = (f"({self._all(each)})" for each in (plan.groups, *plan.totals))
            groups = f"GROUPING SETS ({', '.join(sets)})"
        keep = list(plan.keep)
        if plan.limit is not None and not plan.ranks_missing:
            named = (g for g in plan.groups if isinstance(g, Ref) and not g.grain)
            keep += [a.Not(a.IsNull(group)) for group in named]
        clauses = {
            "SELECT": ", ".join(columns),
            "FROM": table,
            "WHERE": " AND ".join(where),
            "GROUP BY": groups,
            "HAVING": " AND ".join(self.of(test) for test in keep if not has_window(test)),
            "QUALIFY": " AND ".join(self.of(test) for test in keep if has_window(test)),
            "ORDER BY": self._all(plan.order),
            "LIMIT": "" if plan.limit is None else str(plan.limit),
            "OFFSET": str(plan.offset or ""),
        }
        return " ".join(f"{word} {text}" for word, text in clauses.items() if text)

    def of(self, part: Any) -> str:
        if isinstance(part, a.Measure):
            return self._in_time(part) or self._measure(part)
        if isinstance(part, a.Condition):
            return self._condition(part)
        if isinstance(part, a.Order):
            return self.of(part.by) + " DESC" * part.descending
        if isinstance(part, Ref | a.Derived):
            return self._group(part)
        if isinstance(part, Binding):
            return self.of(self._values[part]) if part in self._values else f":{part.name}"
        if part is None or isinstance(part, bool):
            return "NULL" if part is None else str(part).upper()
        return literal(part) if isinstance(part, str | date) else str(part)

    def _all(self, parts: Iterable[Any]) -> str:
        return ", ".join(map(self.of, parts))

    def _of(self, function: str, *parts: Any) -> str:
        return _call(function, *map(self.of, parts))

    def _part(self, part: Any) -> str:
        """In brackets, where it stands inside something that binds more tightly."""
        is_loose = isinstance(part, a.Arithmetic | a.Truth) or (isinstance(part, Ref) and part.sql)
        return f"({self.of(part)})" if is_loose else self.of(part)

    def _defined(self, kind: str, name: str, meant: object) -> str:
        plain = name.replace(" ", "_")
        plain = _name(plain if meanings(self._definitions, plain, (kind,)) == [meant] else name)
        return plain if meanings(self._definitions, name) == [meant] else f"{kind}.{plain}"

    def _is_column(self, name: str) -> bool:
        columns = (column for table in self._catalog.tables for column in table.columns)
        return any(name_key(column.name) == name_key(name) for column in columns)

    def _table(self, name: str) -> str:
        table = self._catalog.table(name)
        return (
            f"{_name(table.schema)}.{_name(table.bare_name)}"
            if table and table.schema
            else _name(name)
        )

    def _time(self, unit: str) -> str:
        return f"metric_time__{unit}" if meanings(self._definitions, unit) else unit

    def _group(self, group: a.Group) -> str:
        match group:
            case a.Cycle(unit, day):
                return self._of(unit, day) if day else self._time(unit)
            case a.Cohort(each, grain) | a.Age(each, grain):
                return self._of(
                    "cohort" if isinstance(group, a.Cohort) else "cohort_age", each, grain
                )
            case a.Top(each, count, by, descending):
                return self._of("top" if descending else "bottom", each, count, by)
        assert isinstance(group, Ref)
        stored = group.but(grain=None, since=None, unit="")
        if stored == Ref():
            return self._time(group.grain or "day")
        if group.since:
            return self._of("elapsed", group.since, stored, *filter(None, [group.unit]))
        if group.grain or group.unit:
            return self._of(
                "bucket" if group.grain else "in_unit", stored, group.grain or group.unit
            )
        if group.defined:
            return self._defined("dimensions", group.defined, Ref(defined=group.defined))
        if group.sql or group.column:
            return group.sql or f"{self._table(group.table)}.{_name(group.column)}"
        name = group.table
        is_taken = meanings(self._definitions, name) or time_column(name) or self._is_column(name)
        return self._table(name) + (".*" if is_taken or "." in name else "")

    def _aggregated(self, measure: a.Aggregate | a.Rollup, of: str) -> str:
        if measure.function in ("percentile", "nearest_rank"):
            name = "QUANTILE_CONT" if measure.function == "percentile" else "QUANTILE_DISC"
            return _call(name, of, measure.fraction)
        if measure.function == "distinct":
            return f"COUNT(DISTINCT {of})"
        return _call(measure.function.upper(), of)

    def _in_time(self, measure: a.Measure) -> str:
        match measure:
            case a.Shift(of, "previous" | "year" as by, count):
                name = "previous" if by == "previous" else "last_year"
                return self._of(name, of, *([] if count == 1 else [count]))
            case a.Shift(of, unit, count):
                return self._of("earlier", of, count, unit)
            case a.ToDate(of, since):
                return self._of(_TO_DATE[since], of)
            case a.Trailing(of, count, unit):
                return self._of("rolling", of, count, unit)
            case a.Before(of):
                return self._of("before", of)
            case a.FirstDay(of, unit):
                return self._of("first_day", of, unit)
            case a.During(of, span):
                return _call("during", self.of(of), self._in_span(Ref(), span))
            case a.Dated(of, day):
                return self._of("dated", of, day)
        return ""

    def _measure(self, measure: a.Measure) -> str:
        match measure:
            case a.Metric(name):
                return self._defined("metrics", name, measure)
            case a.Aggregate(_, of, over):
                rows = _call("in_rows_of", self.of(of), self._table(over)) if over else self.of(of)
                return self._aggregated(measure, rows)
            case a.Number(value):
                return (
                    f"({value})" if isinstance(value, int | float) and value < 0 else self.of(value)
                )
            case a.Arithmetic(left, op, right):
                is_chain = isinstance(left, a.Arithmetic) and (left.op in "+-") <= (op in "+-")
                return f"{self.of(left) if is_chain else self._part(left)} {op} {self._part(right)}"
            case a.Share(part, whole):
                return self._of("share", part, *([] if whole == a.Total(part) else [whole]))
            case a.Change(of, base, shown):
                name = {"amount": "change", "percent": "growth"}.get(shown, shown)
                return self._of(name, of, base)
            case a.Call(function, arguments):
                return self._of(function.upper(), *arguments)
            case a.Case(when, then, otherwise):
                return (
                    f"CASE WHEN {self.of(when)} THEN {self.of(then)} ELSE {self.of(otherwise)} END"
                )
            case a.Truth(of):
                return self.of(of)
            case a.Where(of, tests):
                is_plain = isinstance(of, a.Metric | a.Aggregate | a.Shift | a.ToDate | a.Before)
                text = self.of(of) if is_plain else f"({self.of(of)})"
                return f"{text} FILTER (WHERE {' AND '.join(map(self._test, tests))})"
            case a.Total(of, within):
                return self._of("total", of, *within)
            case a.Overall(of):
                return self._of("overall", of)
            case a.Rollup(_, of, per, keep):
                text = self._aggregated(measure, self._of("per", of, *per))
                return _call("kept", text, *map(self.of, keep)) if keep else text
        assert isinstance(measure, a.Window)
        return self._window(measure)

    def _window(self, window: a.Window) -> str:
        reaches = window.function in ("lag", "lead")
        given = [
            each for each in (window.of, window.cells if reaches else None) if each is not None
        ]
        parts = [f"PARTITION BY {self._all(window.within)}"] if window.within else []
        parts += [f"ORDER BY {self._all(window.order)}"] if window.order else []
        if window.cells and not reaches:
            parts.append(f"ROWS BETWEEN {window.cells - 1} PRECEDING AND CURRENT ROW")
        return f"{self._of(window.function.upper(), *given)} OVER ({' '.join(parts)})"

    def _test(self, test: a.Condition) -> str:
        """A test of rows, which must not be read back as the period."""
        return self._of("also", test) if has_own_dates(test) else self.of(test)

    def _in_span(self, of: Ref, span: a.Span) -> str:
        return f"{self._part(of)} {_BOUNDS[span.bound]} {_period(span)}"

    def _condition(self, test: a.Condition) -> str:
        match test:
            case a.Compare(left, op, right):
                return f"{self._part(left)} {op} {self._part(right)}"
            case a.In(of, values):
                is_list = values[1:] or getattr(values[0], "splits", None) is not None
                return f"{self._part(of)} " + (
                    f"IN ({self._all(values)})" if is_list else f"= {self.of(values[0])}"
                )
            case a.Between(of, low, high):
                return f"{self._part(of)} BETWEEN {self._part(low)} AND {self._part(high)}"
            case a.Matches(of, "like" | "ilike" as how, text):
                return f"{self._part(of)} {how.upper()} {literal(text)}"
            case a.Matches(of, how, text):
                pattern = LIKE_PATTERNS[how].format(re.sub("[%_!]", r"!\g<0>", text))
                return f"{self._part(of)} ILIKE {literal(pattern)}" + " ESCAPE '!'" * (
                    "!" in pattern
                )
            case a.IsNull(of):
                return f"{self._part(of)} IS NULL"
            case a.InPeriod(of, spans):
                if len(spans) > 1 and all(span.bound == "in" for span in spans):
                    return f"{self._part(of)} IN ({', '.join(map(_period, spans))})"
                each = [self._in_span(of, span) for span in spans]
                return f"({' OR '.join(each)})" if each[1:] else each[0]
            case a.Named(name):
                return self._defined("filters", name, test)
            case a.Exists(table, where, owner):
                tables = map(self._table, filter(None, (owner, table)))
                return _call("owner_has" if owner else "has", *tables, *map(self.of, where))
            case a.Having(of, inner):
                return self._of("passes", of, inner)
            case a.AmongTop(of, count, by, descending):
                return self._of("in_top" if descending else "in_bottom", of, count, by)
            case a.Seen(of, by):
                return (
                    self._of("is_returning", of, by.of)
                    if isinstance(by, a.Before)
                    else self._of("seen", of, by)
                )
            case a.Not(a.Seen(of, a.Before(by))):
                return self._of("is_new", of, by)
            case a.Not(a.IsNull(of)):
                return f"{self._part(of)} IS NOT NULL"
            case a.Not(a.Exists() | a.Seen() | a.Having() | a.AmongTop() as inner):
                return f"NOT {self.of(inner)}"
            case a.Not(inner, or_unknown):
                return (
                    f"({self.of(inner)}) IS NOT TRUE" if or_unknown else f"NOT ({self.of(inner)})"
                )
        assert isinstance(test, a.And | a.Or)
        return (
            f"({(' AND ' if isinstance(test, a.And) else ' OR ').join(map(self.of, test.parts))})"
        )
