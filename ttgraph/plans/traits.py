"""What kind of number a measure is: how it is shown, and whether it may be added up."""

from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.days import TimeStep
from ttgraph.plans.leaves import Defined, SqlAggregate, SqlAround
from ttgraph.plans.resolve import definition, resolve
from ttgraph.plans.terms import parsed
from ttgraph.semantics import Ref, Schema


@dataclass(frozen=True)
class Traits:
    format: str | None = None
    """As in `Field.format`."""
    sums: bool = False
    """Whether it is a sum or a count, so that it is 0 where there are no rows."""
    additive: bool = False
    """Whether it adds up over groups. A distinct count does not."""
    counts: bool = False
    balance: bool = False
    """Whether it is a state, or runs over several buckets, and so never adds up over time."""
    target_of: str = ""
    better: Literal["higher", "lower"] = "higher"


def traits_of(schema: Schema, measure: a.Measure) -> Traits:
    def of(inner: a.Measure) -> Traits:
        return traits_of(schema, inner)

    match measure:
        case a.Metric():
            return of(resolve(schema, measure))
        case Defined(name, inner):
            metric, found = definition(schema, name), of(inner)
            actual = schema.definitions.metrics.get(metric.target_of, metric)
            return replace(
                found,
                format=metric.format or found.format or actual.format,
                balance=found.balance or bool(metric.snapshot or metric.active),
                target_of=metric.target_of,
                better=actual.better,
            )
        case a.Aggregate(function, ref):
            counts = function in ("count", "distinct")
            form = "integer" if counts else column_format(schema, ref)
            return _aggregated(function, form)
        case SqlAggregate(node):
            if isinstance(node, exp.Count):
                is_distinct = isinstance(node.this, exp.Distinct)
                return _aggregated("distinct" if is_distinct else "count", "integer")
            is_sum = isinstance(node, exp.Sum) and not isinstance(node.this, exp.Distinct)
            return Traits(sums=is_sum, additive=is_sum)
        case SqlAround(node, (only,)) if isinstance(node, exp.Coalesce | exp.Round | exp.Cast):
            return of(only)
        case a.Rollup(function, inner):
            found = of(inner)
            form = "integer" if function in ("count", "distinct") else found.format
            return replace(_aggregated(function, form), additive=False, better=found.better)
        case a.Arithmetic():
            return _of_arithmetic(measure, of(measure.left), of(measure.right))
        case a.Share(part):
            return Traits("percent", better=of(part).better)
        case a.Change(inner, _, shown):
            found = replace(of(inner), target_of="")
            if shown == "amount":
                return replace(found, format=_difference(found.format))
            return Traits("percent" if shown == "percent" else None, better=found.better)
        case a.Call(function, (first, *_)):
            found = of(first)
            return found if function == "coalesce" else Traits(found.format, balance=found.balance)
        case a.Case(_, then):
            return Traits(None if isinstance(then, str) else of(then).format)
        case a.Truth():
            return Traits("boolean")
        case a.Window(function, inner):
            if inner is None or function == "count":
                return Traits("integer")
            found = of(inner)
            form = _aggregated(function, found.format).format
            return Traits(form, balance=True, better=found.better)
        case a.ToDate(inner) | a.Trailing(inner) | a.Before(inner):
            return replace(of(inner), balance=True)
        case a.Total(inner) | a.Overall(inner):
            return replace(of(inner), additive=False)
    if isinstance(measure, TimeStep | a.During | a.Where | a.Dated):
        return of(measure.of)
    return Traits()


def column_format(schema: Schema, ref: Ref) -> str | None:
    column = schema.plain(ref)
    if column is None or ref.since or ref.unit:
        return None
    entry = schema.definitions.columns.get(".".join(column))
    if entry and entry.format:
        return entry.format
    if _is_money(schema, column):
        return "currency"
    if schema.times.form(*column) == "year":
        return "year"
    return "id" if schema.is_number(ref) and not schema.is_quantity(ref) else None


def _is_money(schema: Schema, column: tuple[str, str]) -> bool:
    """If a metric in currency is a column's sum, its median and its largest value are money too."""
    trees = (
        parsed(metric.sql, schema.dialect)
        for metric in schema.definitions.metrics.values()
        if metric.format == "currency" and metric.columns == (column,)
    )
    return any(isinstance(tree, exp.Sum) and isinstance(tree.this, exp.Column) for tree in trees)


def _aggregated(function: str, form: str | None) -> Traits:
    if function in ("avg", "median", "percentile") and form in ("integer", "year", "id"):
        form = "number"
    counts = function in ("count", "distinct")
    return Traits(form, counts or function == "sum", function in ("sum", "count"), counts)


def _difference(form: str | None) -> str | None:
    return "points" if form == "percent" else form


def _of_arithmetic(measure: a.Arithmetic, left: Traits, right: Traits) -> Traits:
    balance = left.balance or right.balance
    sides = ((measure.left, right), (measure.right, left))
    for side, other in sides[measure.op == "/" :]:
        if isinstance(side, a.Number):
            scales = measure.op in "*/"
            form = None if other.format == "integer" and scales else other.format
            sums, additive = other.sums and scales, other.additive and scales
            return Traits(form, sums, additive, balance=balance, better=other.better)
    if measure.op in "+-":
        form = left.format or right.format
        return Traits(
            _difference(form) if measure.op == "-" else form,
            left.sums and right.sums,
            left.additive and right.additive,
            balance=balance,
            better=left.better,
        )
    form = left.format if right.counts else None
    return Traits("number" if form in ("integer", "year", "id") else form, better=left.better)
