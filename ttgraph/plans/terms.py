"""SQL for the smallest parts of a plan: columns, definitions, values and periods."""

import re
from dataclasses import replace
from datetime import date
from functools import lru_cache

import sqlglot
from sqlglot import exp

from ttgraph.language import MONTH_NAMES, WEEKDAY_NAMES, Period
from ttgraph.plans.algebra import Span
from ttgraph.plans.days import Days, period_of_span
from ttgraph.plans.dialects import Dialect, concatenated, times, wrapped
from ttgraph.plans.moves import starts_a
from ttgraph.plans.query import Binding, Occasion
from ttgraph.semantics import (
    EPOCHS,
    FINEST,
    Ambiguity,
    Ref,
    Refusal,
    Schema,
    as_date,
    date_limit,
    table_of,
)
from ttgraph.sources import GRAINS

CYCLES = {
    "weekday": WEEKDAY_NAMES,
    "month_of_year": MONTH_NAMES,
}
_LENGTHS = {"day": 1, "week": 7, "month": 1, "quarter": 3, "year": 12}
"""In days for the first two, and in months for the rest."""
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@lru_cache(maxsize=1000)
def _parsed(sql: str, dialect: str) -> exp.Expr:
    try:
        return sqlglot.parse_one(sql, read=dialect)
    except sqlglot.errors.SqlglotError as error:
        raise Refusal(f"The definition {sql} is not SQL for {dialect}.", final=True) from error


def parsed(sql: str, dialect: str) -> exp.Expr:
    return _parsed(sql, dialect).copy()


def unit_size(unit: str) -> tuple[str, float] | None:
    """What a unit measures, and its size in the smallest such unit."""
    found = table_of("units").get(unit)
    return (found[0], float(found[1])) if found else None


def unit_of(schema: Schema, ref: Ref) -> str:
    """The unit that a column's name states."""
    if ref.since:
        return "day"
    column = schema.plain(ref)
    if column is None or not schema.is_quantity(ref):
        return ""
    return next((word for word in reversed(schema.words(*column)) if unit_size(word)), "")


def holds_numbers(schema: Schema, ref: Ref) -> bool:
    """Whether a column of text holds nothing but numbers."""
    column = schema.plain(ref)
    if column is None or schema.column(*column).kind != "text":
        return False
    values = [str(value) for value in schema.sample(*column).values if value != ""]
    return bool(values) and all(map(_NUMBER.fullmatch, values))


class Terms:
    """Makes the expressions of one query, and gathers its parameters."""

    def __init__(self, schema: Schema, occasion: Occasion) -> None:
        self.schema = schema
        self.occasion = occasion
        self.dialect = Dialect(schema.dialect)
        self.bindings: dict[str, Binding] = {}

    def column(self, table: str, name: str) -> exp.Expr:
        return exp.column(name, table=self.schema.table(table).bare_name, quoted=True)

    def formula(self, name: str, kind: str) -> exp.Expr:
        return parsed(self.schema.formula(name, kind).sql, self.schema.dialect)

    def shown(self, ref: Ref) -> exp.Expr:
        """What a reader sees of `ref` in one row."""
        if ref.grain:
            return self.label(self.bucket_start(ref), ref.grain)
        if ref.since or ref.unit:
            return self.number(ref)
        if ref.defined:
            return wrapped(parsed(self.schema.holder(ref).sql, self.schema.dialect))
        if ref.sql:
            return wrapped(parsed(ref.sql, "duckdb").transform(self._portable))
        if ref.column:
            return self.column(ref.table, ref.column)
        names = self.schema.label(ref.table) or self.schema.key(ref.table)[:1]
        if not names:
            raise Refusal(f"{ref.table} has no name or key to show. Name one of its columns.")
        parts = [self.column(ref.table, name) for name in names]
        if len(parts) == 1:
            return parts[0]
        filled = [exp.Coalesce(this=part, expressions=[exp.Literal.string("")]) for part in parts]
        whole = concatenated([filled[0], exp.Literal.string(" "), filled[1]]).this
        return exp.Nullif(this=exp.Trim(this=whole), expression=exp.Literal.string(""))

    def _portable(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Div):
            top, bottom = (side.transform(self._portable) for side in (node.this, node.expression))
            return self.dialect.divided(top, bottom)
        if isinstance(node, exp.Round):
            given = [node.this, *filter(None, [node.args.get("decimals")])]
            return self.dialect.function("round", [g.transform(self._portable) for g in given])
        if isinstance(node, exp.Placeholder):
            return self.value(Binding("param", node.name))
        return node

    def present(self, ref: Ref) -> exp.Expr:
        """An expression that is null where `ref` is missing, which an empty text is too."""
        node, column = self.identity(ref)[0], self.schema.plain(ref)
        if column and "" in self.schema.sample(*column).values:
            return exp.Nullif(this=node, expression=exp.Literal.string(""))
        return node

    def identity(self, ref: Ref) -> list[exp.Expr]:
        """What tells one `ref` from another: two customers may share a name."""
        if ref.column or ref.defined or ref.sql or not self.schema.key(ref.table):
            return [self.shown(ref)]
        return [self.column(ref.table, name) for name in self.schema.key(ref.table)]

    def number(self, ref: Ref) -> exp.Expr:
        plain = ref.but(since=None, unit="")
        if ref.since:
            if ref.unit and ref.unit not in GRAINS:
                self._check_clock(plain, ref.since)
            node = self.dialect.call("days", self.moment(plain), self.moment(ref.since))
        elif holds_numbers(self.schema, ref):
            node = self.dialect.call("real", self.shown(plain))
        else:
            node = self.shown(plain)
        if ref.since and ref.unit in ("month", "quarter", "year"):
            return self._months_between(self.moment(ref.since), self.moment(plain), ref.unit)
        if not ref.unit:
            return node
        stored, wanted = unit_size(unit_of(self.schema, ref)), unit_size(ref.unit)
        if stored is None or wanted is None or stored[0] != wanted[0]:
            raise Refusal(f"The name of {ref.column or ref.defined} does not say its unit.")
        if stored[1] >= wanted[1]:
            return node if stored == wanted else times(node, stored[1] / wanted[1])
        return self.dialect.divided(node, exp.Literal.number(wanted[1] / stored[1]))

    def form(self, ref: Ref) -> str:
        column = self.schema.plain(ref)
        form = self.schema.times.form(*column) if column else "native"
        if not form:
            raise Refusal(
                f"{ref.column or ref.defined} does not hold dates in one known form. Write them "
                "all as 2024-06-30."
            )
        return form

    def moment(self, ref: Ref) -> exp.Expr:
        return as_date(self._stored(ref), self.form(ref), self.dialect.name)

    def _stored(self, ref: Ref) -> exp.Expr:
        return self.shown(ref.but(grain=None, since=None, unit=""))

    def check_holds(self, date: Ref, whole: str, unit: str) -> None:
        """Refuse to cut by `unit` a date whose every row stands for a `whole` month or year."""
        if GRAINS.index(unit) < GRAINS.index(whole):
            name = ".".join(self.schema.plain(date) or [date.defined])
            raise Ambiguity(f"{name} holds only {whole}s, so it has no {unit}s.", final=True)

    def bucket_start(self, ref: Ref) -> exp.Expr:
        finest = FINEST.get(self.form(ref), "day")
        self.check_holds(ref, finest, str(ref.grain))
        return self.first_day(self.moment(ref), str(ref.grain), fiscal=finest != "year")

    def first_day(self, day: exp.Expr, grain: str, *, fiscal: bool = True) -> exp.Expr:
        """The first day of the bucket that holds `day`."""
        call, late = self.dialect.call, self.occasion.fiscal_year_start - 1
        if not (fiscal and grain in ("quarter", "year") and late % _LENGTHS[grain]):
            return call("date" if grain == "day" else f"first_{grain}", day)
        return call("months_on", call(f"first_{grain}", call("months_on", day, n=-late)), n=late)

    def label(self, first_day: exp.Expr, grain: str) -> exp.Expr:
        """A fiscal quarter or year is named by the year that it ends in."""
        start = self.occasion.fiscal_year_start
        if start != 1 and grain in ("quarter", "year"):
            first_day = self.dialect.call("months_on", first_day, n=13 - start)
        return self.dialect.call("day" if grain == "week" else grain, first_day)

    def cycle(self, date: Ref, unit: str) -> exp.Expr:
        column = self.schema.plain(date)
        if unit == "hour" and column and self.schema.column(*column).kind == "date":
            raise Ambiguity(f"{'.'.join(column)} holds only days, so it has no hours.", final=True)
        if unit == "hour":
            self._check_clock(date)
        return self.dialect.call(unit, self.moment(date))

    def _check_clock(self, *dates: Ref) -> None:
        for ref in (each for each in dates if self.form(each) not in ("native", "iso", *EPOCHS)):
            raise Ambiguity(
                f"Only the day of {ref.column or ref.defined} is read, and not its time. Write "
                "it as 2024-06-30 14:05.",
                final=True,
            )

    def buckets_between(self, first: exp.Expr, last: exp.Expr, grain: str) -> exp.Expr:
        """How many buckets lie between two first days."""
        if grain not in ("day", "week"):
            return self.dialect.call("whole", self._months_between(first, last, grain))
        days = self.dialect.call("days", last, first)
        return self.dialect.call("whole", self.dialect.divided(days, exp.convert(_LENGTHS[grain])))

    def _months_between(self, first: exp.Expr, last: exp.Expr, unit: str) -> exp.Expr:
        """By the calendar: from one first of a month to the next is 1, however long that is."""
        call = self.dialect.call

        def place(day: exp.Expr) -> exp.Expr:
            into = call("days", call("date", day), call("first_month", day))
            length = call("days", call("months_on", day, n=1), call("first_month", day))
            whole = times(call("year_number", day), 12) + call("month_of_year", day)
            return exp.paren(whole + self.dialect.divided(into, length))

        months = place(last) - place(first)
        return (
            months if unit == "month" else self.dialect.divided(months, exp.convert(_LENGTHS[unit]))
        )

    def parameter(self, binding: Binding) -> str:
        for name, known in self.bindings.items():
            if replace(known, whole="") == replace(binding, whole=""):
                self.bindings[name] = binding if binding.whole else known
                return name
        if binding.kind == "period":
            shifts = {
                "year": "last_year",
                "previous": "previous",
                "": "" if binding.name else "period",
            }
            words = [binding.name, "before" * bool(binding.name and binding.shift)]
            stem = "_".join([*words, shifts[binding.shift], *binding.moves, binding.edge])
        else:
            stem = binding.name if binding.kind == "param" else "answer"
        stem = "_".join(re.findall("[a-z0-9]+", stem.lower()))
        name = stem = stem if stem[:1].isalpha() else f"p_{stem}".strip("_")
        while name in self.bindings:
            name = f"{stem}_{len(self.bindings) + len(name)}"
        self.bindings[name] = binding
        return name

    def value(self, value: object) -> exp.Expr:
        if isinstance(value, Binding):
            return exp.Var(this=f":{self.parameter(value)}")
        return exp.convert(value)

    def period(self, span: Span) -> Period:
        """The days that a span stands for in this run."""
        return period_of_span(span, self.occasion)

    def edge(self, days: Days, edge: str, whole: str = "", of: Ref | None = None) -> exp.Expr:
        """The first day, or the day after the last. With `whole`, it must not cut a row of `of`."""
        period = days.period(self.occasion)
        day = period.start if edge == "start" else period.end
        if whole and of and not starts_a(day, whole, self.occasion.fiscal_year_start):
            raise Ambiguity(
                f"{of.column or of.defined} is read by the {whole} here, and {period.label()} is "
                f"not made of whole {whole}s. Name a period that is.",
                final=True,
            )
        limit = days.edge(edge, self.occasion, whole)
        return self.dialect.day(str(limit)) if isinstance(limit, date) else self.value(limit)

    def limit(self, ref: Ref, day: exp.Expr, *, lower: bool) -> exp.Expr:
        """The test that a date is on or after `day` if `lower`, or else before it."""
        return date_limit(self._stored(ref), self.form(ref), self.dialect.name, day, lower=lower)

    def during(self, ref: Ref, days: Days, whole: str = "") -> exp.Expr:
        whole = whole or FINEST.get(self.form(ref), "")
        tests: list[exp.Expr] = []
        for edge in filter(days.has, ("start", "end")):
            day, fixed = self.edge(days, edge, whole, ref), days.edge(edge, self.occasion)
            if self.form(ref) == "year" and isinstance(fixed, date) and fixed.month == 1:
                test = exp.GTE if edge == "start" else exp.LT
                tests.append(test(this=self.number(ref), expression=exp.convert(fixed.year)))
            else:
                tests.append(self.limit(ref, day, lower=edge == "start"))
        return exp.and_(*tests, copy=False) if tests else exp.true()
