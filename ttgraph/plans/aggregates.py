"""Aggregates that give the same on every engine, also where one has no median."""

from sqlglot import exp

from ttgraph.plans.dialects import is_null, or_zero, ordered, wrapped
from ttgraph.plans.leaves import PERCENTILES, argument, with_argument
from ttgraph.plans.statement import Statement, column, named, select_from

Columns = dict[str, exp.Expr]
_ROUNDING = 1e-9
"""So that 0.1 times 30 rows is the third row, though floats make it a little more."""


def grouped(statement: Statement, rows: exp.Select, keys: Columns, values: Columns) -> exp.Select:
    """One row for each value of `keys`, from a query that has no columns yet."""
    if any(isinstance(node, PERCENTILES) for node in values.values()):
        rows, values = _numbered(statement, rows, keys, values)
        keys = {name: column(name) for name in keys}
    columns = [named(node, name) for name, node in (*keys.items(), *values.items())]
    query = rows.select(*columns, copy=False)
    if not keys:
        return query
    return query.group_by(*(key.copy() for key in dict.fromkeys(keys.values())), copy=False)


def regathered(statement: Statement, values: Columns) -> tuple[Columns, Columns] | None:
    """Aggregates of single days, and those that put the days together, if that can be done."""
    inner = dict(values)
    outer: Columns = {}
    for name, node in values.items():
        kind = type(node)
        if kind not in (exp.Sum, exp.Count, exp.Min, exp.Max, exp.Avg) or node.find(exp.Distinct):
            return None
        gather = kind if kind in (exp.Min, exp.Max) else exp.Sum
        outer[name] = gather(this=column(name))
        if kind is exp.Avg:
            count = statement.name("values")
            inner[name], inner[count] = (
                exp.Sum(this=node.this.copy()),
                exp.Count(this=node.this.copy()),
            )
            outer[name] = statement.terms.dialect.divided(outer[name], exp.Sum(this=column(count)))
        elif kind is exp.Count:
            outer[name] = or_zero(outer[name])
    return inner, outer


def _numbered(
    statement: Statement, rows: exp.Select, keys: Columns, values: Columns
) -> tuple[exp.Select, Columns]:
    """A step in which each value knows its place among those of its group."""
    columns, outer = dict(keys), {}
    for name, node in values.items():
        if not isinstance(node, PERCENTILES):
            outer[name] = _lifted(statement, node, columns)
            continue
        value, fraction = node.this, node.expression
        alike = [*keys.values(), exp.case().when(is_null(value), "1").else_("0")]
        place, count = statement.name("place"), statement.name("places")
        order = exp.Order(expressions=[ordered(value, descending=False)])
        columns[name] = value
        columns[place] = _over(exp.RowNumber(), alike, order=order)
        columns[count] = _over(exp.Count(this=exp.Star()), alike)
        if isinstance(node, exp.PercentileDisc):
            reached = column(place) >= column(count) * fraction - _ROUNDING
            outer[name] = exp.Min(this=exp.case().when(reached, column(name)))
            continue
        # The two rows around the fraction each count by how near to it they lie.
        wanted = exp.paren(column(count) - 1) * fraction + 1
        distance = exp.Abs(this=wanted - column(place))
        weighed = wrapped(column(name)) * exp.paren(1 - distance)
        outer[name] = exp.Sum(this=exp.case().when(distance < 1, weighed))
    query = rows.select(*(named(node, name) for name, node in columns.items()), copy=False)
    return select_from(statement.step("in order", query)), outer


def _lifted(statement: Statement, node: exp.Expr, columns: Columns) -> exp.Expr:
    """`node` over a step, to whose `columns` the arguments of its aggregates are added."""

    def lift(each: exp.Expr) -> exp.Expr:
        value = argument(each) if isinstance(each, exp.AggFunc) else None
        if value is None:
            return each
        name = statement.name("value")
        columns[name] = value
        return with_argument(each, column(name))

    return node.transform(lift)


def _over(function: exp.Expr, alike: list[exp.Expr], **more: exp.Expr) -> exp.Expr:
    return exp.Window(this=function, partition_by=[each.copy() for each in alike], **more)
