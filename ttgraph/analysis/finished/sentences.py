"""A passage as sentences, each with its figures and with what its other words may mean."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, takewhile
from typing import TypeVar

from ttgraph.analysis.finished.amounts import find_amounts
from ttgraph.analysis.finished.claims import Pick
from ttgraph.analysis.finished.spots import Amount, Day, Name, Spot, Turn
from ttgraph.analysis.finished.turns import find_turns
from ttgraph.analysis.finished.weights import MARGIN
from ttgraph.analysis.finished.words import ends_with, found_in, is_only, starts_with
from ttgraph.documents import OBJECT, Passage, sentence_ends
from ttgraph.language import WEEKDAY_NAMES, Formatter, find_periods, has_chinese
from ttgraph.plans import Cycle, In, Occasion
from ttgraph.reading import LONGEST_REQUEST, Item, Planner, tags_in
from ttgraph.semantics import Ref

Word = Item | Spot
_W = TypeVar("_W", bound=Word)

NOUNS = ("measure", "table", "column")
SUPERLATIVES = ("max", "min", "top", "bottom")
_CLOSE_READINGS = 1.5
_BREAK = re.compile(r"[,;，；、(（)）—\t\n]|\s[-–]\s|[:：](?=.*[^\W\d].*\d)")
_BREAKING_WORDS = ("and", "turn", "within")
_TIMES = ("earlier", "shift", "now", "ever", "closing", "opening")
_LONGEST_LABEL = 20
_RULE_REACH = 30
"""A word such as "target" is about a number within so many characters after it."""
_YEARS_APART = 3
"""A lone number further than this from the report's year is no year of the report."""


@dataclass(eq=False)
class Sentence:
    passage: Passage
    start: int
    end: int
    words: list[Word] = field(default_factory=list)
    """In order. Their offsets are in the passage."""
    others: list[tuple[float, Item]] = field(default_factory=list)
    """Other things that its nouns may name, each with its cost."""
    breaks: list[int] = field(default_factory=list)
    """Where its clauses part."""
    figures: list[Amount] = field(default_factory=list)
    """The numbers among its words that may be data."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    def clause(self, word: Word) -> int:
        return bisect_right(self.breaks, word.start)


def only(kind: type[_W], words: Sequence[Word]) -> list[_W]:
    return [word for word in words if isinstance(word, kind)]


def tagged(words: Sequence[Word], *kinds: str) -> list[Item]:
    return [word for word in words if isinstance(word, Item) and word.kind in kinds]


def is_a(word: Word | None, *kinds: str) -> bool:
    return isinstance(word, Item) and word.kind in kinds


def superlatives(words: Sequence[Word]) -> list[Item]:
    return [item for item in tagged(words, *SUPERLATIVES) if item.arg() != "date"]


def _overlap(one: Word, other: Word) -> bool:
    ends = [
        each.whole if isinstance(each, Amount) else (each.start, each.end) for each in (one, other)
    ]
    return ends[0][0] < ends[1][1] and ends[1][0] < ends[0][1]


class Reader:
    """Reads the passages of a report for one period."""

    def __init__(self, planner: Planner, occasion: Occasion, formatter: Formatter) -> None:
        assert occasion.period
        self.planner, self.occasion, self.period = planner, occasion, occasion.period
        self.formatter = formatter
        self._weekdays = {str(formatter.named(day, "weekday")): day for day in WEEKDAY_NAMES}

    def sentences(self, passage: Passage, *, holds_data: bool = False) -> list[Sentence]:
        """`holds_data` is for a cell that is no label, in which 2024 is a number."""
        amounts = find_amounts(passage, self.formatter.symbols)
        days = [day for day in self._days(passage) if self._is_date(day, amounts, holds_data)]
        amounts = [a for a in amounts if not any(_overlap(a, day) for day in days)]
        spots: list[Spot] = [*amounts, *days, *find_turns(passage, amounts)]
        ends = [end for end in sentence_ends(passage.text) if not _is_wrapping(passage.text, end)]
        found = []
        for start, end in pairwise(dict.fromkeys([0, *ends, len(passage.text)])):
            sentence = Sentence(passage, start, end)
            self._fill(sentence, [spot for spot in spots if start <= spot.start < end])
            found.append(sentence)
        return found

    def _days(self, passage: Passage) -> Iterator[Day]:
        occasion = self.occasion
        start = occasion.fiscal_year_start
        for found in find_periods(passage.text, occasion.as_of, start, within=self.period):
            yield Day(passage, found.start, found.end, mention=found)

    def _is_date(self, day: Day, amounts: list[Amount], holds_data: bool) -> bool:
        inside = [amount for amount in amounts if _overlap(amount, day)]
        if any(a.unit or a.power or a.sign > 0 for a in inside):
            return False
        if not (len(inside) == 1 and inside[0].written == day.text):
            return True
        is_near = abs(day.mention.period.start.year - self.period.start.year) <= _YEARS_APART
        if not day.mention.bare or (is_near and not holds_data):
            return not holds_data
        inside[0].may_be_fixed = not holds_data
        return False

    def _fill(self, sentence: Sentence, spots: list[Spot]) -> None:
        items = list(self._linked(sentence))
        names = [self._name(item, sentence) for item in items if _is_a_name(item, spots)]
        names += self._weekday_names(sentence)
        timed = tagged(items, *_TIMES)
        spots = [
            spot
            for spot in spots
            if not any(_overlap(spot, name) for name in names)
            and not (isinstance(spot, Day) and any(_covers(item, spot) for item in timed))
            and not (
                isinstance(spot, Turn)
                and any(_covers(n, spot) for n in tagged(items, *NOUNS, *SUPERLATIVES))
            )
        ]
        hiding = [spot for spot in (*spots, *names) if not isinstance(spot, Turn)]
        hiding += [turn for turn in only(Turn, spots) if not turn.is_neutral]
        items = [
            item
            for item in items
            if item.kind != "value" and not any(_overlap(item, spot) for spot in hiding)
        ]
        words: list[Word] = [*items, *spots, *names]
        words.sort(key=lambda word: word.start)
        sentence.words = [word for at, word in enumerate(words) if _is_meant(word, words[at + 1 :])]
        for before, word in pairwise(word for word in words if not is_a(word, "the", "prep")):
            if isinstance(word, Name) and is_a(before, "not"):
                word.is_denied = True
        _tell_data_from_rules(sentence)
        sentence.figures = [a for a in only(Amount, sentence.words) if a.status != "fixed"]
        _find_unknown_turns(sentence)
        self._date_winners(sentence)
        marks = (sentence.start + found.start() for found in _BREAK.finditer(sentence.text))
        marks = (at for at in marks if not any(s.start <= at < s.end for s in hiding))
        breaking = (item.start for item in tagged(items, *_BREAKING_WORDS))
        sentence.breaks = sorted({*marks, *breaking})
        if found_in(sentence.text, "future"):
            for amount in sentence.figures:
                amount.is_loose = True

    def _linked(self, sentence: Sentence) -> Iterator[Item]:
        """The likeliest meanings. Close ones go to the sentence's `others`."""
        text = sentence.text.replace(OBJECT, " ").replace("\n", " ")
        # Chinese has no capitals to tell a name by, and each search reads whole tables.
        is_ranked = not tags_in(text).isdisjoint(SUPERLATIVES) or bool(found_in(text, "first"))
        searches = not has_chinese(text) or len(text) <= _LONGEST_LABEL or is_ranked
        for at in range(0, len(text) * any(map(str.isalpha, text)), LONGEST_REQUEST):
            piece, offset = text[at : at + LONGEST_REQUEST], sentence.start + at
            linkings = self.planner.linked_prose(piece, self.occasion, searches=searches)
            least, seen = linkings[0].cost + linkings[0].spread, set[Item]()
            for linking in linkings:
                cost = max(linking.cost + linking.spread - least, 0)
                for item in (i for i in linking.items if i not in seen and cost <= _CLOSE_READINGS):
                    seen.add(item)
                    moved = item.but(start=item.start + offset, end=item.end + offset)
                    if linking is linkings[0]:
                        yield moved
                    elif item.kind in (*NOUNS, "value"):
                        sentence.others.append((cost, moved))

    def _name(self, item: Item, sentence: Sentence) -> Name:
        alike = [
            # A defined dimension wins over a column that has the same values.
            (cost + MARGIN * bool(item.ref.defined and not other.ref.defined), other)
            for cost, other in sentence.others
            if other.kind == "value" and (other.start, other.end) == (item.start, item.end)
        ]
        picks = [
            (
                cost,
                Pick(each.ref, each.values[0])
                if len(each.values) == 1
                else Pick(condition=In(each.ref, each.values)),
            )
            for cost, each in [(0.0, item), *alike]
        ]
        return Name(sentence.passage, item.start, item.end, "fixed", picks=picks)

    def _weekday_names(self, sentence: Sentence) -> Iterator[Name]:
        for found in re.finditer("|".join(self._weekdays), sentence.text):
            start, end = (sentence.start + at for at in found.span())
            pick = Pick(Cycle("weekday"), self._weekdays[found[0]])
            yield Name(sentence.passage, start, end, "fixed", picks=[(0.0, pick)])

    def _date_winners(self, sentence: Sentence) -> None:
        """In "the busiest day was 14 June", the date is a name in a ranking."""
        grains = {item.arg() for item in tagged(sentence.words, "grain")}
        for at, day in enumerate(sentence.words if superlatives(sentence.words) else ()):
            if not isinstance(day, Day) or not day.is_named:
                continue
            if (own := day.mention.period) != self.period and own.grain in grains:
                pick = Pick(Ref.model_validate({"grain": own.grain}), own.start)
                sentence.words[at] = Name(day.passage, day.start, day.end, picks=[(0.0, pick)])


def _find_unknown_turns(sentence: Sentence) -> None:
    """An unknown word in the place of "rose" or "higher" may be as wrong next month."""
    words = sentence.words
    for amount in (each for each in sentence.figures if not each.turn and not each.sign):
        at = words.index(amount)
        before, after = words[:at], words[at + 1 :]
        link = before[-1].text.lower() if before else ""
        is_from = any(ends_with(word.text, "bases") for word in after[:3])
        run: list[Word] = []
        if is_a(before[-1] if before else None, "by") or (is_only(link, "towards") and is_from):
            run = [word for word in before[-2:-1] if is_a(word, "unknown") and link.isascii()]
        elif tagged(after[:1], "unknown") and tagged(after[1:2], "versus"):
            run = after[:1]
        elif not link.isascii():
            run = list(takewhile(lambda word: is_a(word, "unknown"), reversed(before)))[::-1]
            cue = before[: -len(run)][-2:] if run else []
            run *= bool(tagged(cue[-1:], "shift") or (tagged(cue[:1], "versus") and len(cue) == 2))
        if run and any(map(str.isalpha, run[0].text)):
            turn = Turn(sentence.passage, run[0].start, run[-1].end, sign=0, opposite="")
            words[words.index(run[0]) : words.index(run[-1]) + 1] = [turn]
            amount.turn = None if is_only(link, "towards") and link else turn


def _tell_data_from_rules(sentence: Sentence) -> None:
    """What looks like a label or a rule by itself may be data among the words of the data."""
    words = sentence.words
    amounts = only(Amount, words)
    nouns = [word for word in words if isinstance(word, Name) or is_a(word, *NOUNS)]
    rules = [sentence.start + start for start, _ in found_in(sentence.text, "standing")]
    rules = [at for at in rules if not any(noun.start <= at < noun.end for noun in nouns)]
    for amount in amounts:
        at = words.index(amount)
        before, after = words[:at][-1:], words[at + 1 : at + 2]
        # In "Phone 45" and 热线45件 the number counts, though the word before it may label one.
        if amount.is_labelled and (only(Name, before) or tagged(after, "piece")):
            amount.status = "unplaced"
        if amount.is_round and not (amount.sign or amount.turn or amount.status == "fixed"):
            _tell_a_rule(amount, sentence, rules, is_counted=bool(tagged(after, *NOUNS)))


def _tell_a_rule(amount: Amount, sentence: Sentence, rules: list[int], *, is_counted: bool) -> None:
    """`rules` are the offsets of words such as "target"."""
    words, text, (start, end) = sentence.words, sentence.passage.text, amount.whole
    others = [other for other in only(Amount, words) if other is not amount]
    floor = max([start - _RULE_REACH, *(other.end for other in others if other.end <= start)])
    if any(floor <= at < start or end <= at <= end + 1 for at in rules):
        amount.may_be_fixed = True
    elif amount.may_be_fixed and (is_counted or tagged(words, "measure")) and not (others or rules):
        # In "revenue was over $80,000" the limit is the news.
        amount.may_be_fixed = False
    elif starts_with(text[end:], "durations") and not tagged(words, *NOUNS, "avg", "median"):
        amount.may_be_fixed = True


def _is_wrapping(text: str, end: int) -> bool:
    return (
        text[end - 1] == "\n" and text[end : end + 1].isdigit() and text[: end - 1][-1:].isalpha()
    )


def _covers(item: Item, spot: Spot) -> bool:
    return item.start <= spot.start and spot.end <= item.end


def _is_a_name(item: Item, spots: list[Spot]) -> bool:
    """A stored value that is no more than a number or a date is taken for that."""
    if item.kind != "value" or not any(map(str.isalpha, item.text)):
        return False
    ranges = (s.whole if isinstance(s, Amount) else (s.start, s.end) for s in spots)
    return not any(start <= item.start and item.end <= end for start, end in ranges)


def _is_meant(word: Word, following: list[Word]) -> bool:
    """A number in words is a figure only if it counts something of the data."""
    if isinstance(word, Amount) and word.is_spelt:
        near = [each for each in following[:3] if each.start <= word.end + len(word.text) + 12]
        return word.number == word.number.to_integral_value() and bool(tagged(near, *NOUNS))
    return True


def chart_value(passage: Passage) -> list[Sentence]:
    """A number of a chart, which is kept with all the digits of a float."""
    try:
        number = Decimal(f"{float(passage.text):.10g}")
    except ValueError:
        return []
    if not number.is_finite():
        return []
    end = len(passage.text)
    amount = Amount(passage, 0, end, number=abs(number), whole=(0, end), sign=-(number < 0))
    return [Sentence(passage, 0, end, [amount], figures=[amount])]
