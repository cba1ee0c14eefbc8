"""References to the rows of the last result: "the first one", "its", "their"."""

from collections.abc import Sequence
from typing import Any

from ttgraph.conversation.following.wording import FILE, Wording
from ttgraph.conversation.topic import Topic
from ttgraph.language import load
from ttgraph.plans.plan import Filter, Plan
from ttgraph.reading import Unclear, find_pointer, overlaid, same_thing

Row = Sequence[Any]


def chosen_row(plan: Plan, topic: Topic, wording: Wording) -> Row | None:
    """The one row that `wording` points at, if it does."""
    if not plan.groups:
        return None
    if (place := _place(plan, wording)) is not None:
        if (place < 0 and not _is_whole(plan, topic)) or max(place, 0) >= len(topic.head):
            raise Unclear("That row is not among those kept of the last answer. Name it.")
        return topic.head[place]
    for form, pick in (("largest_row", max), ("smallest_row", min)):
        if found := wording.find(form):
            return _extreme(plan, topic, pick is max) if wording.take(found) else None
    pointer = find_pointer(wording.rest, wording.reader)
    if not pointer or len(topic.head) != 1 or (plan.measures and plan.limit != 1):
        return None
    if pointer.noun and not same_thing(pointer.noun, plan.groups[0]):
        return None
    wording.rest = pointer.rest
    return topic.head[0]


def narrowed_to(plan: Plan, rows: Sequence[Row]) -> Plan:
    """`plan` for just those rows, which no longer need its ranking to be found."""
    count = len(plan.groups) if len(rows) == 1 and plan.measures else 1
    filters = []
    for column, group in enumerate(plan.groups[:count]):
        values = tuple(dict.fromkeys(row[column] for row in rows))
        if not values or None in values:
            raise Unclear("That row of the last answer has no name. Say what it is.")
        filters.append(Filter(on=group, values=values))
    kept = [f for f in plan.filters if f.measure is None]
    plan = plan.but(filters=overlaid(kept, filters), limit=None)
    if len(rows) > 1:
        return plan
    if plan.share and not plan.share.part:
        whole = tuple(f for f in plan.filters if f not in filters)
        plan = plan.but(filters=whole, share=plan.share.but(part=tuple(filters)))
    return plan.but(groups=() if plan.measures else plan.groups, order=())


def _is_whole(plan: Plan, topic: Topic) -> bool:
    return topic.complete or (plan.limit is not None and plan.limit <= len(topic.head))


def _place(plan: Plan, wording: Wording) -> int | None:
    found = wording.find("row")
    if not found and (named := wording.find("named_row")):
        nouns = wording.read(plan, named["noun"]).nouns
        found = named if nouns and same_thing(nouns[0], plan.groups[0]) else None
    if not found:
        return None
    wording.take(found)
    word = next(filter(None, found.groups())).lower().replace(" ", "-")
    return next((i for i, names in enumerate(load(FILE)["places"]) if word in names.split()), -1)


def _extreme(plan: Plan, topic: Topic, largest: bool) -> Row:
    column = len(plan.groups)
    rows = [row for row in topic.head if len(row) > column and row[column] is not None]
    leads = bool(plan.order) and plan.order[0].by is None and plan.order[0].descending == largest
    if plan.measures and rows and (leads or _is_whole(plan, topic)):
        sizes = [float(row[column]) for row in rows]
        best = max(sizes) if largest else min(sizes)
        if sizes.count(best) == 1:
            return rows[sizes.index(best)]
    raise Unclear("The last answer does not single that row out. Name it.")


def ranked_rows(plan: Plan, topic: Topic) -> Sequence[Row]:
    """All the rows of a ranking."""
    if not _is_whole(plan, topic):
        raise Unclear("Not all of those rows were kept. Ask the whole question.")
    return topic.head
