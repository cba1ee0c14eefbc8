"""What words name in the data and the definitions, whether or not they make a plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ttgraph.language import folded, has_chinese, words
from ttgraph.plans import Metric, Named, Occasion, Span
from ttgraph.reading.linking.items import UNPLACED, Item
from ttgraph.semantics import Schema, spoken


@dataclass(frozen=True)
class LinkedValue:
    words: str
    """As the request has it."""
    table: str
    column: str
    value: bool | int | float | str
    """As it is stored."""


@dataclass(frozen=True)
class Links:
    """What the words name in the data and the definitions, by the likeliest linking."""

    tables: tuple[str, ...] = ()
    """Those named, and those that the columns, values and definitions belong to."""
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of table and column."""
    values: tuple[LinkedValue, ...] = ()
    metrics: tuple[str, ...] = ()
    dimensions: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    periods: tuple[Span, ...] = ()
    numbers: tuple[float, ...] = ()
    params: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()
    asks_why: bool = False


def links(schema: Schema, items: Sequence[Item], text: str, occasion: Occasion) -> Links:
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
        metrics=tuple(item.measure.name for item in items if isinstance(item.measure, Metric)),
        dimensions=tuple(
            item.ref.defined for item in items if item.kind == "column" and item.ref.defined
        ),
        filters=tuple(item.filter.name for item in items if isinstance(item.filter, Named)),
        periods=tuple(item.spans[0] for item in items if item.spans),
        numbers=tuple(item.values[0] for item in items if item.kind == "number"),
        params=tuple(name for name in occasion.params if _points_at(name, text)),
        unplaced=words_of(text, [item for item in items if item.kind in UNPLACED]),
        asks_why=any(item.kind == "why" for item in items),
    )


def words_of(text: str, items: Sequence[Item]) -> tuple[str, ...]:
    """The items' words in lower case. Chinese, which is linked by the character, in whole words."""
    spans: list[list[int]] = []
    for item in items:
        start, end = _whole_word(text, item)
        if spans and spans[-1][1] >= start and has_chinese(item.text):
            spans[-1][1] = max(end, spans[-1][1])
        else:
            spans.append([start, end])
    return tuple(word for start, end in spans for word in text[start:end].lower().split())


def _whole_word(text: str, item: Item) -> tuple[int, int]:
    at, lowered = 0, folded(text)
    for word in words(text) if has_chinese(item.text) else ():
        at = max(lowered.find(word, at), at)
        if at <= item.start < at + len(word):
            return at, max(item.end, at + len(word))
        at += len(word)
    return item.start, item.end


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
