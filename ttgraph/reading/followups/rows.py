"""References to the rows of the last result: "the first one", "its", "their"."""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import Having, In
from ttgraph.reading.building import is_bucket
from ttgraph.reading.conditions import same_thing
from ttgraph.reading.fragment import Fragment, Pointer, Sort, merge
from ttgraph.reading.reasons import Unclear
from ttgraph.reading.topic import Topic
from ttgraph.semantics import Ref

Row = Sequence[Any]


def chosen_row(old: Fragment, pointer: Pointer | None, topic: Topic) -> Row | None:
    """The one row that the message points at, if it does."""
    if not old.groups or not pointer or pointer.which == "many":
        return None
    if isinstance(place := pointer.which, int):
        if (place < 0 and not _is_whole(old, topic)) or max(place, 0) >= len(topic.head):
            raise Unclear("no_such_row")
        return topic.head[place]
    if pointer.which in ("max", "min"):
        return _extreme(old, topic, largest=pointer.which == "max")
    if len(topic.head) != 1 or (old.measures and old.limit != 1):
        return None
    return topic.head[0] if not pointer.noun or same_thing(pointer.noun, old.groups[0]) else None


def narrowed_to(old: Fragment, rows: Sequence[Row]) -> Fragment:
    """For just those rows, which no longer need their ranking to be found."""
    count = len(old.groups) if len(rows) == 1 and old.measures else 1
    # A listing gives a person's first and last name apart, and both say who it is.
    pair = [group for group in old.groups[:2] if isinstance(group, Ref) and not old.measures]
    names = [
        ref for ref in pair if ref.column.lower().endswith("name") and ref.table == pair[0].table
    ]
    if len(names) == 2 and len(rows) > 1:
        raise Unclear("no_such_row")
    picked = []
    for column, group in enumerate(old.groups[: max(count, len(names))]):
        values = tuple(dict.fromkeys(row[column] for row in rows))
        if not values or None in values or (old.within and len(rows) > 1):
            raise Unclear("no_such_row")
        picked.append(In(group, values))
    kept = [each for each in old.conditions if not isinstance(each, Having)]
    old = merge(old.but(conditions=tuple(kept)), Fragment(conditions=tuple(picked)))
    old = old.but(limit=None, offset=0, tests=(), others=False, within=())
    if len(rows) > 1:
        return old
    return old.but(groups=() if old.measures else old.groups, order=(), totals=False)


def ranked_rows(old: Fragment, topic: Topic) -> Fragment:
    """For the rows of its ranking or its test, if it has one."""
    if not (old.limit or old.tests):
        return old
    if not _is_whole(old, topic):
        raise Unclear("rows_not_kept")
    return narrowed_to(old, topic.head)


def _is_whole(old: Fragment, topic: Topic) -> bool:
    return topic.complete or (old.limit is not None and old.limit <= len(topic.head))


def _extreme(old: Fragment, topic: Topic, *, largest: bool) -> Row:
    column = len(old.groups)
    rows = [row for row in topic.head if len(row) > column and row[column] is not None]
    leads = old.order[:1] == (Sort(None, largest),) or (
        largest and not old.order and not any(map(is_bucket, old.groups))
    )
    if len(old.figures) == 1 and not old.figure.show and rows and (leads or _is_whole(old, topic)):
        sizes = [float(row[column]) for row in rows]
        best = max(sizes) if largest else min(sizes)
        if sizes.count(best) == 1:
            return rows[sizes.index(best)]
    raise Unclear("no_such_row")
