"""The first pass: every name is spelt as in the catalog, and every metric is opened up."""

from typing import Any, TypeVar

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.leaves import Defined, SqlAggregate, SqlAround, SqlTest, portable
from ttgraph.plans.metrics_sql.expressions import OPERATORS, Expressions
from ttgraph.plans.parts import rewrite
from ttgraph.plans.terms import parsed
from ttgraph.semantics import Formula, Ref, Refusal, Schema, parse_over_metrics
from ttgraph.semantics import Metric as Definition

_T = TypeVar("_T")
_AGGREGATES = (exp.AggFunc, exp.Filter, exp.WithinGroup)


def resolve(schema: Schema, part: _T) -> _T:
    """`part` with no `Metric` left in it. A name that is not there is refused."""

    def resolved(each: Any) -> Any:
        if isinstance(each, Ref):
            return _spelt(schema, each)
        if isinstance(each, a.Exists):
            return each.but(table=schema.table(each.table).name)
        if not isinstance(each, a.Metric):
            return each
        metric = definition(schema, each.name)
        inner = _meaning(schema, metric)
        if metric.where:
            inner = a.Where(inner, (condition_of(schema, metric.where),))
        return Defined(metric.name, resolve(schema, inner))

    return rewrite(part, resolved)


def expanded(schema: Schema, measure: a.Measure) -> a.Measure:
    """A formula or a ratio as the metrics that it is made of, where that says all there is."""
    if not isinstance(measure, a.Metric):
        return measure
    metric = definition(schema, measure.name)
    has_rules = metric.where or metric.time or metric.snapshot or metric.active
    return _meaning(schema, metric) if metric.parts and not has_rules else measure


def definition(schema: Schema, name: str) -> Definition:
    if reason := schema.definitions.unsupported.get(name):
        raise Refusal(f"The metric {name} cannot be worked out here: {reason}.", final=True)
    return schema.definitions.metrics[schema.formula(name, "metrics").name]


def condition_of(schema: Schema, formula: Formula) -> a.Condition:
    if formula.columns:
        return SqlTest(parsed(formula.sql, schema.dialect), formula.tables)
    return Expressions(schema).condition(parse_over_metrics(formula.sql))


def _spelt(schema: Schema, ref: Ref) -> Ref:
    since = ref.since and _spelt(schema, ref.since)
    if not ref.table:
        return ref.but(since=since)
    column = ref.column and schema.column(ref.table, ref.column).name
    return ref.but(table=schema.table(ref.table).name, column=column, since=since)


def _meaning(schema: Schema, metric: Definition) -> a.Measure:
    if metric.ratio:
        top, bottom = map(a.Metric, metric.ratio)
        is_percent = metric.format == "percent"
        return a.Share(top, bottom) if is_percent else a.Arithmetic(top, "/", bottom)
    if not metric.formula:
        return _of_sql(schema, metric, parsed(metric.sql, schema.dialect))
    try:
        return Expressions(schema).measure(parse_over_metrics(metric.formula))
    except Refusal as refusal:
        raise Refusal(f"In the formula of {metric.name}: {refusal}", final=True) from None


def _of_sql(schema: Schema, metric: Definition, node: exp.Expr) -> a.Measure:
    """Each aggregate apart, since each is taken over its own table."""
    node = node.unnest() if isinstance(node, exp.Paren) else node
    if isinstance(node, _AGGREGATES):
        names = {schema.table(table).bare_name: table for table in metric.tables}
        own = (each for each in node.find_all(exp.Column) if not each.find_ancestor(exp.Select))
        tables = tuple(dict.fromkeys(names[column.table] for column in own))
        return SqlAggregate(portable(node), tables or metric.tables)
    if type(node) in OPERATORS:
        left, right = (_of_sql(schema, metric, side) for side in (node.this, node.expression))
        return a.Arithmetic(left, OPERATORS[type(node)], right)
    if isinstance(node, exp.Literal) and node.is_number:
        return a.Number(int(node.name) if node.is_int else float(node.name))
    root, parts = exp.Paren(this=node.copy()), []
    kinds: tuple[type[exp.Expr], ...] = (*_AGGREGATES, *OPERATORS)
    inside = [each for each in root.find_all(*kinds) if not each.find_ancestor(exp.Select, *kinds)]
    for number, each in enumerate(inside):
        parts.append(_of_sql(schema, metric, each.copy()))
        each.replace(exp.Placeholder(this=str(number)))
    return SqlAround(root.this, tuple(parts))
