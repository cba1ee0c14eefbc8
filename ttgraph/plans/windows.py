"""The fourth pass: functions of other cells, such as ranks and running totals."""

from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.context import Context, is_axis
from ttgraph.plans.dialects import is_null, or_zero, ordered
from ttgraph.plans.parts import walk
from ttgraph.plans.traits import traits_of
from ttgraph.semantics import Ref, Refusal, Schema

_RANKS = {"rank": "RANK", "dense_rank": "DENSE_RANK", "row_number": "ROW_NUMBER"}


def has_window(part: object) -> bool:
    """Whether it has a window over this table's own cells."""
    own_cells = (a.Rollup, a.Total, a.Overall, a.Having, a.AmongTop, a.Derived)
    found = walk(part, past=lambda each: not isinstance(each, own_cells))
    return any(isinstance(each, a.Window) for each in found)


def runs_in_time(window: a.Window) -> bool:
    return not window.ranks and any(is_axis(order.by) for order in window.order)


def is_time(schema: Schema, group: a.Operand) -> bool:
    if not isinstance(group, Ref):
        return isinstance(group, a.Cycle | a.Age)
    column = schema.plain(group)
    return bool(group.grain or (column and not group.since and schema.times.form(*column)))


def check_adds_up(schema: Schema, measure: a.Measure, over: list[a.Group]) -> None:
    if traits_of(schema, measure).balance and any(is_time(schema, group) for group in over):
        raise Refusal(
            "A balance cannot be added up over time. Ask for its closing value or its average.",
            final=True,
        )


def window_sql(
    schema: Schema,
    window: a.Window,
    context: Context,
    value: Callable[[Any], exp.Expr],
    keys: Callable[[a.Group], list[exp.Expr]],
) -> exp.Expr:
    if has_window((window.of, window.order)):
        raise Refusal("One window function cannot stand inside another.")
    others = [group for group in context.groups if group not in window.within]
    order = []
    for each in window.order:
        nodes = [value(each.by)] if isinstance(each.by, a.Measure) else keys(each.by)
        order += [ordered(node, descending=each.descending) for node in nodes]
    by_rows = window.function == "row_number" or (window.order and not window.ranks)
    unsorted = [group for group in others if group not in [each.by for each in window.order]]
    if runs_in_time(window) and not all(map(is_axis, unsorted)):
        raise Refusal(
            "A running figure would mix the rows of different groups. Name them in PARTITION BY."
        )
    if by_rows:
        # Equal rows are taken by name, so that every engine and every run agrees.
        order += [ordered(key, descending=False) for group in unsorted for key in keys(group)]
    function = _function(schema, window, others, value)
    node = exp.Window(this=function, partition_by=[k for g in window.within for k in keys(g)])
    if order:
        node.set("order", exp.Order(expressions=order))
    if order and not window.ranks and window.function not in ("lag", "lead"):
        start = exp.convert(window.cells - 1) if window.cells else "UNBOUNDED"
        spec = exp.WindowSpec(kind="ROWS", start=start, start_side="PRECEDING", end="CURRENT ROW")
        node.set("spec", spec)
        if schema.dialect == "mysql":
            node.set("order", exp.Order(expressions=list(_nulls_last(order))))
    return node


def _nulls_last(order: list[exp.Ordered]) -> Iterator[exp.Ordered]:
    """MySQL has no NULLS LAST, and sqlglot does not make up for that in a window with a frame."""
    for each in order:
        if each.args["desc"]:
            yield each
        else:
            for node in (is_null(each.this), each.this):
                yield exp.Ordered(this=node, nulls_first=True)


def _function(
    schema: Schema, window: a.Window, others: list[a.Group], value: Callable[[Any], exp.Expr]
) -> exp.Expr:
    if window.of is None:
        return exp.Anonymous(this=_RANKS[window.function])
    arguments = [value(window.of)]
    if window.function in ("lag", "lead"):
        arguments.append(exp.convert(window.cells or 1))
    elif runs_in_time(window):
        traits = traits_of(schema, window.of)
        if traits.sums and not traits.balance:
            arguments = [or_zero(arguments[0])]
    if window.function == "sum":
        check_adds_up(schema, window.of, others)
    return exp.Anonymous(this=window.function.upper(), expressions=arguments)
