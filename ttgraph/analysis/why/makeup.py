"""What a figure is made of: a ratio's two sums, a formula's terms, the volume behind a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlglot
from sqlglot import exp

from ttgraph.analysis.why.comparison import Comparison
from ttgraph.analysis.why.cubes import PER_NOW, WIDTH
from ttgraph.plans import (
    OPERATORS,
    Aggregate,
    Arithmetic,
    Measure,
    Metric,
    Number,
    Share,
    Where,
    expanded,
    home_of,
    traits_of,
    walk,
)
from ttgraph.semantics import ColumnName, Ref, Schema
from ttgraph.semantics import Metric as Definition

Columns = tuple[Measure | None, ...]


@dataclass(frozen=True)
class Fraction:
    """A figure that is `scale` × `top` ÷ `bottom`."""

    top: Measure
    bottom: Measure
    scale: float = 1.0


@dataclass(frozen=True)
class Makeup:
    columns: Columns
    """The measure for each column of a cube. All are None if the figure does not add up."""
    factor: float | None
    """Of a ratio."""
    formula: Measure
    terms: dict[Measure, Measure]
    """Each term of the formula, with the same in the base."""
    homes: list[str]
    reads: set[ColumnName]

    @property
    def per(self) -> Measure | None:
        return self.columns[PER_NOW]


def makeup_of(schema: Schema, comparison: Comparison) -> Makeup:
    measure, base_of = comparison.measure, comparison.base_of
    fraction, (formula, terms) = fraction_of(schema, measure), terms_of(schema, measure)
    top, per = (
        (fraction.top, fraction.bottom) if fraction else (measure, volume_of(schema, measure))
    )
    if not fraction and per and not base_of(per):
        per = None
    sums = [each for each in (top, per) if each]
    columns: Columns = (None,) * WIDTH
    # A formula such as price × units may add up too, which only its cells can show.
    may_add_up = bool(terms and not fraction) or all(traits_of(schema, m).sums for m in sums)
    if may_add_up and all(map(base_of, sums)):
        home = homes_of(schema, top)[0]
        rows = Aggregate("count", Ref(table=home)) if has_plain_rows(schema, measure) else None
        columns = tuple(m for each in (top, rows, per) for m in (each, each and base_of(each)))
    earlier = {term: found for term in terms if (found := base_of(term))}
    # A ratio is told as mix and rate, which says more than its two terms do.
    has_terms = len(earlier) == len(terms) and not (fraction and columns[0] and len(terms) == 2)
    read = [measure, comparison.base, *filter(None, columns)]
    return Makeup(
        columns,
        fraction.scale if fraction else None,
        formula,
        earlier if has_terms else {},
        list(dict.fromkeys(home for each in read for home in homes_of(schema, each))),
        {(ref.table, ref.column) for ref in walk(measure) if isinstance(ref, Ref)},
    )


def fraction_of(schema: Schema, measure: Measure) -> Fraction | None:
    """The figure as a ratio, if it is one. An average is a sum over a count."""
    match opened := _opened(schema, measure):
        case Share(top, bottom):
            return _fraction(top, bottom, 100.0)
        case Arithmetic(Number(int() | float() as factor), "*", inner) | Arithmetic(
            inner, "*", Number(int() | float() as factor)
        ):
            found = fraction_of(schema, inner)
            return found and Fraction(found.top, found.bottom, found.scale * factor)
        case Arithmetic(top, "/", bottom) if not isinstance(bottom, Number):
            return _fraction(top, bottom, 1.0)
        case Aggregate("avg"):
            return Fraction(opened.but(function="sum"), opened.but(function="count"))
        case Where(inner, conditions) if found := fraction_of(schema, inner):
            return Fraction(
                Where(found.top, conditions), Where(found.bottom, conditions), found.scale
            )
    return None


def terms_of(schema: Schema, measure: Measure) -> tuple[Measure, list[Measure]]:
    """A formula, and the figures in it. Anything else has no terms."""
    formula = expanded(schema, measure)
    inside = walk(formula, past=lambda part: isinstance(part, Arithmetic | Share))
    terms = (m for m in inside if isinstance(m, Measure))
    found = list(dict.fromkeys(m for m in terms if not isinstance(m, Arithmetic | Share | Number)))
    return formula, found if len(found) > 1 else []


def worked_out(formula: Measure, values: Mapping[Measure, float]) -> float:
    """A formula's value for these values of its terms. It may raise ZeroDivisionError."""
    match formula:
        case Number(int() | float() as value):
            return value
        case Share(part, whole):
            return 100 * worked_out(part, values) / worked_out(whole, values)
        case Arithmetic(left, op, right):
            one, other = worked_out(left, values), worked_out(right, values)
            return (
                one / other
                if op == "/"
                else {"+": one + other, "-": one - other, "*": one * other}[op]
            )
    return values[formula]


def volume_of(schema: Schema, measure: Measure) -> Measure | None:
    """The metric that counts what a value was paid for, as units do for revenue."""
    metrics = schema.definitions.metrics
    own = metrics.get(measure.name) if isinstance(measure, Metric) else None
    if own is None or not traits_of(schema, measure).additive:
        return None
    others = [each for each in metrics.values() if each is not own and not each.target_of]
    for other in others:
        if _has_same_rows(own, other) and _is_factor(schema, other, own):
            return Metric(other.name)
    for other in others:
        found = fraction_of(schema, Metric(other.name))
        is_price = found and found.top == measure and found.scale == 1
        if found and is_price and _counts_things(schema, found.bottom):
            is_beside = homes_of(schema, found.bottom) == homes_of(schema, measure)
            # Revenue over a number of orders is no price.
            if is_beside and not traits_of(schema, found.bottom).counts:
                return found.bottom
    return None


def homes_of(schema: Schema, measure: Measure) -> list[str]:
    """The tables whose rows a figure adds up or counts."""
    parts = walk(measure, past=lambda part: isinstance(part, Measure))
    homes: list[str] = []
    for part in (part for part in parts if isinstance(part, Metric | Aggregate)):
        named = schema.definitions.metrics[part.name].parts if isinstance(part, Metric) else ()
        opened = _opened(schema, part)
        inner: list[Measure] = [*map(Metric, named)]
        inner = inner or [opened] * (opened != part)
        homes += [h for each in inner for h in homes_of(schema, each)] or [home_of(schema, part)]
    return list(dict.fromkeys(homes))


def has_plain_rows(schema: Schema, measure: Measure) -> bool:
    """Whether its rows are those of its table in the period, so that they can be counted."""
    metrics = schema.definitions.metrics
    for name in (part.name for part in walk(measure) if isinstance(part, Metric)):
        metric = metrics[name]
        if _has_rules(metric) or not all(has_plain_rows(schema, Metric(n)) for n in metric.parts):
            return False
    plain = Metric | Aggregate | Arithmetic | Share | Number
    return all(isinstance(part, plain) for part in walk(measure) if isinstance(part, Measure))


def _fraction(top: Measure, bottom: Measure, scale: float) -> Fraction:
    match top:
        case Arithmetic(Number(int() | float() as factor), "*", inner) | Arithmetic(
            inner, "*", Number(int() | float() as factor)
        ):
            return _fraction(inner, bottom, scale * factor)
    return Fraction(top, bottom, scale)


def _has_rules(metric: Definition) -> bool:
    return bool(metric.where or metric.time or metric.snapshot or metric.active)


def _has_same_rows(one: Definition, other: Definition) -> bool:
    rules = ("where", "time", "snapshot", "active")
    return all(getattr(one, name) == getattr(other, name) for name in rules)


def _counts_things(schema: Schema, measure: Measure) -> bool:
    traits = traits_of(schema, measure)
    return traits.sums and traits.format not in ("currency", "percent")


def _is_factor(schema: Schema, volume: Definition, value: Definition) -> bool:
    """Whether one is SUM(quantity), and the other SUM(quantity * …)."""
    if not (volume.sql and value.sql and _counts_things(schema, Metric(volume.name))):
        return False
    counted, paid = (_bare(sqlglot.parse_one(m.sql, schema.dialect)) for m in (volume, value))
    if not (isinstance(counted, exp.Sum) and isinstance(paid, exp.Sum)):
        return False
    product = paid.this.unnest()
    is_quantity = not any(schema.is_rate(Ref(table=t, column=c)) for t, c in volume.columns)
    return is_quantity and isinstance(product, exp.Mul) and counted.this in product.flatten()


def _opened(schema: Schema, measure: Measure) -> Measure:
    """One level of a formula, or of SQL that divides or averages, as measures of a plan."""
    opened = expanded(schema, measure)
    if not isinstance(opened, Metric):
        return opened
    metric = schema.definitions.metrics[opened.name]
    if opened != measure:
        return _opened(schema, opened)
    if not metric.sql or _has_rules(metric):
        return opened
    node = _bare(sqlglot.parse_one(metric.sql, schema.dialect))
    divides = isinstance(node, exp.Avg | exp.Div | exp.Mul) and node.find(exp.Avg, exp.Div)
    return (_from_sql(schema, metric, node) if divides else None) or opened


def _bare(node: Any) -> Any:
    """Without what only guards a division or sets a type."""
    while isinstance(node, exp.Paren | exp.Cast | exp.Nullif | exp.Round | exp.Coalesce):
        node = node.this
    return node


def _from_sql(schema: Schema, metric: Definition, node: Any) -> Measure | None:
    node = _bare(node)
    if isinstance(node, exp.Literal) and node.is_number:
        return Number(float(node.name))
    if type(node) in OPERATORS:
        left, right = (_from_sql(schema, metric, side) for side in (node.this, node.expression))
        return left and right and Arithmetic(left, OPERATORS[type(node)], right)
    functions: dict[type, Any] = {exp.Sum: "sum", exp.Count: "count", exp.Avg: "avg"}
    function, inner = functions.get(type(node)), node.this
    if function == "count" and isinstance(inner, exp.Distinct) and len(inner.expressions) == 1:
        function, inner = "distinct", inner.expressions[0]
    if function is None or inner.find(exp.Select, exp.Distinct):
        return None
    names = {schema.table(table).bare_name: table for table in metric.tables}
    tables = tuple(dict.fromkeys(names[column.table] for column in inner.find_all(exp.Column)))
    if isinstance(inner, exp.Column):
        return Aggregate(function, Ref(table=tables[0], column=inner.name))
    if isinstance(inner, exp.Star):
        return Aggregate(function, Ref(table=schema.lowest(metric.tables)))
    return Aggregate(function, Ref(sql=inner.sql("duckdb"), reads=tables or metric.tables))
