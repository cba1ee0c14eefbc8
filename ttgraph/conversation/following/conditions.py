"""Edits of a plan's conditions, and of the share that some of them set off."""

from collections.abc import Iterator, Sequence

from ttgraph.conversation.following.wording import Wording
from ttgraph.plans.plan import Filter, Measure, Plan, Share
from ttgraph.reading import Unclear, edits


def aligned(new: Sequence[Filter], plan: Plan, wording: Wording) -> tuple[Filter, ...]:
    """`new` on the columns that the plan already tests, where those hold the same values.

    After a customer's country, "Brazil" is not the billing country, though that is its first sense.
    """
    schema, found = wording.reader.planner.schema, []
    tested = [f.on for f in _all(edits.conditions(plan)) if f.op == "=" and f.measure is None]
    for condition in new:
        if condition.op == "=" and condition.on not in tested:
            for thing in (*tested, *plan.groups):
                column = None if thing.grain else schema.plain(thing)
                if column and set(condition.values) <= set(schema.sample(*column).values):
                    condition = condition.but(on=thing)
                    break
        found.append(condition)
    return tuple(found)


def with_filters(plan: Plan, old: Plan, new: Plan, wording: Wording) -> Plan:
    """`plan` with the conditions of `new`. `old` is the plan before any edit."""
    filters = new.filters
    if not filters or new.share:
        return plan
    first = filters[0]
    if plan.share and any(edits.rivals(f, first) for f in plan.share.part):
        return plan.but(share=Share(part=edits.overlaid(plan.share.part, filters)))
    beside = wording.says("beside") and not new.comparison
    adds = wording.says("adding") and not new.groups and not new.measures
    # When one value of a list has been swapped out, the others stay.
    shortened = any(edits.rivals(f, first) and f not in old.filters for f in plan.filters)
    if beside or adds or shortened:
        filters = tuple(edits.widened(plan, condition) for condition in filters)
    is_grouped = not edits.not_on([first], plan.groups)
    if beside and len(filters[0].values) > 1 and not is_grouped:
        plan = plan.but(groups=(*plan.groups, first.on))
    if is_grouped and not first.negated and first.op == "=":
        plan = plan.but(limit=None)
    nested = [f for f in filters if any(edits.rivals(f, inner) for inner in _inner(plan.filters))]
    kept = [_with_inner(condition, nested) for condition in plan.filters]
    return plan.but(filters=edits.overlaid(kept, [f for f in filters if f not in nested]))


def with_share(plan: Plan, new: Plan, wording: Wording) -> Plan:
    """`plan` as a share, if `new` asks for one."""
    if new.share is None:
        return plan
    if plan.comparison and not new.comparison and not wording.says("of_a_whole"):
        return plan.but(comparison=plan.comparison.but(show="percent"))
    named, old = edits.conditions(new), edits.conditions(plan)
    # In "as a share of Peru", Peru is the whole; in "what share is Jazz", Jazz is the part.
    part = tuple(f for f in named if f not in old)
    if part or plan.groups:
        whole = tuple(f for f in old if not any(edits.rivals(f, other) for other in part))
    else:
        whole = named
        part = tuple(f for f in old if f not in named)
        if not part:
            raise Unclear("The last answer is not a part of anything. Say whose share you want.")
    return plan.but(filters=whole, share=Share(part=part), comparison=None)


def _all(filters: Sequence[Filter]) -> Iterator[Filter]:
    yield from filters
    yield from _inner(filters)


def _inner(filters: Sequence[Filter]) -> Iterator[Filter]:
    """The conditions on related rows, as Jazz is in "customers who bought Jazz"."""
    for condition in filters:
        if condition.op == "exists":
            yield from _all(condition.where)
        yield from (f for v in condition.values if isinstance(v, Measure) for f in v.filters)


def _with_inner(condition: Filter, new: Sequence[Filter]) -> Filter:
    if condition.op != "exists":
        # The boss in "who report to Ann" is found by a condition too.
        values = (
            v.but(filters=edits.overlaid(v.filters, new))
            if isinstance(v, Measure) and v.filters
            else v
            for v in condition.values
        )
        return condition.but(values=tuple(values))
    where = (next((f for f in new if edits.rivals(f, old)), old) for old in condition.where)
    return condition.but(where=tuple(_with_inner(inner, new) for inner in where))
