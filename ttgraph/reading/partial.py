"""Reads words that need not be a whole request."""

import re
from typing import Any

from ttgraph.errors import InputError
from ttgraph.language import language_of
from ttgraph.plans import Occasion
from ttgraph.reading.assembly import assembled, parsed, stray
from ttgraph.reading.choice import FAR, is_chinese, words_of
from ttgraph.reading.context import Context
from ttgraph.reading.draft import Draft
from ttgraph.reading.findings import Fragment, LinkedValue, Links
from ttgraph.reading.items import Item
from ttgraph.reading.linker import Linking
from ttgraph.semantics import Refusal, Schema, spoken


def fragment(schema: Schema, linkings: list[Linking], text: str, occasion: Occasion) -> Fragment:
    least = min(linking.cost for linking in linkings)
    found: list[tuple[float, int, Fragment]] = []
    for linking in linkings:
        if linking.cost <= least + FAR:
            context = Context(
                schema, occasion, is_chinese(linking) or language_of(text) == "zh", partial=True
            )
            part = _fragment(context, linking, text)
            lost = 10 * bool(part.problem) + len(part.unplaced)
            found.append((linking.cost + linking.spread + context.cost + lost, len(found), part))
    return min(found)[2]


def _fragment(context: Context, linking: Linking, text: str) -> Fragment:
    items = list(linking.items)
    try:
        items = parsed(context, items)
        bare = [item for item in items if item.kind in ("count", "many", "sum", "avg")]
        draft = Draft(context, items, None)
        left = [item for item in stray(draft) if item not in bare]
        plan = assembled(draft)
    except (Refusal, InputError) as refusal:
        return Fragment(
            unplaced=words_of(text, [i for i in items if i.kind == "unknown"]), problem=str(refusal)
        )
    aggregate: Any = (
        bare[0].kind.replace("many", "count")
        if bare and not plan.comparison and not plan.share
        else None
    )
    nouns = tuple(item.ref for item in draft.listed if item.ref in plan.groups)
    return Fragment(
        plan,
        nouns,
        None if plan.measures and aggregate == "sum" else aggregate,
        draft.kind,
        words_of(text, left),
    )


def links(schema: Schema, linking: Linking, text: str, occasion: Occasion) -> Links:
    items = linking.items
    columns = [column for item in items if (column := schema.plain(item.ref))]
    values = [
        LinkedValue(item.text, *column, value)
        for item in items
        if item.kind == "value"
        for column, value in _stored(schema, item)
    ]
    return Links(
        tables=tuple(dict.fromkeys(table for item in items for table in item.tables)),
        columns=tuple(dict.fromkeys(columns)),
        values=tuple(values),
        metrics=tuple(item.measure.of.defined for item in items if item.measure),
        dimensions=tuple(
            item.ref.defined for item in items if item.kind == "column" and item.ref.defined
        ),
        filters=tuple(item.filter.on.defined for item in items if item.filter),
        periods=tuple(item.spans[0] for item in items if item.spans),
        numbers=tuple(item.values[0] for item in items if item.kind == "number"),
        params=tuple(name for name in occasion.params if _points_at(name, text)),
        unplaced=words_of(text, [item for item in items if item.kind in ("unknown", "text")]),
    )


def _stored(schema: Schema, item: Item) -> list[tuple[tuple[str, str], Any]]:
    if column := schema.plain(item.ref):
        return [(column, value) for value in item.values]
    if item.ref.defined:
        return []
    parts = zip(schema.label(item.ref.table), item.values[0].rsplit(" ", 1), strict=False)
    return [((item.ref.table, name), part) for name, part in parts]


def _points_at(param: str, text: str) -> bool:
    return bool(
        re.search(rf"(\b(the|this) |[该本此]){re.escape(spoken(param))}(?![a-z])", text.lower())
    )
