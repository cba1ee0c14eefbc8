"""All that the words around one figure propose, combined into claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import (
    LAST_YEAR,
    NOW,
    PREVIOUS,
    SO_FAR,
    Claim,
    Pick,
    View,
    When,
)
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.measures import Measures, Offers
from ttgraph.analysis.finished.picks import Picks, picks_around, resembles
from ttgraph.analysis.finished.sentences import superlatives, tagged
from ttgraph.analysis.finished.spots import Amount
from ttgraph.analysis.finished.stock import Stock
from ttgraph.analysis.finished.vicinity import UNKNOWN, Vicinity
from ttgraph.analysis.finished.views import Views
from ttgraph.analysis.finished.windows import Windows
from ttgraph.analysis.finished.words import found_in
from ttgraph.plans import AmongTop, Measure

_T = TypeVar("_T")
Found = tuple[float, Claim]
"""A claim with its cost."""

# Words that may make a figure something else than its nouns and names say.
_QUALIFIERS = [
    *("stage", "cmp", "not", "no", "missing", "rest", "max", "min", "median", "per", "each"),
    *("rate", "avg", "percentile", "moving", "churn", "retention", "opposite", "loss"),
]


@dataclass
class Lesson:
    """What the other figures of a cell's row or column have shown it to be."""

    measure: Measure | None = None
    when: When | None = None
    view: View | None = None
    picks: Picks = ()
    unit: str = ""
    """That of the figures which taught the view."""
    evidence: float = 0.0
    """That of the whole row or column, before anything is known of it."""


class Proposals:
    def __init__(
        self, vicinity: Vicinity, lesson: Lesson, measures: Measures, cubes: Cubes, stock: Stock
    ) -> None:
        assert isinstance(vicinity.spot, Amount)
        self.figure, self.vicinity, self.lesson = vicinity.spot, vicinity, lesson
        self._cubes, self._stock = cubes, stock
        windows, self._measures = Windows(vicinity, cubes.occasion), measures.around(vicinity)
        self._looks = Views(vicinity, windows, self._measures, cubes, stock)
        self._levels, self._changes = (windows.whens(of_a_change=each) for each in (False, True))
        # An earlier value that no word announces stands beside the present one.
        present = (c for _, c in vicinity.mates if c.when == NOW and not c.view.change)
        if vicinity.cell or any(self._measures.costs[claim.measure] < w.NEAR for claim in present):
            for when in (PREVIOUS, LAST_YEAR):
                self._levels.add(when, w.UNSAID)
        if lesson.measure:
            said = {m: cost for m, cost in self._measures.costs.items() if cost < w.NEAR}
            _teach(self._measures, lesson.measure)
            self._measures.costs |= said | {lesson.measure: w.SAID}
        for whens in (self._levels, self._changes):
            _teach(whens, lesson.when)
        self._picks = picks_around(vicinity, lesson.picks).within()
        self._views, self._whens = cache(self._views_of), cache(self._whens_of)
        self._slices = cache(self._slices_of)
        self._found: tuple[float, list[Found]] = (-1.0, [])

    def within(self, most: float) -> list[Found]:
        """The claims that cost no more, the cheapest first."""
        if most > self._found[0]:
            self._found = most, sorted(self._claims(most), key=lambda pair: pair[0])
        return [pair for pair in self._found[1] if pair[0] <= most]

    @cached_property
    def stated(self) -> list[Found]:
        """The claims that the words come nearest to saying, and that have a value."""
        found: list[Found] = []
        for cost, claim in self.within(w.POSSIBLE):
            if found and cost > found[0][0] + w.NEAR:
                break
            # In "the top three stores", the noun says what is ranked, and not what is measured.
            is_top = any(isinstance(pick.condition, AmongTop) for pick in claim.picks)
            if is_top and self._stock.counts_things(claim.measure):
                continue
            # No rows at all show a reading that has missed, more often than a figure that has.
            value = self._cubes.value(claim)
            if value is not None and (value or claim.view.change or not self.figure.number):
                found.append((cost, claim))
        return found

    @property
    def is_understood(self) -> bool:
        """Whether each word around the figure is accounted for."""
        lesson, vicinity = self.lesson, self.vicinity
        if vicinity.cell and (lesson.measure or lesson.view):
            return bool(lesson.picks) or not tagged(
                vicinity.report.words(vicinity.cell.left), *UNKNOWN
            )
        return not (vicinity.unknown or vicinity.has(*_QUALIFIERS) or vicinity.is_adjusted)

    def _claims(self, most: float) -> Iterator[Found]:
        for first, measure in self._measures.within(most):
            for second, picks, is_blind in self._rows(measure, most - first):
                left = min(most - first - second, w.AGAINST - first if is_blind else most)
                for third, view in self._views(measure, picks) if left >= 0 else ():
                    if third > left:
                        break
                    for fourth, when in self._whens(measure, bool(view.change)):
                        # One guess at a time: each further window costs queries for all measures.
                        is_guess = first >= w.AGAINST or view != View()
                        if third + fourth > left or (is_guess and fourth >= w.UNSAID):
                            break
                        yield first + second + third + fourth, Claim(measure, picks, when, view)

    def _views_of(self, measure: Measure, picks: Picks) -> list[tuple[float, View]]:
        views, taught = Offers[View](), self.lesson.view
        for cost, view in self._looks.of(measure, picks):
            views.add(view, cost)
        keys = {pick.key for pick in picks}
        if taught and self.lesson.unit == self.figure.unit and keys.issuperset(taught.drops):
            _teach(views, taught)
        return views.within()

    def _whens_of(self, measure: Measure, of_a_change: bool) -> list[tuple[float, When]]:
        whens = Offers(dict((self._changes if of_a_change else self._levels).costs))
        if not of_a_change and self._stock.counts_things(measure):
            # "We have 59 customers" is of all who have ever come.
            whens.add(SO_FAR, w.LIKELY + w.NEAR)
        return whens.within()

    def _rows(self, measure: Measure, most: float) -> Iterator[tuple[float, Picks, bool]]:
        for cost, picks in (pair for pair in self._picks if pair[0] <= most):
            yield cost, picks, False
            for more, pick in self._slices(self._cubes.home(measure)):
                if cost + more <= most and all(pick.key != other.key for other in picks):
                    yield cost + more, (pick, *picks), more == w.BLIND

    def _slices_of(self, home: str) -> list[tuple[float, Pick]]:
        """The categories that words which are not understood may stand for."""
        vicinity, sentence = self.vicinity, self.vicinity.sentence
        # A category that leads a ranking may be there for its place, and not for its name.
        is_ranked = superlatives(sentence.words) or found_in(sentence.text, "first")
        loose = vicinity.unknown + [item.text for item in tagged(vicinity.own, "column", "verb")]
        return [
            (w.NEAR if alike else w.BLIND, pick)
            for pick in (self._stock.slices(home) if loose else ())
            if (alike := resembles(pick, loose)) or (vicinity.unknown and not is_ranked)
        ]


def _teach(offers: Offers[_T], thing: _T | None) -> None:
    if thing is not None:
        offers.costs = {each: max(cost, w.MARGIN) for each, cost in offers.costs.items()}
        offers.costs[thing] = w.SAID
