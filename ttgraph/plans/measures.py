"""Splits a measure into single aggregates, each of which is taken over its own table."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from ttgraph.plans.dialects import concatenated, divided
from ttgraph.plans.plan import Filter, Measure
from ttgraph.plans.terms import Terms, holds_numbers
from ttgraph.semantics import Refusal, Schema

_FUNCTIONS = {"sum": exp.Sum, "avg": exp.Avg, "min": exp.Min, "max": exp.Max}


@dataclass(frozen=True)
class Leaf:
    """One aggregate function, and the rows that it is taken over."""

    node: exp.Expr
    base: str
    tables: tuple[str, ...]
    filters: tuple[Filter, ...]

    @property
    def counts(self) -> bool:
        return isinstance(self.node, exp.Count)


Place = Callable[[Leaf], exp.Expr]
"""Takes note of a leaf, and returns what stands for it in the measure's expression."""


def home_of(schema: Schema, measure: Measure) -> str:
    """The table whose rows a measure is taken over. For a ratio, that of its numerator."""
    if measure.aggregate != "metric":
        return measure.over or schema.lowest(schema.tables_of(measure.of))
    tables = schema.tables_of(measure.of, "metrics")
    try:
        return schema.lowest(tables)
    except Refusal:
        return tables[0]


def expression(terms: Terms, measure: Measure, place: Place) -> exp.Expr:
    if measure.per:
        top = expression(terms, measure.but(per=None), place)
        return divided(
            top, expression(terms, measure.per, place), 100.0 if measure.percent else 1.0
        )
    if measure.aggregate == "metric":
        return _metric(terms, measure, place)
    schema = terms.schema
    tables = schema.tables_of(measure.of)
    return place(
        Leaf(_aggregate(terms, measure), home_of(schema, measure), tables, measure.filters)
    )


def _aggregate(terms: Terms, measure: Measure) -> exp.Expr:
    of, schema = measure.of, terms.schema
    is_rows = not of.column and not of.defined
    if measure.aggregate == "count":
        return exp.Count(this=exp.Star() if is_rows else terms.shown(of))
    if measure.aggregate == "distinct":
        if is_rows and measure.over in ("", of.table):
            return exp.Count(this=exp.Star())
        keys = terms.identity(of)
        parts = [part for key in keys for part in (exp.Literal.string("|"), key)][1:]
        key = keys[0] if len(keys) == 1 else concatenated(parts)
        return exp.Count(this=exp.Distinct(expressions=[key]))
    column = schema.plain(of)
    numeric = schema.is_number(of) or holds_numbers(schema, of) or (of.defined and not column)
    extreme = measure.aggregate in ("min", "max")
    if extreme and column and schema.times.form(*column) in ("dmy", "mdy"):
        return _FUNCTIONS[measure.aggregate](this=terms.moment(of))
    if is_rows or not (numeric or (extreme and column and schema.times.form(*column))):
        raise Refusal(f"{of.column or of.defined or of.table} does not hold numbers.")
    return _FUNCTIONS[measure.aggregate](this=terms.number(of))


def _metric(terms: Terms, measure: Measure, place: Place) -> exp.Expr:
    schema = terms.schema
    formula = schema.formula(measure.of.defined, "metrics")
    metric = schema.definitions.metrics[formula.name]
    if metric.ratio:
        top, bottom = (
            _metric(terms, measure.but(of=measure.of.but(defined=name)), place)
            for name in metric.ratio
        )
        return divided(top, bottom, 100.0 if metric.format == "percent" else 1.0)
    names = {schema.table(table).bare_name: table for table in metric.tables}
    root = exp.Paren(this=terms.formula(metric.name, "metrics"))
    for division in reversed(list(root.find_all(exp.Div))):
        division.replace(divided(division.this, division.expression))
    for node in _outermost_aggregates(root):
        own = (
            column for column in node.find_all(exp.Column) if not column.find_ancestor(exp.Select)
        )
        tables = tuple(dict.fromkeys(names[column.table] for column in own)) or metric.tables
        node.replace(place(Leaf(_portable(node), schema.lowest(tables), tables, measure.filters)))
    whole: exp.Expr = root.this
    return whole


def _outermost_aggregates(root: exp.Expr) -> list[exp.Expr]:
    kinds = (exp.AggFunc, exp.Filter, exp.WithinGroup)
    return [node for node in root.find_all(*kinds) if not node.find_ancestor(exp.Select, *kinds)]


def _portable(node: exp.Expr) -> exp.Expr:
    node = node.copy()
    if isinstance(node.this, exp.Column) and node.this.is_star:
        node.set("this", exp.Star())
    return node
