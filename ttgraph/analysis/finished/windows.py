"""Which days the words around a spot propose, for its figure and for the base of its change."""

from collections.abc import Iterator
from typing import Any

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import (
    ITSELF,
    LAST_YEAR,
    NOW,
    PREVIOUS,
    SO_FAR,
    TO_DATE,
    When,
)
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.sentences import Word, is_a, only
from ttgraph.analysis.finished.spots import Amount, Day, Turn
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.analysis.finished.words import ends_with
from ttgraph.language import Period
from ttgraph.plans import Before, During, Occasion, Shift, Span, ToDate, Trailing
from ttgraph.reading import Item
from ttgraph.sources import GRAINS

MOST_STEPS = 40
"""A period further off than this many of its own length is a fixed one."""
EVER = When((During(ITSELF, Span(bound="ever")),))
_SMALL = ("the", "filler", "poss", "of", "plain", "now")
_ZONES = {
    Zone.OWN: w.SAID,
    Zone.LABEL: w.SAID,
    Zone.CLAUSE: w.NEAR,
    Zone.BEFORE: w.NEAR,
    Zone.LEAD: w.NEAR,
    Zone.HEADING: w.NEAR,
    Zone.AFTER: w.NEAR,
    Zone.EARLIER: w.LIKELY,
    Zone.TITLE: w.POSSIBLE,
}


def steps_to(period: Period, target: Period) -> int | None:
    """How many of its own lengths `target` lies before the one in which `period` ends."""
    # A month's weeks fall differently each time, so none can be counted from its end.
    if target.grain not in GRAINS or (target.grain == "week" and period.grain != "week"):
        return None
    last = Period.around(period.last_day, target.grain, target.fiscal_year_start)
    return next((n for n in range(-MOST_STEPS, MOST_STEPS) if last.moved(-n) == target), None)


def whens_of(day: Day, occasion: Occasion) -> list[tuple[float, When]]:
    """The windows that a date may stand for, so that they move with the report's period."""
    assert occasion.period
    period, said = occasion.period, day.mention
    own, fiscal = said.period, occasion.fiscal_year_start
    if said.bound in ("until", "in") and own.grain == "day" and own.end == period.end:
        return [(w.SAID, NOW), (w.NEAR, TO_DATE), (w.NEAR, SO_FAR)]
    if said.bound != "in":
        span = Span(start=own.start, end=own.end, grain=own.grain, bound=said.bound)
        to_date = [(w.SAID, TO_DATE), (w.SAID, SO_FAR)] * (own.end == period.end)
        return to_date or [(w.SAID, When((During(ITSELF, span),)))]
    found: list[tuple[float, When]] = []
    for back, base in (
        (NOW, period),
        (PREVIOUS, period.moved(-1)),
        (LAST_YEAR, period.shifted("year")),
    ):
        if (own.start, own.end) == (base.start, base.end):
            found.append((w.SAID, When(back.steps, own)))
        elif back is not PREVIOUS and own.start < base.start and own.end >= base.end:
            more = w.MARGIN * (back is LAST_YEAR and own.grain == "year")
            found += [(cost + more, when.after(back)) for cost, when in _around(own, base, fiscal)]
            # "Last year" and "2024" are often said of the same month in it.
            found += [(w.NEAR * (back is NOW), back)] * (own.grain == "year")
    if not day.is_named:
        is_new = not found or own.grain == "year"
        found += [(w.MARGIN * bool(found), When((During(ITSELF, Span(said.phrase)),)))] * is_new
        # A report is written after its period, which is then "last month".
        found += [(w.POSSIBLE, NOW)] * (own == period.moved(-1))
    elif own.end <= period.end and not any(when.days for _, when in found):
        steps = steps_to(period, own)
        if steps or (steps == 0 and not found):
            found.append((w.MARGIN * bool(found), _bucket(period, own, steps)))
    span = Span(start=own.start, end=own.end, grain=own.grain)
    return sorted(found, key=lambda pair: pair[0]) or [(w.SAID, When((During(ITSELF, span),)))]


def _around(own: Period, period: Period, fiscal: int) -> Iterator[tuple[float, When]]:
    """The windows that start with `own` and end with `period`."""
    starts: dict[Any, Period] = {
        "year": Period.around(period.last_day, "year"),
        "fiscal_year": Period.around(period.last_day, "year", fiscal),
        "quarter": Period.around(period.last_day, "quarter", fiscal),
        "month": Period.around(period.last_day, "month"),
    }
    since: list[Any] = [own.grain] * (own.grain == "quarter") + list(starts)
    if name := next((name for name in since if starts[name].start == own.start), None):
        yield w.SAID, When((ToDate(ITSELF, name),))
    months = (own.end.year - own.start.year) * 12 + own.end.month - own.start.month
    if own.grain == "range" and own.end == period.end:
        is_months = own.start.day == own.end.day == 1
        length = Trailing(ITSELF, months, "month") if is_months else None
        yield (
            w.AGAINST * bool(name),
            When((length or Trailing(ITSELF, (own.end - own.start).days, "day"),)),
        )


def _bucket(period: Period, own: Period, steps: int) -> When:
    grain: Any = own.grain
    if own.grain == period.grain:
        return When((Shift(ITSELF, "previous", steps),), own)
    if own.end - own.start > period.end - period.start:
        return When((During(ITSELF, Span(f"{steps} {grain}s ago")),))
    last = Trailing(ITSELF, 1, grain)
    return When((last, Shift(ITSELF, grain, steps)) if steps else (last,), own)


class Windows:
    """For one spot."""

    def __init__(self, vicinity: Vicinity, occasion: Occasion) -> None:
        self._vicinity, self._occasion = vicinity, occasion
        self._cues = [
            (Zone.OWN if self._introduces(word) else zone, word, found)
            for zone, word in vicinity
            if (found := self._of_word(word))
        ]
        # In "$500 from 7 orders" nothing is compared.
        counts = vicinity.attached and not only(Turn, vicinity.sentence.words)
        self.compares = self._follows_a_comparison(vicinity.spot) and (
            not counts or vicinity.has("versus")
        )
        """Whether its figure is itself the base of a comparison, as in "against $5"."""
        self.names_a_base = any(
            zone in (Zone.OWN, Zone.LABEL) and self._is_base(word) for zone, word, _ in self._cues
        )

    def _of_word(self, word: Word) -> list[tuple[float, When]]:
        if isinstance(word, Day):
            found = whens_of(word, self._occasion)
            # A relative phrase of a length, as "last 6 months", is never the year to date.
            is_length = word.mention.phrase and any(map(str.isdigit, word.mention.phrase))
            lengths = [one for _, one in found if one.steps and isinstance(one.steps[-1], Trailing)]
            return [(w.SAID, lengths[0])] if lengths and is_length and not word.is_named else found
        if not isinstance(word, Item):
            return []
        if word.kind in ("earlier", "shift"):
            return [(w.SAID, LAST_YEAR if word.arg() == "year" else PREVIOUS)]
        return {
            "now": [(w.SAID, NOW)],
            "ever": [(w.SAID, SO_FAR), (w.NEAR, TO_DATE), (w.MARGIN + w.NEAR, EVER)],
            "running": [(w.SAID, TO_DATE), (w.LIKELY, NOW), (w.LIKELY, SO_FAR)],
            "opening": [(w.SAID, NOW), (w.NEAR, When((Before(ITSELF),)))],
        }.get(word.kind, [])

    def _introduces(self, word: Word) -> bool:
        """Whether the figure follows it in brackets, as in "up on May ($5)"."""
        spot = self._vicinity.spot
        if not isinstance(spot, Amount) or word not in self._vicinity.sentence.words:
            return False
        return spot.passage.text[word.end : spot.whole[0]].strip() in ("(", "（") and not spot.sign

    def _follows_a_comparison(self, word: Word) -> bool:
        vicinity = self._vicinity
        before = vicinity.neighbour(word, -1, (*_SMALL, "prep", "comma"))
        first = vicinity.neighbour(word, -1, _SMALL)
        passage = vicinity.sentences.get(word, vicinity.sentence).passage
        is_led = first is not None and ends_with(passage.text[: first.end], "bases")
        return (
            is_led
            or is_a(before, "versus", "cmp")
            or (isinstance(before, Turn) and word is not vicinity.spot)
        )

    def _is_base(self, word: Word) -> bool:
        """Whether it names what something is compared with, as in "up on May"."""
        if is_a(word, "shift"):
            return True
        is_its_own = self._vicinity.neighbour(word, 1, (*_SMALL, "is")) is self._vicinity.spot
        return self._follows_a_comparison(word) and not (is_its_own or self._introduces(word))

    def whens(self, *, of_a_change: bool) -> Offers[When]:
        offers, vicinity = Offers[When](), self._vicinity
        said: list[list[tuple[float, When]]] = []
        narrows = False
        for zone, word, found in self._cues:
            is_back = found[0][1] in (PREVIOUS, LAST_YEAR) and zone is not Zone.LABEL
            is_base = self._is_base(word) or (of_a_change and (is_back or self._is_column(word)))
            cost = w.AGAINST if is_base else _ZONES[zone] + w.MARGIN * self._is_anothers(zone, word)
            # Last month's figure that was left in a sentence about last month is no match.
            for more, when in found if not is_base or self.compares else ():
                offers.add(when, cost + more)
            if cost <= w.NEAR and all(more or when != NOW for more, when in found):
                said += [found] * (cost == w.SAID or zone in (Zone.HEADING, Zone.LEAD))
                narrows = narrows or cost == w.SAID
        for one in said:
            for other in (other for other in said if other is not one):
                for cost, back in (pair for pair in other if pair[1] in (PREVIOUS, LAST_YEAR)):
                    for more, when in (pair for pair in one if pair[1] != back):
                        offers.add(back.after(when), cost + more)
        carried = vicinity.carried
        if carried and carried.when not in (NOW, PREVIOUS, LAST_YEAR):
            for cost, back in (p for found in said for p in found if p[1] in (PREVIOUS, LAST_YEAR)):
                offers.add(back.after(carried.when), cost)
        if carried and (of_a_change or not (narrows or self.compares)):
            # A change that follows its base, as in "against 5: up 20%", is of the figure before.
            is_base = carried.when in (PREVIOUS, LAST_YEAR)
            offers.add(carried.when, w.LIKELY if is_base else w.SAID)
        if self.compares and not of_a_change and not narrows:
            start = carried.when if carried else NOW
            for cost, back in self.bases().within(w.POSSIBLE):
                offers.add(back.after(start), cost)
        is_elsewhere = bool(said) or (
            carried is not None and offers.costs.get(carried.when) == 0 and carried.when != NOW
        )
        offers.add(NOW, w.POSSIBLE if narrows else w.NEAR * is_elsewhere)
        if not of_a_change:
            offers.add(TO_DATE, w.UNSAID)
        return offers

    def _is_anothers(self, zone: Zone, word: Word) -> bool:
        """Whether it stands in the clause of another figure, and so says when that one is."""
        sentence = self._vicinity.sentences[word]
        has_one = any(sentence.clause(each) == sentence.clause(word) for each in sentence.figures)
        return zone in (Zone.BEFORE, Zone.AFTER, Zone.EARLIER, Zone.LEAD) and has_one

    def _is_column(self, word: Word) -> bool:
        """Whether it heads the figure's column, and names an earlier period than the report's."""
        cell = self._vicinity.cell
        heads = self._vicinity.report.words(cell.above) if cell else []
        return word in heads and self._of_word(word)[0][1] in (PREVIOUS, LAST_YEAR)

    def bases(self) -> Offers[When]:
        offers, vicinity = Offers[When](), self._vicinity
        for zone, word, found in self._cues:
            for cost, when in found:
                if when in (PREVIOUS, LAST_YEAR) or (self._is_base(word) and when != NOW):
                    offers.add(when, _ZONES[zone] + cost)
        far = w.AGAINST * bool(offers.within(w.SAID))
        for when in offers.costs if far else ():
            offers.costs[when] += far * (offers.costs[when] > w.SAID)
        claims = [claim for _, claim in vicinity.mates] + vicinity.beside
        for claim in claims:
            back = claim.view.back or When(claim.when.steps[-1:])
            if back in (PREVIOUS, LAST_YEAR):
                offers.add(back, w.NEAR + far)
        far = far or w.POSSIBLE * bool(offers.within(w.NEAR))
        offers.add(PREVIOUS, w.LIKELY + far)
        offers.add(LAST_YEAR, w.LIKELY + far)
        return offers
