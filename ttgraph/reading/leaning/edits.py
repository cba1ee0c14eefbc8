"""Changes to a plan, shared by placeholders and follow-ups."""

from collections.abc import Iterable, Sequence

from ttgraph.errors import InputError
from ttgraph.language import Period, parse_period
from ttgraph.plans import Occasion, Query
from ttgraph.plans.plan import Filter, Measure, Plan, Span
from ttgraph.semantics import Ref


def same_thing(one: Ref, other: Ref) -> bool:
    """Whether two references may name one thing, as a table's rows and its name column do."""
    if one.grain or other.grain:
        return bool(one.grain and other.grain)
    if one.defined or other.defined:
        return one.defined == other.defined
    columns = {one.column, other.column} - {""}
    return one.table == other.table and (len(columns) < 2) and (one == other or _names(columns))


def _names(columns: Iterable[str]) -> bool:
    return all(column.lower().endswith(("name", "title", "名称", "姓名")) for column in columns)


def rivals(one: Filter, other: Filter) -> bool:
    """Whether a later condition takes the place of an earlier one, instead of adding to it."""
    if one.measure != other.measure or not same_thing(one.on, other.on):
        return False
    if one.op in ("any", "exists") or other.op in ("any", "exists"):
        return one.op == other.op and [f.on for f in one.where] == [f.on for f in other.where]
    return {one.op[0], other.op[0]} != {"<", ">"}


def overlaid(old: Iterable[Filter], new: Sequence[Filter]) -> tuple[Filter, ...]:
    """`old` and `new` together, where a new condition replaces an old one on the same thing."""
    return (*(kept for kept in old if not any(rivals(kept, f) for f in new)), *new)


def not_on(filters: Iterable[Filter], things: Sequence[Ref]) -> tuple[Filter, ...]:
    """The conditions that test none of `things`."""
    return tuple(f for f in filters if not any(same_thing(f.on, thing) for thing in things))


def conditions(plan: Plan) -> tuple[Filter, ...]:
    """All that sets the plan's figure off: its filters, and the part of a share."""
    return (*plan.filters, *(plan.share.part if plan.share else ()))


def count_of(table: Ref) -> Measure:
    """The number of a table's rows, or of a column's different values."""
    is_table = table.table and not table.column
    return Measure(aggregate="count" if is_table else "distinct", of=table)


def is_winner(plan: Plan) -> bool:
    """Whether the plan picks one row of one thing, as "top country by revenue" does."""
    return plan.limit == 1 and len(plan.groups) == 1


def ranked_by(plan: Plan) -> tuple[Measure, ...]:
    """The plan's measures, or the one that it only sorts by."""
    return plan.measures or tuple(o.by for o in plan.order if isinstance(o.by, Measure))[:1]


def dated(group: Ref, query: object) -> Ref:
    """A time bucket with the date that it had in `query`, so that a condition can test it."""
    event = query.event_time if isinstance(query, Query) else None
    if not group.grain or group.table or not event:
        return group
    table, _, column = event.rpartition(".")
    return group.but(table=table, column=column)


def fixed(period: Period) -> Span:
    """`period` as dates that no later run moves."""
    return Span(start=period.start, end=period.end, grain=period.grain)


def period_of(span: Span | None, occasion: Occasion) -> Period | None:
    """The days that `span` covers on this occasion, if it is a closed period."""
    if span is None or span == Span():
        return occasion.period
    if span.bound != "in":
        return None
    if span.start and span.end:
        fiscal = occasion.fiscal_year_start if span.grain in ("quarter", "half", "year") else 1
        return Period(span.start, span.end, span.grain, fiscal)
    try:
        return parse_period(
            span.phrase, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
        )
    except InputError:
        return None


def widened(plan: Plan, new: Filter) -> Filter:
    """`new` with the values that the plan already lists for the same thing."""
    for old in plan.filters:
        if rivals(old, new) and old.op == new.op == "=" and old.negated == new.negated:
            return old.but(values=tuple(dict.fromkeys((*old.values, *new.values))))
    return new


def regrouped(plan: Plan, groups: tuple[Ref, ...]) -> Plan:
    """`plan` with other groups, less the order, limit and share that needed the old ones."""
    if not groups:
        share = plan.share if plan.share and plan.share.part else None
        return plan.but(groups=(), order=(), limit=None, share=share)
    order = tuple(o for o in plan.order if not isinstance(o.by, Ref) or o.by in groups)
    return plan.but(groups=groups, order=order)


def other_than(groups: Iterable[Ref], unwanted: Sequence[Ref]) -> tuple[Ref, ...]:
    """The groups that are none of `unwanted`."""
    return tuple(g for g in groups if not any(same_thing(g, other) for other in unwanted))
