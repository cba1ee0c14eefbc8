"""How the words around a figure propose to look at a measure: as it is, as a change, or divided."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import View
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.picks import Picks
from ttgraph.analysis.finished.sentences import is_a, tagged
from ttgraph.analysis.finished.spots import Amount
from ttgraph.analysis.finished.stock import Stock
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.analysis.finished.windows import Windows
from ttgraph.analysis.finished.words import found_in
from ttgraph.plans import Measure

_Views = Iterator[tuple[float, View]]
# A table may be in thousands or in 万 with no word of it near, and money may be kept in cents.
_FACTORS = (-2, -3, -4, -6)


class Views:
    def __init__(
        self,
        vicinity: Vicinity,
        windows: Windows,
        measures: Offers[Measure],
        cubes: Cubes,
        stock: Stock,
    ) -> None:
        figure = vicinity.spot
        assert isinstance(figure, Amount)
        self._figure, self._vicinity, self._cubes, self._stock = figure, vicinity, cubes, stock
        self._measures, self._bases = measures, windows.bases().within()
        self._names_a_target = vicinity.has("target") or any(
            item.measure in stock.targets for item in tagged(vicinity.own, "measure")
        )
        is_part = is_a(vicinity.neighbour(figure, 1), "of", "out_of") or (
            vicinity.has("makes_up", "out_of", "attainment", "rate")
            or any(item.text not in "%％" for item in tagged(vicinity.own, "share"))
            or bool(found_in(vicinity.text, "share_words"))
        )
        is_change = bool(figure.turn or figure.sign > 0) or vicinity.has("change", "shift")
        is_change |= figure.unit == "points"
        hints = windows.names_a_base or figure.sign or (vicinity.has("versus") and vicinity.cell)
        # "Against 20% last year" is whatever the figure before it is.
        like = vicinity.carried.view if vicinity.carried and windows.compares else None
        is_change |= bool(like and like.change and figure.unit == "percent" and not is_part)
        self._change = w.SAID if is_change else w.NEAR if hints else w.POSSIBLE + is_part
        is_turned = figure.turn and figure.turn.sign
        self._level = w.AGAINST * is_change * (1 if is_turned or figure.sign > 0 else w.NEAR)
        self._part = w.SAID if is_part or (like and like.divided) else w.NEAR
        self._per = w.NEAR if vicinity.has("avg", "per", "each", "ratio") else w.AGAINST

    def of(self, measure: Measure, picks: Picks) -> _Views:
        unit, is_charted = self._figure.unit, self._is_charted
        if unit != "points":
            yield from (
                self._percentages(measure, picks) if unit == "percent" else self._amounts(measure)
            )
        if unit in ("points", "percent"):
            cost = w.POSSIBLE * (unit == "percent")
            for more, rate in self._rates(measure, picks):
                yield from ((cost + more + c, v) for c, v in self._changes(measure, rate, "amount"))
        if not unit and self._vicinity.cell:
            for cost, view in self._percentages(measure, picks):
                yield cost + w.POSSIBLE * (not is_charted), view
                if is_charted:
                    yield cost, replace(view, factor=view.factor - 2)

    @property
    def _is_charted(self) -> bool:
        return self._vicinity.cell is not None and self._vicinity.cell.sheet.chart is not None

    def _amounts(self, measure: Measure) -> _Views:
        traits = self._cubes.traits(measure)
        if traits.format == "percent":
            return
        yield self._level, View()
        if not self._figure.power and not traits.counts:
            factors = _FACTORS if self._vicinity.cell else _FACTORS[:1]
            yield from ((self._level + w.AGAINST, View(factor=factor)) for factor in factors)
        for cost, view in self._changes(measure, View(), "amount"):
            yield cost + w.LIKELY * (self._change > w.NEAR), view
        for count in self._stock.counts if traits.sums else ():
            if count != measure:
                cost = min(self._measures.costs.get(count, w.POSSIBLE), w.POSSIBLE)
                yield self._level + self._per + cost, View("per", count)

    def _percentages(self, measure: Measure, picks: Picks) -> _Views:
        for cost, view in self._rates(measure, picks):
            yield self._level + cost, view
        is_rate = self._cubes.traits(measure).format == "percent"
        for cost, view in self._changes(measure, View(), "percent"):
            yield cost + w.LIKELY * is_rate, view

    def _rates(self, measure: Measure, picks: Picks) -> _Views:
        """The ways in which it is a percentage of something."""
        traits = self._cubes.traits(measure)
        if traits.format == "percent":
            yield w.SAID, View()
        elif not traits.sums:
            yield w.NEAR, View()
            yield w.NEAR, View(factor=2)
        if not traits.sums:
            return
        wide = {
            pick for name in self._vicinity[Zone.HEADING] for _, pick in getattr(name, "picks", ())
        }
        for at, pick in enumerate(picks):
            cost = w.MARGIN * (pick in wide and len(picks) > 1) + w.NEAR * bool(at)
            yield self._part + cost, View("share", drops=(pick.key,))
        if len(picks) > 1:
            yield self._part + w.LIKELY, View("share", drops=tuple(pick.key for pick in picks))
        for cost, other in self._measures.within(w.UNSAID):
            if other != measure and self._cubes.traits(other).sums:
                is_target = other in self._targets(measure) and self._names_a_target
                is_said = is_target or (self._vicinity.whole and cost == w.SAID)
                yield self._part + (w.SAID if is_said else w.LIKELY + cost), View("share", other)

    def _targets(self, measure: Measure) -> list[Measure]:
        return [target for target, of in self._stock.targets.items() if of == measure]

    def _changes(
        self, measure: Measure, level: View, shown: Literal["amount", "percent"]
    ) -> _Views:
        view = replace(level, change=shown)
        changes = tagged(self._vicinity.own, "change")
        names_it = self._names_a_target or any(item.arg() == "variance" for item in changes)
        targets = self._targets(measure) * (not level.divided)
        for cost, back in self._bases:
            is_other = names_it and targets and cost > w.SAID
            yield self._change + cost + w.POSSIBLE * bool(is_other), replace(view, back=back)
        for target in targets:
            cost = w.SAID if names_it else min(self._measures.costs[target] + w.NEAR, w.POSSIBLE)
            yield (
                min(self._change, w.LIKELY if names_it else w.DEAREST) + cost,
                replace(view, target=target),
            )
