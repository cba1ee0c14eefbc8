"""Which change each direction word is about."""

from dataclasses import replace

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import Claim, View
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.picks import picks_around
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import only, tagged
from ttgraph.analysis.finished.spots import Amount, Name, Status, Turn
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.analysis.finished.windows import Windows
from ttgraph.analysis.finished.words import found_in

_MOST = 2.0
_RIVAL = 0.5


def sign_of(turn: Turn, claim: Claim, search: Search) -> int:
    """The sign of the change for which the word is right."""
    is_reversed = turn.judges and search.cubes.traits(claim.measure).better == "lower"
    return -turn.sign if is_reversed else turn.sign


def direct(turn: Turn, search: Search) -> None:
    vicinity = Vicinity(turn, search.report)
    figure = next((a for a in vicinity.sentence.figures if a.turn is turn), None)
    if not turn.sign:
        is_level = figure and figure.claim and not figure.claim.view.change
        turn.status = "fixed" if is_level or (figure and figure.status == "fixed") else "unplaced"
        return
    if figure:
        _of_figure(turn, figure, search)
        return
    windows = Windows(vicinity, search.cubes.occasion)
    changes = [a for a in only(Amount, vicinity[Zone.OWN]) if a.claim and a.claim.view.change]
    is_compared = windows.names_a_base or vicinity.has("target")
    is_noun = turn.is_neutral and (not is_compared or changes or turn.text.lower() == "growth")
    is_place = turn.text.lower() in ("above", "below") and not is_compared
    is_ranked = any(n.claim and n.claim.view.change for n in only(Name, vicinity.sentence.words))
    if is_noun or is_place or is_ranked or found_in(vicinity.sentence.text, "future"):
        turn.status = "fixed"
        return
    offers = _offers(vicinity, windows, search).within(_MOST)
    valued = [(cost, claim) for cost, claim in offers if search.cubes.value(claim) is not None]
    rivals = [claim for cost, claim in valued if cost < valued[0][0] + _RIVAL]
    if agreeing := [claim for claim in rivals if _agrees(turn, claim, search)]:
        turn.claims = search.distinct(agreeing)
        turn.status = "confirmed" if len(turn.claims) == 1 else "ambiguous"
    elif rivals and valued[0][0] <= w.NEAR and not vicinity.is_qualified:
        turn.status, turn.claims = "contradicted", rivals[:1]
    elif not (
        vicinity.sentence.figures or tagged(vicinity.sentence.words, "measure") or is_compared
    ):
        turn.status = "fixed"


def _of_figure(turn: Turn, figure: Amount, search: Search) -> None:
    claim = figure.claim
    if claim is None:
        turn.status = "fixed" if figure.status == "fixed" else "unplaced"
    elif (
        claim.view.change
        or (search.cubes.value(claim) or 0) < 0
        or (turn.sign > 0 and not search.cubes.traits(claim.measure).counts and turn.is_neutral)
    ):
        turn.claims = [claim.seen_as(change="direction", factor=0)]
        wrong: Status = "contradicted" if figure.number else "unplaced"
        turn.status = "confirmed" if _agrees(turn, turn.claims[0], search) else wrong
    else:
        # In "we lost 5 customers" the word says what is counted.
        turn.status, figure.turn = "fixed", None


def _agrees(turn: Turn, claim: Claim, search: Search) -> bool:
    return (search.cubes.value(claim) or 0) * sign_of(turn, claim, search) > 0


def _offers(vicinity: Vicinity, windows: Windows, search: Search) -> Offers[Claim]:
    offers, turn = Offers[Claim](), vicinity.spot
    bases, names_a_target = windows.bases(), vicinity.has("target")
    for other in search.report.spots([turn.passage]):
        if other.claim and other.claim.view.back:
            bases.add(other.claim.view.back, w.NEAR + w.POSSIBLE * windows.names_a_base)
    levels = Offers[Claim]()
    named = [measure for cost, measure in search.measures.named(vicinity) if cost < w.LIKELY]
    for at, (figure, claim) in enumerate(vicinity.mates):
        is_own = figure in vicinity[Zone.OWN]
        is_other = bool(named) and claim.measure not in named and not names_a_target
        cost = _RIVAL * (not is_own) + _RIVAL * bool(at) + w.AGAINST * is_other
        if claim.view.change and not (isinstance(figure, Amount) and figure.turn and not is_own):
            is_elsewhere = windows.names_a_base and not is_own
            offers.add(
                replace(claim.seen_as(change="direction", factor=0), is_negated=False),
                cost + w.POSSIBLE * is_elsewhere - _RIVAL,
            )
        if not claim.when.steps or claim.when not in bases.costs:
            levels.add(claim.level, cost - _RIVAL)
    ranked = {
        n.claim.ranked.unranked: n.claim.ranked
        for n in only(Name, search.report.words([turn.passage]))
        if n.claim and n.claim.ranked
    }
    for first, measure in search.measures.around(vicinity).within(w.LIKELY):
        is_guess = not named and not vicinity.points_back
        for second, picks in picks_around(vicinity).within(w.LIKELY):
            for third, when in windows.whens(of_a_change=True).within(w.LIKELY):
                claim = Claim(measure, tuple(ranked.get(pick, pick) for pick in picks), when)
                levels.add(claim, first + second + third + w.POSSIBLE * is_guess)
    for cost, level in levels.within(_MOST):
        view = replace(level.view, change="direction")
        targets = [target for target, of in search.stock.targets.items() if of == level.measure]
        for target in targets * names_a_target:
            offers.add(replace(level, view=View(change="direction", target=target)), cost)
        for more, back in bases.within() * (not names_a_target):
            offers.add(replace(level, view=replace(view, back=back)), cost + more)
    return offers
