"""Finds what each figure is. Its words propose claims, and its value decides among them."""

import math
from dataclasses import replace

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import ITSELF, Claim, Pick, When
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.measures import Measures
from ttgraph.analysis.finished.proposals import Found, Lesson, Proposals
from ttgraph.analysis.finished.report import Report
from ttgraph.analysis.finished.sentences import only
from ttgraph.analysis.finished.slips import meant
from ttgraph.analysis.finished.spots import Amount, Day, Name
from ttgraph.analysis.finished.stock import Stock
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.plans import Shift

MOST_CHOICES = 3
_NEAR = (Zone.OWN, Zone.LABEL, Zone.CLAUSE, Zone.BEFORE, Zone.HEADING)


class Search:
    def __init__(self, report: Report, cubes: Cubes, earlier: Cubes | None = None) -> None:
        self.report, self.cubes, self._earlier = report, cubes, earlier
        self.stock = Stock(cubes)
        self.measures = Measures(report.reader.planner, cubes, self.stock)
        self.vicinities = {figure: Vicinity(figure, report) for figure in report.figures}
        self.lessons: dict[Amount, Lesson] = {}
        self.fits: dict[Amount, list[Found]] = {}
        """The claims that give each figure, the cheapest first."""
        self.stated: dict[Amount, list[Found]] = {}
        """Those that its words come nearest to saying."""
        self._wide: tuple[Pick, ...] = ()
        named = (m for v in self.vicinities.values() for c, m in self.measures.named(v) if not c)
        usual = [*self.stock.metrics, *self.stock.aggregates]
        riders = [measure for measure in dict.fromkeys(named) if measure in usual]
        for each in filter(None, (cubes, earlier)):
            each.riders, each.spares = riders, usual
        cubes.expect(day.mention.period for day in only(Day, report.words(report.passages)))

    def settle(self, figure: Amount) -> None:
        """Give a figure its status and its claims, from all that is known by now."""
        vicinity, lesson = self.vicinities[figure], self.lessons.get(figure, Lesson())
        lesson = replace(lesson, picks=(*self._wide, *lesson.picks))
        proposals = Proposals(vicinity, lesson, self.measures, self.cubes, self.stock)
        allowed, self.stated[figure] = self._allowance(proposals), proposals.stated
        reach = min(max(allowed, lesson.evidence - w.SAFETY), w.DEAREST)
        self.fits[figure] = fits = _without_needless(self._fitting(proposals, reach), vicinity)
        known = {*self.measures.proven, *self.stock.metrics, *self.stock.counts}
        if fits and fits[0][0] <= allowed:
            figure.claims = self.distinct([c for cost, c in fits if cost < fits[0][0] + w.MARGIN])
            figure.status = "confirmed" if len(figure.claims) == 1 else "ambiguous"
        elif claim := meant(proposals, self.cubes, known):
            figure.status, figure.claims = "contradicted", [claim]
        else:
            twin = figure.earlier
            stays = twin.written == figure.written if twin else figure.may_be_fixed
            figure.status = "fixed" if stays else "unplaced"
            figure.claims = [claim for _, claim in fits[:1]]
        if (
            figure.claim
            and figure.evidence > w.UNSAID
            and (figure.status == "confirmed" or figure.claim.measure in known)
        ):
            self.measures.proven.setdefault(self.measures.actual(figure.claim.measure))

    def widen(self) -> None:
        """Take a name in the title for all figures, if those that are sure were found with it."""
        title = self.report.words(self.report.finished.passages[:1])
        sure = [f.claims[0] for f in self.report.figures if f.status == "confirmed"]
        named = (pick for name in only(Name, title) for _, pick in name.picks)
        self._wide = tuple(p for p in named if 2 * sum(p in c.picks for c in sure) > len(sure) > 1)

    def is_doubtful(self, figure: Amount) -> bool:
        """Whether what has been found since could give a figure another claim."""
        if figure.status != "confirmed":
            return True
        return self.fits[figure][0][0] > w.SAID and figure.evidence < w.DEAREST

    def _allowance(self, proposals: Proposals) -> float:
        """The most that a claim may cost, for the figure's digits to prove it."""
        figure, stated = proposals.figure, proposals.stated
        if (figure.may_be_fixed and not figure.earlier) or figure.is_spelt:
            return w.NEAR
        evidence = figure.evidence + (figure.earlier.evidence if figure.earlier else 0)
        # Words that are all understood leave no room for another meaning.
        is_pinned = stated and stated[0][0] <= w.NEAR and proposals.is_understood
        most = w.AGAINST + w.LIKELY if is_pinned else w.DEAREST
        return min(max(w.PLAIN, evidence - w.SAFETY), most)

    def _fitting(self, proposals: Proposals, most: float) -> list[Found]:
        fits: list[Found] = []
        done = -1.0
        for tier in w.TIERS:
            limit = min((fits[0][0] if fits else most) + w.MARGIN, tier)
            for cost, claim in proposals.within(limit):
                if cost >= fits[0][0] + w.MARGIN if fits else cost > most:
                    return fits
                if cost > done and (fit := self._fit(proposals.figure, cost, claim)):
                    fits = sorted([*fits, fit], key=lambda pair: pair[0])
            if (done := limit) < tier:
                break
        return fits

    def _fit(self, figure: Amount, cost: float, claim: Claim) -> Found | None:
        value = self.cubes.value(claim)
        if value is None or not figure.fits(value):
            return None
        turn = figure.turn if figure.turn and figure.turn.sign and not figure.turn.judges else None
        is_negative = (figure.sign or (turn.sign if turn else 1)) < 0
        if figure.number and (value < 0) != is_negative:
            if figure.sign or (not turn and figure.passage in self.report.cells):
                return None
            cost += w.LIKELY * bool(claim.view.change)
            # With no sign and no word that we know, it is the size of a fall.
            claim = replace(claim, is_negated=not (figure.turn and figure.turn.sign))
        if figure.earlier and self._earlier:
            then = self._earlier.value(claim)
            if then is None or not figure.earlier.fits(then):
                cost += figure.earlier.evidence
        return cost, claim

    def distinct(self, rivals: list[Claim]) -> list[Claim]:
        """Without those that have always given the same as another."""
        kept: list[Claim] = []
        for claim in dict.fromkeys(rivals):
            same = next((at for at, other in enumerate(kept) if self._agree(claim, other)), None)
            if same is not None:
                kept[same] = min(kept[same], claim, key=self._complexity)
            elif len(kept) < MOST_CHOICES:
                kept.append(claim)
        return kept

    def _complexity(self, claim: Claim) -> tuple[bool, bool]:
        """Of claims that mean the same, a defined metric is the one to keep."""
        return bool(claim.view.divided), claim.measure not in self.stock.metrics

    def _agree(self, one: Claim, other: Claim) -> bool:
        if replace(one, picks=other.picks) == other and set(one.picks) == set(other.picks):
            return True
        values: list[float | None] = []
        for count in range(1, w.HISTORY + 1):
            back = When((Shift(ITSELF, "previous", count),))
            a, b = (self.cubes.value(replace(c, when=c.when.after(back))) for c in (one, other))
            if (a is None) != (b is None) or not math.isclose(a or 0, b or 0, abs_tol=1e-9):
                return False
            values.append(a)
        # Figures that have no date have no history either, and zeros show nothing.
        return any(values) or 0 not in values


def _without_needless(fits: list[Found], vicinity: Vicinity) -> list[Found]:
    """Without the claims whose conditions from further off make no difference."""
    near = [word for zone, word in vicinity if zone in _NEAR]
    said = {pick for name in only(Name, near) for _, pick in name.picks}
    said.update(vicinity.carried.picks if vicinity.carried else ())
    claims = {claim for _, claim in fits}
    return [
        (cost, claim)
        for cost, claim in fits
        if not any(claim.repicked(pick, None) in claims for pick in claim.picks if pick not in said)
    ]
