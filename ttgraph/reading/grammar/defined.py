"""Brings a measure into line with the definitions, and with the unit that was asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ttgraph.plans import (
    Aggregate,
    Condition,
    Group,
    Measure,
    Metric,
    Seen,
    rewrite,
    traits_of,
    unit_of,
    unit_size,
    walk,
)
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.draft import Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    counted_by,
    left_out,
    only_leaves_out,
    rows_counted,
    sole_sum_of,
)
from ttgraph.semantics import Ref

EXACT = 0.25
"""Up to this cost, a column was asked for by its own name."""


def in_unit(draft: Draft, groups: list[Group]) -> list[Group]:
    """Converts each column that has such a unit to the one asked for."""
    for item in draft.find("in_unit"):
        size = unit_size(item.arg())

        def converted(part: Any, unit: str = item.arg(), size: object = size and size[0]) -> Any:
            stored = isinstance(part, Ref) and unit_size(unit_of(draft.schema, part))
            return part.but(unit=unit) if stored and stored[0] == size else part

        def measured(part: Any, convert: Callable[[Any], Any] = converted) -> Any:
            return part.but(of=convert(part.of)) if isinstance(part, Aggregate) else part

        draft.swap(partial(rewrite, change=measured))
        groups = list(map(converted, groups))
    return groups


def measure_as_defined(draft: Draft, linked: Sequence[Item]) -> None:
    """Orders are counted, and "their value" is added up, as the definitions have it."""
    schema, counts = draft.schema, dict[object, Measure]()
    tests = [*draft.filters, *(test for figure in draft.figures for test in figure.part)]
    picked = any(
        isinstance(part, Seen) and part.each.table for part in walk((*tests, *draft.measures))
    )
    named = [item.ref for item in of_kind(linked, "column") if item.cost <= EXACT]
    parts = list(walk(tuple(draft.measures)))
    tests += [part for part in parts if isinstance(part, Condition)]
    for part in () if picked else parts:
        if isinstance(part, Aggregate) and part == Aggregate(part.function, part.of):
            metric = sole_sum_of(schema, part.of, part.function)
            if metric is None or left_out(schema, metric, tests) or part.of.since or part.of.unit:
                continue
            # "Fees" are the fee income, though a column has that very name. "Amount" is not.
            shared = set(schema.split(metric.name)) & set(
                schema.words(*schema.plain(part.of) or ("",))
            )
            is_its_name = shared or part.of.column in metric.name
            if part.of not in named or is_its_name or only_leaves_out(schema, metric):
                counts[part] = metric
    for item in of_kind(linked, "table"):
        rows, own = Aggregate("count", item.ref), item.namesake or _plain_count(draft, item.ref)
        if amount := _named_after(draft, item, linked):
            counts[rows] = amount
        elif own and counted_by(schema, own) and not left_out(schema, own, tests):
            counts[rows] = own
        else:
            counts[rows] = _those_active(draft, item.ref) or rows_counted(schema, item.ref.table)
    if counts:
        draft.swap(partial(rewrite, change=lambda part: counts.get(part, part)))


def _named_after(draft: Draft, table: Item, linked: Sequence[Item]) -> Measure | None:
    """With no word for counting, 回款 is the one metric whose name begins so: 回款金额."""
    if not draft.context.chinese or of_kind(linked, "count", "many", "each", "avg", "cmp", "after"):
        return None
    metrics = draft.schema.definitions.metrics.values()
    found = [
        Metric(m.name)
        for m in metrics
        if any(name.startswith(table.text) for name in (m.name, *m.aliases))
        if m.tables[:1] == table.tables[:1] and not (m.ratio or m.where)
    ]
    return found[0] if len(found) == 1 and traits_of(draft.schema, found[0]).additive else None


def _plain_count(draft: Draft, things: Ref) -> Measure | None:
    """The "shipment count", which "shipments" name too, so that the two make one reading."""
    schema = draft.schema
    own = (*schema.words(things.table), "count")
    names = [m.name for m in schema.definitions.metrics.values() if schema.split(m.name) == own]
    return next((Metric(n) for n in names if counted_by(schema, Metric(n)) == things), None)


def _those_active(draft: Draft, things: Ref) -> Measure | None:
    """The headcount, for a number of employees that names none of their dates."""
    schema = draft.schema
    metrics = (
        Metric(m.name) for m in schema.definitions.metrics.values() if m.active and not m.where
    )
    found = [metric for metric in metrics if counted_by(schema, metric) == things]
    refs = (part for part in walk((*draft.measures, *draft.filters)) if isinstance(part, Ref))
    dated = draft.timing.time or any(map(draft.context.is_date, refs))
    # Members are dated by their joining, and yet with no period they are those there are now.
    timed = draft.timing.periods or draft.context.occasion.period or draft.find("now")
    is_now = schema.times.lasts(things.table) and not (timed or draft.is_bucketed)
    are_events = schema.times.is_event(things.table) and not is_now
    return found[0] if len(found) == 1 and not (dated or are_events) else None
