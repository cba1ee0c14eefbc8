"""SQL for the smallest parts of a plan: columns, definitions, values and periods."""

import re
from dataclasses import replace
from datetime import date
from functools import lru_cache

import sqlglot
from sqlglot import exp

from ttgraph.language import Period, parse_period
from ttgraph.plans.dialects import Dialect, concatenated, divided, times, wrapped
from ttgraph.plans.plan import Span
from ttgraph.plans.query import Binding, Occasion
from ttgraph.semantics import FINEST, Ambiguity, Ref, Refusal, Schema, as_date, date_limit, table_of

_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_EDGES = {
    "in": ("start", "end"),
    "since": ("start", ""),
    "after": ("end", ""),
    "before": ("", "start"),
    "until": ("", "end"),
}
"""Which edge of a period is the lower limit, and which the upper."""


@lru_cache(maxsize=1000)
def _parsed(sql: str, dialect: str) -> exp.Expr:
    try:
        return sqlglot.parse_one(sql, read=dialect)
    except sqlglot.errors.SqlglotError as error:
        raise Refusal(f"The definition {sql} is not SQL for {dialect}.", final=True) from error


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
        return _parsed(self.schema.formula(name, kind).sql, self.schema.dialect).copy()

    def shown(self, ref: Ref) -> exp.Expr:
        """What a reader sees of `ref` in one row."""
        if ref.grain:
            return self._bucket(ref)
        if ref.since or ref.unit:
            return self.number(ref)
        if ref.defined:
            return wrapped(self.formula(ref.defined, "dimensions"))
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

    def identity(self, ref: Ref) -> list[exp.Expr]:
        """What tells one `ref` from another: two customers may share a name."""
        if ref.column or ref.defined or not self.schema.key(ref.table):
            return [self.shown(ref)]
        return [self.column(ref.table, name) for name in self.schema.key(ref.table)]

    def number(self, ref: Ref) -> exp.Expr:
        plain = ref.but(since=None, unit="")
        if ref.since:
            node = self.dialect.call("days", self.moment(plain), self.moment(ref.since))
        elif holds_numbers(self.schema, ref):
            node = self.dialect.call("real", self.shown(plain))
        else:
            node = self.shown(plain)
        if not ref.unit:
            return node
        stored, wanted = unit_size(unit_of(self.schema, ref)), unit_size(ref.unit)
        if stored is None or wanted is None or stored[0] != wanted[0]:
            raise Refusal(f"The name of {ref.column or ref.defined} does not say its unit.")
        if stored[1] >= wanted[1]:
            return node if stored == wanted else times(node, stored[1] / wanted[1])
        return divided(node, exp.Literal.number(wanted[1] / stored[1]))

    def form(self, ref: Ref) -> str:
        column = self.schema.plain(ref)
        form = self.schema.times.form(*column) if column else "native"
        if not form:
            raise Refusal(f"{ref.column or ref.defined} does not hold dates in one known form.")
        return form

    def moment(self, ref: Ref) -> exp.Expr:
        """The date, or with `ref.ahead` that of the same bucket so many months or days later."""
        node = as_date(self._stored(ref), self.form(ref), self.dialect.name)
        if ref.ahead is None:
            return node
        return self.dialect.call(f"{ref.ahead[1]}s_on", node, n=ref.ahead[0])

    def _stored(self, ref: Ref) -> exp.Expr:
        return self.shown(Ref(table=ref.table, column=ref.column, defined=ref.defined))

    def _bucket(self, ref: Ref) -> exp.Expr:
        grain = str(ref.grain)
        finest = FINEST.get(self.form(ref))
        if finest and _MONTHS.get(grain, 0) < _MONTHS[finest]:
            raise Ambiguity(f"{ref.column} holds only {finest}s, so it has no {grain}s.")
        node, start = self.moment(ref), self.occasion.fiscal_year_start
        if start != 1 and grain in ("quarter", "year") and finest != "year":
            node = self.dialect.call("months_on", node, n=13 - start)
        return self.dialect.call(grain, node)

    def parameter(self, binding: Binding) -> str:
        for name, known in self.bindings.items():
            if known == binding:
                return name
        if binding.kind == "period":
            shifts = {
                "year": "last_year",
                "previous": "previous",
                "": "" if binding.name else "period",
            }
            words = [binding.name, "before" * bool(binding.name and binding.shift)]
            stem = "_".join([*words, shifts[binding.shift], binding.edge])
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
        occasion = self.occasion
        if span.start and span.end:
            period = Period(span.start, span.end, span.grain)
        elif span.phrase:
            period = parse_period(
                span.phrase, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
            )
        elif occasion.period:
            period = occasion.period
        else:
            raise Ambiguity("It needs a period. Name one, or give --period.", final=True)
        return period.shifted(span.shift) if span.shift else period

    def edge(self, span: Span, edge: str) -> date | Binding:
        if span.start:
            return self.period(span).start if edge == "start" else self.period(span).end
        binding = Binding("period", span.phrase, shift=span.shift)
        return binding if edge == "start" else replace(binding, edge="end")

    def during(self, ref: Ref, span: Span) -> exp.Expr:
        form = self.form(ref)
        finest = "month" if ref.ahead and ref.ahead[1] == "month" else FINEST.get(form)
        period = self.period(span)
        tests: list[exp.Expr] = []
        for test, edge in zip((exp.GTE, exp.LT), _EDGES[span.bound], strict=True):
            if not edge:
                continue
            day = period.start if edge == "start" else period.end
            if finest and (day.day != 1 or (finest == "year" and day.month != 1)):
                raise Ambiguity(
                    f"{ref.column} is read by the {finest} here, and {period.label()} is not "
                    f"made of whole {finest}s. Name a period that is.",
                    final=True,
                )
            limit = self.edge(span, edge)
            if form == "year" and ref.ahead is None:
                tests.append(self._year_test(ref, limit, lower=test is exp.GTE))
            else:
                node = (
                    self.dialect.day(str(limit)) if isinstance(limit, date) else self.value(limit)
                )
                tests.append(
                    test(this=self.moment(ref), expression=node)
                    if ref.ahead
                    else date_limit(
                        self._stored(ref), form, self.dialect.name, node, lower=test is exp.GTE
                    )
                )
        return exp.and_(*tests, copy=False)

    def _year_test(self, ref: Ref, limit: date | Binding, *, lower: bool) -> exp.Expr:
        year = self.number(ref)
        if isinstance(limit, date):
            return (exp.GTE if lower else exp.LT)(this=year, expression=exp.convert(limit.year))
        # A year counts only if all of it is inside, so a later, shorter period gets no rows.
        day = exp.Add(this=times(year, 10000), expression=exp.convert(101 if lower else 1231))
        number = self.dialect.call("number", self.value(limit))
        return (exp.GTE if lower else exp.LT)(this=day, expression=number)
