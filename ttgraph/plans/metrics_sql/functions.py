"""The functions of SQL over `metrics`: its own, the aggregates and the windows."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, Protocol

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.binding import PERIOD_PARAMETERS
from ttgraph.plans.conditions import conjuncts
from ttgraph.plans.context import has_own_dates, is_axis
from ttgraph.plans.leaves import PERCENTILES, portable
from ttgraph.plans.metrics_sql.names import Names, refuse
from ttgraph.plans.metrics_sql.periods import SHIFTS, Periods, common, joined
from ttgraph.plans.terms import parsed
from ttgraph.semantics import Ref, Refusal, Schema
from ttgraph.sources import GRAINS


class Reader(Protocol):
    """What reads a function's arguments."""

    schema: Schema
    names: Names
    periods: Periods
    period: a.Span | None
    rollup: Callable[[a.Function, Any, float | None], a.Measure] | None

    def is_measure(self, node: exp.Expr, *, of_rows: bool = False) -> bool: ...
    def operand(self, node: exp.Expr, *, of_rows: bool = False) -> a.Operand: ...
    def measure(self, node: exp.Expr) -> a.Measure: ...
    def group(self, node: exp.Expr) -> a.Group: ...
    def where(self, node: exp.Expr | None) -> dict[str, Any]: ...
    def ref(self, node: exp.Expr) -> Ref: ...
    def condition(self, node: exp.Expr, *, of_rows: bool = True) -> a.Condition: ...


def _change(shown: Any) -> Callable[..., a.Change]:
    return lambda measure, base=None: a.Change(measure, base or a.Shift(measure), shown)


# Each function's kind, its arguments and what it makes. An argument is a measure, a group, a
# column or table (ref), a whole number, a unit of time, a text, a period, a test of rows or one
# of cells. `?` marks those that may be left out, and `*` any number of them.
_OWN: dict[str, tuple[str, str, Callable[..., Any]]] = {
    "previous": ("measure", "measure number?", lambda m, n=1: a.Shift(m, "previous", n)),
    "last_year": ("measure", "measure number?", lambda m, n=1: a.Shift(m, "year", n)),
    "earlier": ("measure", "measure number unit", lambda m, n, unit: a.Shift(m, unit, n)),
    "ytd": ("measure", "measure", lambda m: a.ToDate(m, "year")),
    "fytd": ("measure", "measure", lambda m: a.ToDate(m, "fiscal_year")),
    "qtd": ("measure", "measure", lambda m: a.ToDate(m, "quarter")),
    "mtd": ("measure", "measure", lambda m: a.ToDate(m, "month")),
    "wtd": ("measure", "measure", lambda m: a.ToDate(m, "week")),
    "cumulative": ("measure", "measure", lambda m: a.ToDate(m, "ever")),
    "rolling": ("measure", "measure number unit", a.Trailing),
    "opening": ("measure", "measure", a.Before),
    "before": ("measure", "measure", a.Before),
    "closing": ("measure", "measure", lambda m: m),
    "first_day": ("measure", "measure unit?", a.FirstDay),
    "dated": ("measure", "measure ref", a.Dated),
    "total": ("measure", "measure group*", lambda m, *groups: a.Total(m, groups)),
    "overall": ("measure", "measure", a.Overall),
    "share": ("measure", "measure measure?", lambda m, of=None: a.Share(m, of or a.Total(m))),
    "change": ("measure", "measure measure?", _change("amount")),
    "growth": ("measure", "measure measure?", _change("percent")),
    "direction": ("measure", "measure measure?", _change("direction")),
    "cohort": ("group", "ref unit?", a.Cohort),
    "cohort_age": ("group", "ref unit?", a.Age),
    "top": ("group", "ref number measure", a.Top),
    "bottom": ("group", "ref number measure", lambda r, n, m: a.Top(r, n, m, False)),
    "weekday": ("group", "ref", lambda r: a.Cycle("weekday", r)),
    "month_of_year": ("group", "ref", lambda r: a.Cycle("month_of_year", r)),
    "hour": ("group", "ref", lambda r: a.Cycle("hour", r)),
    "bucket": ("group", "ref unit", lambda r, unit: r.but(grain=unit)),
    "label": ("group", "group", lambda group: group),
    "elapsed": ("group", "ref ref text?", lambda r, end, unit="": end.but(since=r, unit=unit)),
    "in_unit": ("group", "ref text", lambda r, unit: r.but(unit=unit)),
    "seen": ("condition", "ref measure", a.Seen),
    "is_returning": ("condition", "ref measure", lambda r, m: a.Seen(r, a.Before(m))),
    "is_new": ("condition", "ref measure", lambda r, m: a.Not(a.Seen(r, a.Before(m)))),
    "passes": ("condition", "ref cells", a.Having),
    "in_top": ("condition", "ref number measure", a.AmongTop),
    "in_bottom": ("condition", "ref number measure", lambda r, n, m: a.AmongTop(r, n, m, False)),
    "has": ("condition", "table rows*", lambda t, *tests: a.Exists(t, tests)),
    "owner_has": ("condition", "table table rows*", lambda s, t, *tests: a.Exists(t, tests, s)),
    "during": ("measure", "measure period", a.During),
    "kept": ("measure", "measure cells*", lambda m, *tests: _kept(m, tests)),
}  # fmt: skip
OWN_NAMES = (*_OWN, "per", "in_rows_of", "also", "dated_by", "via")
_AGGREGATES: dict[type, Any] = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_WINDOWS: dict[type, Any] = {
    **_AGGREGATES, exp.Count: "count", exp.Lag: "lag", exp.Lead: "lead", exp.Rank: "rank",
    exp.DenseRank: "dense_rank", exp.RowNumber: "row_number",
}  # fmt: skip
_HAS_A_CLOCK = re.compile(r"\d\d:\d\d")


def as_own(node: exp.Expr) -> tuple[str, list[exp.Expr]]:
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        return "bucket", [node.this, exp.Literal.string(node.args["unit"].name)]
    if isinstance(node, exp.Anonymous):
        return node.name.lower(), node.expressions
    return "", []


def kind(node: exp.Expr) -> str:
    """`measure`, `group` or `condition` for a call of one of our own functions."""
    name = as_own(node)[0]
    return _OWN[name][0] if name in _OWN else ""


def is_label(node: exp.Expr) -> bool:
    return as_own(node)[0] == "label"


def _kept(measure: a.Measure, tests: tuple[a.Condition, ...]) -> a.Measure:
    if not isinstance(measure, a.Rollup):
        raise refuse("kept takes an aggregate such as AVG(per(revenue, month)), and its tests.")
    return measure.but(keep=(*measure.keep, *tests))


def unknown(node: exp.Func) -> Refusal:
    name = node.name if isinstance(node, exp.Anonymous) else node.sql_name()
    close = get_close_matches(name.lower(), OWN_NAMES, n=2)
    fix = f"Did you mean {' or '.join(close)}?" if close else "Define it as a metric."
    return refuse(f"There is no function {name} over metrics. {fix}")


def call(reader: Reader, node: exp.Expr) -> Any:
    name, given = as_own(node)
    _, written, make = _OWN[name]
    wanted = written.split()
    needed = sum(each.isalpha() for each in wanted)
    wanted += wanted[-1:] * (len(given) - len(wanted)) if written.endswith("*") else []
    if not needed <= len(given) <= len(wanted):
        shown = ", ".join(written.replace("ref", "column").split())
        raise refuse(f"{name} takes ({shown}), not {node.sql('duckdb')}.")
    return make(*(_argument(reader, k.strip("?*"), n) for k, n in zip(wanted, given, strict=False)))


def _argument(reader: Reader, wanted: str, node: exp.Expr) -> Any:
    if wanted == "number" and node.is_int:
        return node.to_py()
    if wanted == "unit" and node.name.lower().removesuffix("s") in GRAINS:
        return node.name.lower().removesuffix("s")
    if wanted == "text" and node.is_string:
        return node.name
    if wanted == "table" and isinstance(node, exp.Column):
        return reader.names.rows(".".join(part.name for part in node.parts)).table
    if wanted == "period" and set(given := reader.where(node)) == {"period"}:
        return given["period"]
    if wanted in ("rows", "cells"):
        return reader.condition(node, of_rows=wanted == "rows")
    if wanted in ("measure", "group", "ref"):
        return getattr(reader, wanted)(node)
    fixes = {"unit": "'day', 'week', 'month', 'quarter' or 'year'", "number": "a whole number"}
    raise refuse(f"{node.sql('duckdb')} must be {fixes.get(wanted, f'a {wanted}')} here.")


def names_a_period(node: exp.Expr) -> bool:
    while isinstance(node, exp.Cast | exp.Paren):
        node = node.this
    if isinstance(node, exp.Placeholder):
        return node.name.lower() in PERIOD_PARAMETERS
    if isinstance(node, exp.Literal):
        return not _HAS_A_CLOCK.search(node.name.replace("00:00:00", ""))
    return as_own(node)[0] in SHIFTS


def in_duckdb(sql: str, schema: Schema) -> str:
    return parsed(sql, schema.dialect).sql("duckdb")


def split_time(tests: list[a.Condition]) -> tuple[list[a.Condition], a.Span | None]:
    """The tests that are not of the event's date, and the period that the others make."""
    flat = [part for test in tests for part in conjuncts(test)]
    dated = [each for each in flat if has_own_dates(each)]
    if not dated:
        return flat, None
    spans = {each: joined(each.spans) for each in dated if isinstance(each, a.InPeriod)}
    simple = {each: span for each, span in spans.items() if span}
    period = common(list(simple.values())) if simple else None
    if period is None:
        return flat, a.Span(bound="ever")
    return [each for each in flat if each not in simple], period


def filtered(reader: Reader, node: exp.Filter) -> a.Measure:
    measure, given = reader.measure(node.this), reader.where(node.expression.this)
    if reader.rollup:
        raise refuse("FILTER cannot be put to a subquery's rows. Use the outer query's WHERE.")
    tests, period = given.pop("where", ()), given.pop("period", None)
    if given:
        raise refuse("dated_by and via stand in the query's own WHERE. For one metric, use dated.")
    if period and reader.period:
        # The query has a period of its own, and SQL's FILTER only narrows it.
        both = common([reader.period, period])
        tests, period = (tests, both) if both else ((*tests, a.InPeriod(Ref(), (period,))), None)
    measure = a.Where(measure, tests) if tests else measure
    return a.During(measure, period) if period else measure


def aggregate(reader: Reader, node: exp.Expr) -> a.Measure:
    node = portable(node) if not isinstance(node, exp.Count) else node
    inner, fraction = node.this, None
    function: a.Function | None = _AGGREGATES.get(type(node))
    if isinstance(node, exp.Count):
        function = "count"
        if isinstance(inner, exp.Distinct) and len(inner.expressions) == 1:
            function, inner = "distinct", inner.expressions[0]
    elif isinstance(node, exp.PercentileCont) and node.expression and node.expression.is_number:
        fraction = float(node.expression.to_py())
        function, fraction = ("median", None) if fraction == 0.5 else ("percentile", fraction)
    elif isinstance(node, PERCENTILES) and node.expression and node.expression.is_number:
        function, fraction = "nearest_rank", float(node.expression.to_py())
    if function is None or inner is None or isinstance(inner, exp.Distinct | exp.Order):
        raise refuse(
            f"{node.sql('duckdb')} cannot be worked out over metrics. Use SUM, AVG, MIN, MAX, "
            "COUNT, MEDIAN or QUANTILE_CONT, or define it as a metric."
        )
    if reader.rollup:
        return reader.rollup(
            function, None if isinstance(inner, exp.Star) else reader.operand(inner), fraction
        )
    name, given = as_own(inner)
    if name == "per" and len(given) > 1:
        return a.Rollup(
            function, reader.measure(given[0]), tuple(map(reader.group, given[1:])), (), fraction
        )
    if name == "in_rows_of" and len(given) == 2:
        return a.Aggregate(
            function, reader.ref(given[0]), _argument(reader, "table", given[1]), fraction
        )
    if isinstance(inner, exp.Star):
        tables = reader.schema.catalog.tables
        if len(tables) > 1:
            raise refuse(f"Say whose rows to count, as in COUNT({tables[0].bare_name}.*).")
        return a.Aggregate("count", Ref(table=tables[0].name))
    if isinstance(inner, exp.Column) and reader.is_measure(inner) and function == "sum":
        return _sum_of_metric(reader, inner)
    if reader.is_measure(inner, of_rows=True):
        text = inner.sql("duckdb")
        raise refuse(
            f"{text} is worked out already, so it does not say what {function.upper()} is taken "
            f"over. Select {text} alone, or write {function.upper()}(per({text}, month))."
        )
    if is_axis(of := reader.ref(inner)):
        raise refuse(f"{node.sql('duckdb')} does not say whose dates. Name a table.column.")
    return a.Aggregate(function, of, fraction=fraction)


def _sum_of_metric(reader: Reader, node: exp.Column) -> a.Measure:
    """`SUM(revenue)` is the revenue, if that is a sum by its definition."""
    metric = reader.measure(node)
    defined = reader.schema.definitions.metrics.get(getattr(metric, "name", ""))
    own = parsed(defined.sql, reader.schema.dialect) if defined and defined.sql else None
    adds_up = isinstance(own, exp.Sum | exp.Count) and not isinstance(own.this, exp.Distinct)
    if not defined or not adds_up or defined.snapshot or defined.active:
        raise refuse(
            f"{node.name} is worked out already, and may not add up. Select it with no SUM."
        )
    return metric


def window(reader: Reader, node: exp.Window) -> a.Measure:
    function, cells = _WINDOWS.get(type(node.this)), None
    if function is None or node.args.get("alias") or node.this.args.get("default"):
        raise refuse(
            f"{node.sql('duckdb')} cannot be worked out over metrics. Use SUM, AVG, MIN, MAX, "
            "COUNT, LAG, LEAD, RANK, DENSE_RANK or ROW_NUMBER, with the window written out."
        )
    argument = node.this.this
    of = None if argument is None else a.Number(1) if argument.is_star else reader.measure(argument)
    if offset := node.this.args.get("offset"):
        cells = _argument(reader, "number", offset)
    if spec := node.args.get("spec"):
        start, end = spec.args.get("start"), str(spec.args.get("end") or "CURRENT ROW").upper()
        counted = (
            isinstance(start, exp.Expr) and start.is_int and spec.text("kind").upper() == "ROWS"
        )
        reaches_back = spec.text("start_side").upper() == "PRECEDING" and end == "CURRENT ROW"
        if not reaches_back or not (counted or str(start).upper() == "UNBOUNDED"):
            raise refuse("A window's frame must be ROWS BETWEEN n PRECEDING AND CURRENT ROW.")
        cells = int(start.to_py()) + 1 if counted else None
    order = node.args["order"].expressions if node.args.get("order") else []
    return a.Window(
        function,
        of,
        tuple(map(reader.group, node.args.get("partition_by") or ())),
        tuple(a.Order(reader.operand(each.this), bool(each.args.get("desc"))) for each in order),
        cells,
    )


def standing_alone(plan: a.Plan, measure: a.Measure, otherwise: a.Span) -> a.Measure:
    """A measure with its own query's conditions, period and date."""
    measure = a.Where(measure, plan.where) if plan.where else measure
    measure = a.Dated(measure, plan.time) if plan.time else measure
    return a.During(measure, plan.period or otherwise)


def among(plan: a.Plan, each: Ref) -> a.Condition:
    """`each IN (SELECT each FROM metrics …)`."""
    if plan.where or plan.period or len(plan.groups) > 1:
        raise refuse(
            "Under IN, a subquery takes only HAVING, or ORDER BY with LIMIT. Write "
            "seen(column, metric FILTER (WHERE …)) or passes(column, test)."
        )
    if plan.keep and plan.limit is None:
        return a.Having(each, a.And(plan.keep) if plan.keep[1:] else plan.keep[0])
    first = plan.order[0] if len(plan.order) == 1 else None
    if plan.keep or plan.offset or not (plan.limit and first and isinstance(first.by, a.Measure)):
        raise refuse("Under IN, a subquery needs HAVING, or ORDER BY one metric with LIMIT.")
    return a.AmongTop(each, plan.limit, first.by, first.descending)
