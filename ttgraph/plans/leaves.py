"""The measures that a definition becomes, and the SQL of a single aggregate."""

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.dialects import concatenated
from ttgraph.plans.parts import walk
from ttgraph.plans.terms import Terms, holds_numbers
from ttgraph.semantics import UNSORTED, Refusal, Schema

PERCENTILES = (exp.PercentileCont, exp.PercentileDisc)
_FUNCTIONS = {"sum": exp.Sum, "avg": exp.Avg, "min": exp.Min, "max": exp.Max, "count": exp.Count}


class Defined(a.Measure):
    """A metric's name with what it stands for, since its rules hold for all of that."""

    name: str
    of: a.Measure


class SqlAggregate(a.Measure):
    """One aggregate of a definition's SQL."""

    node: exp.Expr
    tables: tuple[str, ...]


class SqlAround(a.Measure):
    """A definition's SQL around its aggregates, with a numbered placeholder for each."""

    node: exp.Expr
    parts: tuple[a.Measure, ...]


class SqlTest(a.Condition):
    """A definition's condition."""

    node: exp.Expr
    tables: tuple[str, ...]


Leaf = a.Aggregate | SqlAggregate


def leaves(part: object) -> list[Leaf | a.Metric]:
    """The measures in it that read rows, without those that only its conditions use."""
    found = walk(part, past=lambda each: each is part or not isinstance(each, a.Condition | a.Top))
    return [each for each in found if isinstance(each, Leaf | a.Metric)]


def home_of(schema: Schema, measure: a.Measure) -> str:
    """The table whose rows a measure is taken over. For a ratio, that of its numerator."""
    found = leaves(measure)
    if not found:
        raise Refusal("It names nothing to count or add up.")
    leaf = found[0]
    if isinstance(leaf, a.Aggregate):
        return leaf.over or schema.lowest(schema.tables_of(leaf.of))
    if isinstance(leaf, SqlAggregate):
        return schema.lowest(leaf.tables)
    tables = schema.formula(leaf.name, "metrics").tables
    try:
        return schema.lowest(tables)
    except Refusal:
        return tables[0]


def aggregate_of(function: a.Function, value: exp.Expr, fraction: float | None = None) -> exp.Expr:
    if function == "distinct":
        return exp.Count(this=exp.Distinct(expressions=[value]))
    if function in ("median", "percentile", "nearest_rank"):
        place = exp.Literal.number(0.5 if fraction is None else fraction)
        kind = exp.PercentileDisc if function == "nearest_rank" else exp.PercentileCont
        return kind(this=value, expression=place)
    return _FUNCTIONS[function](this=value)


def aggregate_sql(terms: Terms, measure: a.Aggregate) -> exp.Expr:
    of, schema, function = measure.of, terms.schema, measure.function
    is_rows = not (of.column or of.defined or of.sql)
    if function == "count":
        return exp.Count(this=exp.Star() if is_rows else terms.shown(of))
    if function == "distinct":
        if is_rows and measure.over in ("", of.table):
            return exp.Count(this=exp.Star())
        keys = terms.identity(of)
        parts = [part for key in keys for part in (exp.Literal.string("|"), key)][1:]
        return aggregate_of(function, keys[0] if len(keys) == 1 else concatenated(parts))
    column = schema.plain(of)
    numeric = schema.is_number(of) or holds_numbers(schema, of) or not (column or is_rows)
    form = schema.times.form(*column) if column and function in ("min", "max") else ""
    if form in UNSORTED:
        return aggregate_of(function, terms.moment(of))
    if not (numeric or form):
        raise Refusal(f"{of.column or of.defined or of.table} does not hold numbers.")
    return aggregate_of(function, terms.number(of), measure.fraction)


def portable(node: exp.Expr) -> exp.Expr:
    """An aggregate as written, in the one form that every engine is then given."""
    node, test = node.copy(), None
    if isinstance(node, exp.Filter):
        node, test = node.this, node.expression.this
    if isinstance(node, exp.WithinGroup) and isinstance(node.this, PERCENTILES):
        first = node.expression.expressions[0]
        if not first.args.get("desc"):
            node = type(node.this)(this=first.this, expression=node.this.this)
    elif isinstance(node, exp.Median):
        node = aggregate_of("median", node.this)
    elif type(node) is exp.Quantile:
        node = exp.PercentileDisc(this=node.this, expression=node.args["quantile"])
    if isinstance(node.this, exp.Column) and node.this.is_star:
        node.set("this", exp.Star())
    if test is None:
        return node
    value = argument(node)
    return with_argument(node, exp.case().when(test, exp.convert(1) if value is None else value))


def argument(node: exp.Expr) -> exp.Expr | None:
    """What an aggregate is taken of, or None for `COUNT(*)`."""
    inner = node.this
    values = inner.expressions if isinstance(inner, exp.Distinct) else [inner]
    rest = with_argument(node, exp.Null())
    if len(values) > 1 or rest.find(exp.Column):
        raise Refusal(f"{node.sql()} reads several columns, and cannot be used in this way.")
    return None if inner is None or isinstance(inner, exp.Star) else values[0].copy()


def with_argument(node: exp.Expr, value: exp.Expr) -> exp.Expr:
    node = node.copy()
    is_distinct = isinstance(node.this, exp.Distinct)
    node.set("this", exp.Distinct(expressions=[value]) if is_distinct else value)
    return node
