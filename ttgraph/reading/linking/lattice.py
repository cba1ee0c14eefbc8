"""Gathers the possible meanings of the words of a request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ttgraph.language import (
    expression,
    has_chinese,
    load,
)
from ttgraph.plans import Metric, Named, Occasion, home_of, unit_size
from ttgraph.reading.linking.deeds import Deeds
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import DEFINED, Lexicon, root
from ttgraph.reading.linking.quantities import numbers_and_periods
from ttgraph.reading.linking.tokens import Token, Voice, grammar, is_a_verb, key_of, plain, tokenise
from ttgraph.reading.linking.values import Stored, Values
from ttgraph.reading.presentation import presentation_spans, read_presentation
from ttgraph.semantics import ColumnName, Meaning, Ref, Schema, expanded, table_of, word_class

UNKNOWN = 20.0
NAMESAKE = 1.2
IN_VOICE = -0.12
"""A word that has a sense of its own in a template or a reply most likely has it there."""
_LOOSE = {
    "soft": 0.9,
    "rel": 0.7,
    "verb": 0.6,
    "trade": 0.3,
    "takings": 0.3,
    "filler": 0.3,
    "piece": 0.2,
    "spend": 0.8,
    "worth": 0.8,
    "target": 0.15,
    "rest": 0.4,
    "title": 0.85,
    "plain": 0.85,
    "cycle": 0.15,
    "times": 0.3,
    "prior": 0.3,
    "reached": 0.5,
    "attainment:verb": 0.7,
    "top:first": 0.2,
    "stage:active": 0.5,
    "lasting": 0.9,
    "starters": 0.3,
    "leavers": 0.3,
    "totals": -0.5,
    "whole_year": -0.45,
    "step": -0.45,
    "widen": -0.45,
    "paying": 0.65,
    "owing": 0.8,
    "broken": 1.2,
    "comparative": 0.1,
    "beyond": -5.0,
}
"""What it costs to read a word as one that adds little, when it might name something."""
_QUOTED = re.compile(r"\"([^\"]+)\"|(?<![a-z0-9])'([^']+)'(?![a-z0-9])")
_PARAMETER = re.compile(r"\{([^{}]+)\}")
_SIGN = re.compile(r"(?<=\b[A-Z])[+-](?!\w)")
_LONGEST_SEARCHED = 5
_RANKING_OR_GROUPING = ("max", "min", "top", "bottom", "sort", "by", "each", "per")
_SMALL = ("filler", "its", "prep", "is", "or", "and", "no", "soft")

Arc = tuple[int, Item]
"""An item, and the token after it."""


@dataclass(frozen=True)
class Said:
    """Words to be read, and what is known about them beforehand."""

    text: str
    voice: Voice = "request"
    near: tuple[str, ...] = ()
    """Tables that are being talked about."""
    meanings: tuple[Meaning, ...] = ()
    """What a person or a model has said that some of the words mean."""
    searches: bool = True
    """Whether unknown words are looked for in the unread parts of large tables."""


class Lattice:
    """For each token, every meaning of the words that begin at it."""

    def __init__(
        self,
        schema: Schema,
        lexicon: Lexicon,
        deeds: Deeds,
        values: Values,
        said: Said,
        occasion: Occasion,
    ) -> None:
        text, self._voice = said.text, said.voice
        self._schema = schema
        self._lexicon = lexicon
        self._deeds = deeds
        self._stored = values
        self._text = text
        self._tokens = tokenise(text)
        self._starts = {token.start: at for at, token in enumerate(self._tokens)}
        self._ends = {token.end: at + 1 for at, token in enumerate(self._tokens)}
        self.arcs: list[list[Arc]] = [[] for _ in self._tokens]
        for at in range(len(self._tokens)):
            for end, item in self._words(at):
                self._put(at, end, item)
        self._overlapping()
        self._stored_too()
        for start, end, item in numbers_and_periods(text, occasion):
            self._between(start, end, item)
        self._asides()
        self._quotes()
        self._settled(said)

    def _put(self, at: int, end: int, item: Item) -> None:
        first, last = self._tokens[at], self._tokens[end - 1]
        item = item.but(start=first.start, end=last.end, text=self._text[first.start : last.end])
        plural = any(token.word != token.key for token in self._tokens[at:end])
        self.arcs[at].append((end, item.flagged("plural") if plural else item))

    def _between(self, start: int, end: int, item: Item) -> None:
        if start in self._starts and end in self._ends:
            self._put(self._starts[start], self._ends[end], item)

    def _words(self, at: int) -> Iterator[Arc]:
        tokens, token = self._tokens, self._tokens[at]
        yield at + 1, Item("unknown", cost=UNKNOWN)
        tags = grammar(self._voice).at(tokens, at)
        if self._is_name(at):
            tags = [(end, tag) for end, tag in tags if end > at + 1 or tag[0] not in _SMALL]
        tags = [(end, tag) for end, tag in tags if not self._hides_a_name(at, end, tag[0])]
        yield from self._opposites(at)
        after_noun = at > 0 and not grammar().get((tokens[at - 1].key,))
        for end, (tag, *args) in tags:
            if tag == "count" and after_noun and token.word == "numbers":
                continue
            if tag in ("with", "rel", "verb") and token.word.endswith("ings"):
                continue
            if tag in ("sort", "ask", "list", "kind", "spread") and any(
                t.word != t.key for t in tokens[at:end] if t.key in ("order", token.key)
            ):
                continue
            if tag in ("whole_year", "reached") and not self._is_near_a_target(at, end):
                continue
            if tag == "filler" and self._ends_in_how_many(end):
                continue
            if tag == "why" and at and tokens[at - 1].word in ("按", "各", "分", "by"):
                continue
            if tag == "totals" and self._lexicon_follows(end):
                continue
            own = (tag, *args) not in grammar().get(tuple(t.key for t in tokens[at:end]))
            cost = _LOOSE.get(":".join((tag, *args)), _LOOSE.get(tag, IN_VOICE * own))
            judges = any(each == (end, ("merit",)) for each in tags)
            if tag != "merit":
                yield end, Item(tag, args=tuple(args), cost=cost).flagged(*["merit"] * judges)
        if not tags and is_a_verb(token.word):
            yield at + 1, Item("verb", cost=_LOOSE["verb"])
        if self._voice != "prose":
            yield from self._deeds.at(tokens, at)
        yield from self._units(at)
        yield from self._lexicon.at(tokens, at)
        yield from self._values(at, self._stored.phrases.at(tokens, at))
        # Prose names a value only as it is stored: its "recruits" are not the Recruiting team.
        is_a_rate = at + 1 < len(tokens) and tokens[at + 1].word == "rate"
        if self._voice != "prose" and (not tags or is_a_rate):
            stems = self._stored.stems.get(root(token.word), [])
            if token.word.endswith("ing"):  # Housing is no house.
                stems = [s for s in stems if s.value.lower().endswith(("ed", "ing"))]
            loose = [(at + 1, Stored(s.ref, s.value, s.category, 0.6)) for s in stems]
            yield from self._values(
                at, [(e, s) for e, s in loose if key_of(s.value) != (token.key,)]
            )
        for end in range(at + 1, len(tokens) + 1):
            if not self._is_literal(tokens[end - 1]) or not at:
                break
            yield (
                end,
                Item(
                    "text",
                    cost=UNKNOWN / 4,
                    values=(self._text[token.start : tokens[end - 1].end],),
                ),
            )

    def _hides_a_name(self, at: int, end: int, tag: str) -> bool:
        """The "ins" of "check-ins" is no "in", and "in History" may name a department."""
        last = self._tokens[end - 1]
        if tag == "prep" and last.word != last.key:
            return True
        written = self._text[last.start : last.end]
        stored = self._stored.phrases.get((last.key,)) if end > at + 1 and written.istitle() else []
        return any(each.value == written for each in stored) and not self._text.istitle()

    def _ends_in_how_many(self, end: int) -> bool:
        """是多少 adds nothing at the end of a question, but before 个 it asks for a count."""
        following = grammar().at(self._tokens, end) if end < len(self._tokens) else []
        return self._tokens[end - 1].word == "少" and any(tag == ("piece",) for _, tag in following)

    def _overlapping(self) -> None:
        """Chinese says a word once where two names share it: 储蓄存款 and 存款余额."""
        values = [
            (at, end)
            for at, arcs in enumerate(self.arcs)
            for end, item in arcs
            if item.kind == "value" and self._tokens[at].chinese
        ]
        for start, middle in values:
            for end, item in (arc for arcs in self.arcs[start + 1 : middle - 1] for arc in arcs):
                if item.measure and end > middle:
                    self._put(middle, end, item.but(cost=item.cost + 0.1))

    def _stored_too(self) -> None:
        """Where Shop is a channel, "shop sales" are not simply the sales."""
        for arcs in self.arcs:
            ends = {end for end, item in arcs if item.kind == "value" and item.cost < 0.8}
            for at, (end, item) in enumerate(arcs):
                if end in ends and item.kind in ("soft", "rel", "verb"):
                    arcs[at] = end, item.flagged("stored")

    def _lexicon_follows(self, end: int) -> bool:
        """Whether a name goes on from a singular, as in "with total revenue"."""
        tokens, is_singular = self._tokens, self._tokens[end - 1].word == "total"
        return is_singular and end < len(tokens) and any(self._lexicon.at(tokens, end))

    def _is_near_a_target(self, start: int, end: int) -> bool:
        tokens = self._tokens
        reach = 4 if tokens[start].chinese else 2
        places = range(max(start - 2, 0), min(end + reach, len(tokens)))
        return any(tag[0] == "target" for at in places for _, tag in grammar().at(tokens, at))

    def _is_name(self, at: int) -> bool:
        """Whether a small word is a name here, as in "US sales", "the it team" and "grade A"."""
        token = self._tokens[at]
        written = self._text[token.start : token.end]
        if written.isupper() and (not self._text.isupper() or len(self._tokens) == 1):
            return len(written) > 1 or (
                at > 0 and written != "I" and self._tokens[at - 1].word.isalpha()
            )
        before = self._tokens[at - 1].word if at else "the"
        return token.word == "us" and before in ("in", "the", "of", "non", "and", "or", "outside")

    def _opposites(self, at: int) -> Iterator[Arc]:
        """A column under a negating prefix: "unshipped", "inactive"."""
        token = self._tokens[at]
        if len(token.word) > 5 and token.word.startswith(("un", "in")):
            rest = Token(token.word[2:], token.key[2:], token.start, token.end)
            for _, item in self._lexicon.at([rest], 0):
                if item.kind == "column":
                    yield at + 1, item.but(kind="opposite", cost=item.cost + 1)

    def _is_literal(self, token: Token) -> bool:
        return self._text[token.start].isupper()

    def _units(self, at: int) -> Iterator[Arc]:
        tokens = self._tokens
        words = [(at + 1, expanded(tokens[at].word)[0])]
        for end in range(at + 1, min(at + 2, len(tokens)) + 1) if tokens[at].chinese else ():
            meanings = table_of("glossary").get("".join(token.word for token in tokens[at:end]))
            words += [(end, meanings[0])] if meanings else []
        return (
            (end, Item("unit", args=(word,), cost=0.05)) for end, word in words if unit_size(word)
        )

    def _values(
        self, at: int, found: list[tuple[int, Stored]], *, quoted: bool = False
    ) -> Iterator[Arc]:
        by_place: dict[tuple[int, Ref], list[Stored]] = {}
        for end, stored in found:
            by_place.setdefault((end, stored.ref), []).append(stored)
        for (end, ref), matches in by_place.items():
            written = self._text[self._tokens[at].start : self._tokens[end - 1].end]
            if _SIGN.match(self._text, self._tokens[end - 1].end):  # C- is not C.
                written, end = written + self._tokens[end].word, end + 1
                if not (matches := [s for s in matches if str(s.value).strip() == written]):
                    continue
            same = [s for s in matches if s.cost or plain(str(s.value)).strip() == plain(written)]
            matches = same or matches
            doubt = 0.0 if quoted else self._doubt(at, end, matches[0], written)
            if doubt is not None:
                values = tuple(dict.fromkeys(stored.value for stored in matches))
                doubt += NAMESAKE * any(
                    self._is_named_after(ref, o) for e, o in by_place if e == end
                )
                yield end, self._value(ref, values, min(s.cost for s in matches) + doubt)

    def _is_named_after(self, ref: Ref, other: Ref) -> bool:
        """Whether the row's parent has that name too, as an album may have its band's."""
        schema = self._schema
        if not (ref.column and other.column) or ref.table == other.table:
            return False
        names = other.column in schema.label(other.table)
        return names and schema.joins.is_above(other.table, ref.table)

    def _value(self, ref: Ref, values: tuple[object, ...], cost: float) -> Item:
        schema = self._schema
        column = (ref.table, ref.column)
        for name in schema.definitions.dimensions:
            if column in holders(schema, name):
                return Item(
                    "value",
                    ref=Ref(defined=name),
                    values=values,
                    tables=schema.definitions.dimensions[name].tables[:1],
                    cost=cost - 0.3,
                )
        named = ref.column in schema.label(ref.table) if ref.column else True
        edge = schema.joins.key(*column)
        cost += 0.1 if named else 0.25
        item = Item("value", ref=ref, values=values, tables=schema.tables_of(ref), cost=cost)
        return item.but(via=(edge.name,)) if edge else item

    def _doubt(self, at: int, end: int, stored: Stored, written: str) -> float | None:
        """The cost of taking unquoted words for a value, or None if they are too ordinary."""
        tokens = self._tokens[at:end]
        if stored.defined:
            return DEFINED
        if (
            self._voice != "request"
            and len(tokens) == len(self._tokens)
            and written == stored.value
        ):
            return 0.0
        if not any(token.word[0].isalpha() for token in tokens):
            return 0.5 if len(tokens) > 1 or stored.category or len(written) > 3 else None
        capital = written != written.lower() and (at > 0 or written[1:] != written[1:].lower())
        if (
            not capital
            and tokens[-1].key in word_class("things") | word_class("anyones")
            and written != stored.value
        ):
            return None if len(tokens) == 1 or tokens[0].word == "the" else 0.3
        if not capital and tokens[0].word == "the" and plain(written) != plain(str(stored.value)):
            return None
        ordinary = all(grammar().get((token.key,)) for token in tokens if token.word.isalpha())
        ordinary = ordinary or bool(grammar().get(tuple(token.key for token in tokens)))
        if self._is_name(at) and len(tokens) == 1:
            return 0.0
        if ordinary and not capital and at and self._tokens[at - 1].word == "the":
            # "The group" is the firm, though "the group bookings" are one segment's.
            is_last = end == len(self._tokens) or grammar().get((self._tokens[end].key,))
            if is_last and written != stored.value:
                return None
        if ordinary or len(written) < 3 - has_chinese(written) * 2:
            # "Direct bookings" opens with a value, though its capital shows nothing there.
            describes = not all(grammar().get((t.key,)) for t in self._tokens[end : end + 1])
            if capital or (describes and stored.category and written == stored.value):
                return 0.0
            return 0.5 if stored.category and len(written) > 2 - has_chinese(written) else None
        if capital or stored.category or has_chinese(written) or written == stored.value:
            return 0.0
        return 0.6 if len(tokens) > 1 else None

    def _asides(self) -> None:
        tags = {item.kind for arcs in self.arcs for _, item in arcs}
        for name in load("planner_asides"):
            if name == "figures" and ("totals" in tags or tags.isdisjoint(_RANKING_OR_GROUPING)):
                continue
            for found in expression(name, "planner_asides").finditer(plain(self._text)):
                start = found.end() - len(found[0].lstrip())
                self._between(start, found.end(), Item("remark", args=(name,)))

    def _quotes(self) -> None:
        """What is in quotes is a value or a piece of text, and never grammar."""
        for found in _QUOTED.finditer(plain(self._text)):
            at, end = self._starts.get(found.start()), self._ends.get(found.end())
            if at is None or end is None or end - at < 3:
                continue
            inner = self._text[found.start() + 1 : found.end() - 1].strip()
            stored = [(end - 1, each) for each in self._stored.phrases.get(key_of(inner))]
            items = [item for _, item in self._values(at + 1, stored, quoted=True)]
            others = [
                i
                for e, i in self.arcs[at + 1]
                if e == end - 1 and i.kind in ("number", "period", "cond")
            ]
            self.arcs[at] = []
            for item in (*items, *others, Item("text", values=(inner,), cost=1.5)):
                self._put(at, end, item.flagged("quoted"))

    def _settled(self, said: Said) -> None:
        """Words whose meaning is not open: a parameter, a kind of chart, and what was taught."""
        lowered = plain(self._text)
        for found in _PARAMETER.finditer(self._text) if self._voice != "request" else ():
            self._only(*found.span(), Item("param", args=(found[1],)))
        for start, end in presentation_spans(self._text) if self._voice != "prose" else ():
            self._only(start, end, Item("drawn", cost=0.15), alone=False)
        if (across := read_presentation(self._text).across) and self._voice != "prose":
            # The group that becomes the columns is a group like any other.
            for arcs in self.arcs:
                arcs[:] = [(e, i.flagged("across") if i.text == across else i) for e, i in arcs]
        for meaning in said.meanings:
            at = lowered.find(plain(meaning.word)) if meaning.word else -1
            if at >= 0:
                self._only(at, at + len(meaning.word), self._meant(meaning))

    def _only(self, start: int, end: int, item: Item, *, alone: bool = True) -> None:
        inside = [at for at, token in enumerate(self._tokens) if start <= token.start < end]
        if inside and alone:
            self.arcs[inside[0]] = []
        if inside:
            self._put(inside[0], inside[-1] + 1, item)

    def _meant(self, meaning: Meaning) -> Item:
        schema, name = self._schema, meaning.name
        if meaning.kind == "metric":
            return Item("measure", measure=Metric(name), tables=(home_of(schema, Metric(name)),))
        if meaning.kind == "filter":
            return Item("cond", filter=Named(name), tables=schema.formula(name, "filters").tables)
        table, _, column = (name, "", "") if meaning.kind == "table" else name.rpartition(".")
        is_defined = meaning.kind != "table" and name in schema.definitions.dimensions
        ref = Ref(defined=name) if is_defined else Ref(table=table, column=column)
        kind = meaning.kind if meaning.kind in ("table", "value") else "column"
        values = (meaning.value,) if kind == "value" else ()
        return Item(kind, ref=ref, values=values, tables=schema.tables_of(ref))

    def search(self, unmatched: list[Item]) -> bool:
        """Look in the unread parts of large tables for values around the unknown words."""
        spans: dict[str, tuple[int, int]] = {}
        for item in unmatched[:_LONGEST_SEARCHED]:
            middle, reach = self._starts[item.start], _LONGEST_SEARCHED
            for at in range(max(0, middle - reach + 1), middle + 1):
                for end in range(middle + 1, min(len(self._tokens), at + reach) + 1):
                    written = self._text[self._tokens[at].start : self._tokens[end - 1].end]
                    spans[written.lower()] = at, end
        found = self._schema.samples.search(self._stored.partial, list(spans))
        for table, column, value in found:
            if str(value).lower() in spans:
                at, end = spans[str(value).lower()]
                self._put(at, end, self._value(Ref(table=table, column=column), (value,), 0.0))
        return bool(found)


def holders(schema: Schema, dimension: str) -> list[ColumnName | None]:
    """The columns that a dimension is: one, or one in each table that shares it."""
    others = schema.definitions.dimensions[dimension].also
    return [schema.plain(Ref(defined=dimension)), *(c for o in others for c in o.columns[:1])]
