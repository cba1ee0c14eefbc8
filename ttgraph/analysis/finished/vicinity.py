"""The words around one spot, by how near they stand."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from ttgraph.analysis.finished.claims import Claim
from ttgraph.analysis.finished.report import Report
from ttgraph.analysis.finished.sentences import NOUNS, Sentence, Word, is_a, only, tagged
from ttgraph.analysis.finished.spots import Amount, Name, Spot
from ttgraph.analysis.finished.words import found_in, is_only
from ttgraph.documents import Passage
from ttgraph.reading import Item

_BETWEEN = [
    *("unknown", "soft", "filler", "the", "of", "stage", "distinct", "piece", "sum", "total"),
    *("all", "plain", "cond", "its", "actual", "count", "text", "bare"),
]
_MOST_BETWEEN = 3
_SHORT = 60
"""A paragraph up to this long may be the label of a figure in the next."""
UNKNOWN = ("unknown", "text")


class Zone(Enum):
    OWN = auto()
    """Its clause, as far as the figures on each side."""
    LABEL = auto()
    """Its row's and its column's labels, or a tile's."""
    CLAUSE = auto()
    BEFORE = auto()
    """The earlier clauses of its sentence, the nearest first."""
    AFTER = auto()
    LEAD = auto()
    """A caption, or the paragraph that opens its list."""
    HEADING = auto()
    TITLE = auto()
    EARLIER = auto()
    """The sentence before."""


class Vicinity:
    def __init__(self, spot: Spot, report: Report) -> None:
        self.spot, self.report = spot, report
        self.sentence = sentence = report.sentence_of(spot)
        self.cell = report.cells.get(spot.passage)
        self.zones: dict[Zone, list[Word]] = {zone: [] for zone in Zone}
        self.sentences: dict[Word, Sentence] = {}
        self.attached = attached_to(spot, sentence)
        """The noun right after it, as in "45 orders"."""
        self._split(sentence)
        self._widen()

    def __getitem__(self, zone: Zone) -> list[Word]:
        return self.zones[zone]

    def __iter__(self) -> Iterator[tuple[Zone, Word]]:
        return ((zone, word) for zone, words in self.zones.items() for word in words)

    @cached_property
    def own(self) -> list[Word]:
        return self[Zone.OWN] + self[Zone.LABEL]

    def has(self, *kinds: str) -> bool:
        return bool(tagged(self.own, *kinds))

    @cached_property
    def text(self) -> str:
        """That of its own words and labels."""
        return " ".join(word.text for word in self.own)

    def neighbour(self, word: Word, step: int, past: tuple[str, ...] = ()) -> Word | None:
        """The next word on one side of `word`, but for those of the kinds to go `past`."""
        words = self.sentences.get(word, self.sentence).words
        at = words.index(word)
        side = words[at + 1 :] if step > 0 else reversed(words[:at])
        return next((each for each in side if not is_a(each, *past)), None)

    @cached_property
    def unknown(self) -> list[str]:
        """Its own words that mean nothing to the reader."""
        return self.runs(tagged(self.own, *UNKNOWN))

    def runs(self, items: Sequence[Item]) -> list[str]:
        """Their texts, with those that stand side by side as one."""
        runs: list[tuple[Passage, int, int]] = []
        for item in items:
            passage = self.sentences[item].passage
            if (
                runs
                and runs[-1][0] is passage
                and not passage.text[runs[-1][2] : item.start].strip()
            ):
                runs[-1] = passage, runs[-1][1], item.end
            elif any(map(str.isalpha, item.text)):
                runs.append((passage, item.start, item.end))
        return [passage.text[start:end] for passage, start, end in runs]

    @property
    def whole(self) -> Item | None:
        """The noun of which the figure is a percentage, as in "2% of sales"."""
        is_percent = isinstance(self.spot, Amount) and self.spot.unit == "percent"
        return self.attached if is_percent and is_a(self.neighbour(self.spot, 1), "of") else None

    @property
    def is_qualified(self) -> bool:
        """Whether a word that is not understood may narrow the measure, as "net" does."""
        for item in tagged(self[Zone.OWN], *UNKNOWN):
            before = self.neighbour(item, -1, ("the", "its", "filler"))
            narrows = is_a(before, "prep", "not", "of", "have", "by")
            if any(map(str.isalpha, item.text)) and (
                narrows or is_a(self.neighbour(item, 1), *NOUNS)
            ):
                return True
        return self.is_adjusted or bool(tagged(self[Zone.LABEL], *UNKNOWN))

    @property
    def is_adjusted(self) -> bool:
        """Whether a word such as "net" stands there that is no part of a defined name."""
        return any(is_only(word.text, "adjustments") for word in self.own if not is_a(word, *NOUNS))

    @property
    def mates(self) -> list[tuple[Spot, Claim]]:
        """The other figures of its sentence that are known, the nearest first."""
        found = [(a, a.claim) for a in self.sentence.figures if a.claim and a is not self.spot]
        return sorted(found, key=lambda pair: abs(pair[0].start - self.spot.start))

    @property
    def carried(self) -> Claim | None:
        """What the figure before it in its sentence is."""
        earlier = [a for a in self.sentence.figures if a.start < self.spot.start]
        is_known = earlier and earlier[-1].status != "unplaced" and earlier[-1].claims
        return earlier[-1].claims[0] if is_known else None

    @property
    def beside(self) -> list[Claim]:
        """What the other figures of its row are: those to its left first, the nearest first."""
        cell = self.cell
        row = cell.sheet.rows[cell.row] if cell else []
        order = [*row[: cell.column][::-1], *row[cell.column + 1 :]] if cell else []
        figures = self.report.figures_in([passage for each in order for passage in each])
        return [figure.claim for figure in figures if figure.claim]

    @property
    def recalled(self) -> list[Claim]:
        """What the figures of the sentence before are."""
        return [amount.claim for amount in only(Amount, self[Zone.EARLIER]) if amount.claim]

    @cached_property
    def points_back(self) -> bool:
        return bool(
            found_in(self.spot.passage.text[self.sentence.start : self.spot.start], "pronouns")
        )

    def _add(self, zone: Zone, sentence: Sentence, words: list[Word]) -> None:
        self.zones[zone] += words
        self.sentences |= dict.fromkeys(words, sentence)

    def _split(self, sentence: Sentence) -> None:
        spot, clause = self.spot, sentence.clause(self.spot)
        others = [a for a in sentence.figures if a is not spot] * isinstance(spot, Amount)
        earlier = [amount for amount in others if amount.start < spot.start][-1:]
        taken = [(attached_to(amount, sentence) or amount).end for amount in earlier]
        high = next((amount.start for amount in others if amount.start > spot.start), sentence.end)
        for word in sentence.words:
            if word is spot:
                continue
            if (its := sentence.clause(word)) != clause:
                zone = Zone.BEFORE if its < clause else Zone.AFTER
            else:
                zone = Zone.OWN if max(taken, default=0) <= word.start < high else Zone.CLAUSE
            self._add(zone, sentence, [word])
        self.zones[Zone.BEFORE].reverse()

    def _widen(self) -> None:
        passage, cell, report = self.spot.passage, self.cell, self.report
        around = [(Zone.LABEL, p) for p in (*cell.left, *cell.above)] if cell else []
        around += [(Zone.LEAD, p) for p in (cell.sheet.captions if cell else [passage.lead]) if p]
        if not tagged(self.sentence.words, *NOUNS) and len(passage.text) < _SHORT:
            beside = [p for p in (passage.before, passage.after) if p and len(p.text) < _SHORT]
            is_tile = not only(Name, self.sentence.words) and not tagged(self[Zone.OWN], *UNKNOWN)
            around += [(Zone.LABEL, p) for p in beside if is_tile and not report.figures_in([p])]
        for at, heading in reversed(list(enumerate(passage.headings))):
            is_title = not at and heading is report.finished.passages[0]
            around.append((Zone.TITLE if is_title else Zone.HEADING, heading))
        for zone, each in around:
            for sentence in report.sentences.get(each, [])[-1 if zone is Zone.LEAD else 0 :]:
                self._add(zone, sentence, sentence.words)
        own = report.sentences[passage]
        flow = report.sentences.get(passage.before, []) if passage.before else []
        for sentence in (own[: own.index(self.sentence)] or flow * self.points_back)[-1:]:
            self._add(Zone.EARLIER, sentence, sentence.words)


def attached_to(spot: Spot, sentence: Sentence) -> Item | None:
    following = sentence.words[sentence.words.index(spot) + 1 :] * isinstance(spot, Amount)
    for word in following[: _MOST_BETWEEN + 1]:
        if sentence.clause(word) != sentence.clause(spot):
            break
        if isinstance(word, Item) and word.kind in NOUNS:
            return word
        if not (is_a(word, *_BETWEEN) or isinstance(word, Name)):
            break
    return None
