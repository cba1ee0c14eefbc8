"""What the headings above a placeholder narrow it to.

A stored value in a heading may be what the section is about, or only a word for its topic: a firm
may have a practice called People. It narrows where that is sure, and else makes a gap.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ttgraph.plans import Binding, Condition, Span, home_of
from ttgraph.reading.building import TO_DATE
from ttgraph.reading.conditions import Conditions, not_on, subject, values_of
from ttgraph.reading.fragment import Fragment, merge
from ttgraph.reading.grammar.clauses import of_kind, step_named
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.linking.tokens import grammar, key_of
from ttgraph.reading.placeholders.clauses import NAMES, Items, conditions_in, lifts, only, time_in
from ttgraph.reading.placeholders.place import PLACEHOLDER, Place
from ttgraph.semantics import word_class

_NUMBERING = re.compile(r"^[(（]?(?:\d{1,2}(?:\.\d+)*|[一二三四五六七八九十]+)[.、)）\s]")
_PLAIN = (
    *("title", "table", "column", "measure", "period", "earlier", "now", "ever", "and", "by"),
    *("each", "versus", "target", "change", "shift", "every", "top", "sum", "total", "actual"),
    *("not", "spread", "share"),
)
"""Kinds that a heading may have beside a value, and still be plainly about that value."""


@dataclass
class Headed:
    said: Fragment = field(default_factory=Fragment)
    unknown: str = ""
    """A heading that may narrow a figure whose own words pick no rows."""
    doubtful: str = ""
    """One that may narrow this figure, or may not."""


def heading_items(heading: str, place: Place, near: Fragment | None = None) -> list[Item]:
    return place.prose(_NUMBERING.sub("", heading.replace(PLACEHOLDER, " ")).strip(), near)


def of_headings(place: Place, near: Fragment) -> Headed:
    """An inner heading overrules an outer one."""
    found = Headed()
    for depth, heading in enumerate(place.around.headings):
        items = heading_items(heading, place, near)
        named = _named(found, depth, items, place, near)
        is_plain = only(items, *NAMES, *_PLAIN)
        timed = [item.but(flags=item.flags - {"bare"}) for item in items]
        when = None if _compares(heading, items) else time_in(timed, place)
        so_far = when and when.period and when.period.phrase in TO_DATE
        if when and not so_far and not depth and not only(items, "period", "earlier"):
            when = None
        if when and when != Fragment(period=Span()) and not (is_plain or near.period):
            found.unknown = heading
        if lifts(items) and not named and only(items, "overall", "all", *_PLAIN):
            bound = tuple(filter(_is_bound, found.said.conditions))
            found.said = Fragment(conditions=bound, period=found.said.period)
        found.said = merge(merge(found.said, Fragment(conditions=named)), when or Fragment())
    return found


def _named(found: Headed, depth: int, items: Items, place: Place, near: Fragment) -> Conditions:
    """The conditions of one heading. A doubt is noted in `found`."""
    items = [
        item.but(kind="title") if _names_its_rows(item, place, near) else item for item in items
    ]
    named, heading = conditions_in(items, place, near), place.around.headings[depth]
    bound, values = tuple(filter(_is_bound, named)), of_kind(items, "value")
    if named == bound:
        return named
    is_a_name = all(_is_a_name(value, place) for value in values)
    is_plain = only(items, *NAMES, *_PLAIN) and not _names_another_column(items, place)
    if not depth and not (is_plain and (is_a_name or not of_kind(items, "poss"))):
        return bound  # A title may hold the firm's name, or say whom the report is for.
    narrows = _would_narrow(named, place, near)
    if others := _other_topics(items):
        # "Tents and accessories" may be two kinds of goods. "Care and network" are two topics.
        is_a_kind = is_a_name or any("plural" in item.flags for item in items)
        if narrows and is_a_kind and of_kind(others, "unknown"):
            found.unknown = heading
        return bound
    is_a_topic = not is_plain or any(_is_a_topic(value, items, place) for value in values)
    if is_a_name or depth > 1 or not is_a_topic or _heads_one_of_several(values, depth, place):
        return named
    found.doubtful = heading if narrows else found.doubtful
    return bound


def _names_its_rows(value: Item, place: Place, near: Fragment) -> bool:
    """Over workshop jobs, "Workshop" is their table, though it is a channel of other sales."""
    schema, said = place.schema, set(place.schema.split(value.text))
    homes = [home_of(schema, measure) for measure in near.measures] if value.kind == "value" else []
    return any(
        said <= set(schema.words(home)) and not schema.joins.is_above(value.tables[0], home)
        for home in homes
    )


def _is_a_name(value: Item, place: Place) -> bool:
    """Whether it is a place or a thing's own name, and no word for a kind."""
    schema, column = place.schema, place.schema.plain(value.ref)
    if column is None:
        return not value.ref.defined
    is_a_place = not word_class("places").isdisjoint(schema.words(*column))
    return is_a_place or (column[1] in schema.label(column[0]) and not _is_a_title(value))


def _is_a_title(value: Item) -> bool:
    return ("title",) in grammar("prose").get(key_of(value.text))


def _names_another_column(items: Items, place: Place) -> bool:
    """ "Personal lines" are some of the lines, and not the segment Personal."""
    context = place.context()
    return any(
        not (context.same(value.ref, noun.ref) or context.is_quantity(noun.ref))
        and "things" not in noun.flags
        for value, noun in pairwise(items)
        if value.kind == "value" and noun.kind == "column"
    )


def _would_narrow(named: Conditions, place: Place, near: Fragment) -> bool:
    """Whether each of the measured rows has one such value, and the placeholder names none."""
    schema, open_ = place.schema, not_on(named, (*near.groups, *map(subject, near.conditions)))
    homes = [home_of(schema, measure) for measure in near.measures]
    return any(
        not homes or any(schema.joins.is_above(table, home) for home in homes)
        for each in open_
        for table in schema.tables_of(subject(each))
    )


def _other_topics(items: Items) -> list[Item]:
    """The cash of "Cash and refunds". In "Japan's revenue and margin", both are Japan's."""
    sides: list[list[Item]] = [[]]
    for item in items:
        is_a_joint = item.kind == "and" or item.text in ("、", "及")
        sides += [[]] * is_a_joint
        sides[-1] += [item] * (not is_a_joint)
    describes = of_kind(sides[0], *NAMES) and not only(sides[0], *NAMES)
    others = [item for side in sides if not of_kind(side, *NAMES) for item in side]
    return [] if describes and only(others, *_PLAIN) else others


def _is_a_topic(value: Item, items: Items, place: Place) -> bool:
    """Whether it also names a part of any business, or this one's tables or figures."""
    if of_kind(items, "column", "table", "measure"):
        return False
    schema, said = place.schema, root(value.text.lower().removesuffix("ship"))
    names = [table.bare_name for table in schema.catalog.tables] + list(schema.definitions.metrics)
    return _is_a_title(value) or any(
        (said,) == tuple(map(root, schema.split(name))) for name in names
    )


def _heads_one_of_several(values: Items, depth: int, place: Place) -> bool:
    """Whether a section next to it is headed by another value of the same kind."""
    beside = place.around.beside[depth : depth + 1]
    others = [item for pair in beside for text in pair for item in heading_items(text, place)]
    return any(other.ref == value.ref for value in values for other in of_kind(others, "value"))


def _compares(heading: str, items: Items) -> bool:
    """Whether its periods are bases, or belong to its own figures, and not to those under it."""
    periods = of_kind(items, "period")
    spans = [item.spans[0] for item in periods]
    since = any(span.bound == "since" and span.phrase.startswith("last") for span in spans)
    moves = of_kind(items, "change", "cmp") and not any(span.phrase in TO_DATE for span in spans)
    is_a_sentence = PLACEHOLDER in heading and (
        of_kind(items, "measure", "earlier") or any(map(step_named, periods))
    )
    return bool(
        len(periods) > 1 or since or (moves and not of_kind(items[:1], "period")) or is_a_sentence
    )


def _is_bound(condition: Condition) -> bool:
    return any(isinstance(value, Binding) for value in values_of(condition))
