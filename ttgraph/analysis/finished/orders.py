"""What the names in a sentence may be ranked by."""

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import NOW, Claim, Pick, View
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.picks import Picks, picks_around
from ttgraph.analysis.finished.rankings import ranked_by
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import NOUNS, is_a, only, tagged
from ttgraph.analysis.finished.spots import Name, Turn
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.analysis.finished.windows import Windows
from ttgraph.plans import AmongTop, Measure
from ttgraph.reading import Item


def orders_of(own: Pick, cue: Item | None, vicinity: Vicinity, search: Search) -> Offers[Claim]:
    """`own` is the pick of the vicinity's name, and `cue` the superlative that ranks it."""
    offers, kind = Offers[Claim](), cue.arg() if cue else ""
    measures, said = search.measures.around(vicinity), _said(cue, vicinity, search)
    for measure in said:
        measures.add(measure, -w.LIKELY)
    for metric in search.stock.units if kind == "sales" else ():
        measures.add(metric, w.LIKELY)
    windows, after = Windows(vicinity, search.cubes.occasion), cue and vicinity.neighbour(cue, 1)
    is_growth = kind == "growth" or isinstance(after, Turn) or is_a(after, "change")
    views = [(w.AGAINST * is_growth, View())]
    if is_growth or only(Turn, vicinity[Zone.OWN]):
        for cost, back in windows.bases().within(w.LIKELY):
            cost += w.LIKELY * (not is_growth)
            views += [(cost, View(change="percent", back=back))]
            # "Fastest" is a rate, while "the biggest rise" may be either.
            views += [(cost + w.LIKELY * (kind == "growth"), View(change="amount", back=back))]
    asides, whens = _asides(vicinity), windows.whens(of_a_change=False).within(w.LIKELY)
    within = _within(own, asides, vicinity).within(w.POSSIBLE)
    for first, measure in measures.within(w.AGAINST):
        for second, picks in within:
            for third, when in whens:
                for fourth, view in views:
                    cost = first + w.NEAR + second + third + fourth
                    offers.add(Claim(measure, picks, when, view), cost)
    # The figure that is given for a winner is most often that by which it won.
    claims = [f.claim for f in vicinity.sentence.figures if f.claim and own in f.claim.picks]
    for at, claim in enumerate(claims):
        by = ranked_by(claim, [own, *asides])
        is_odd = bool(by.view.change) != is_growth or (by.when != NOW and at > 0)
        offers.add(by, w.POSSIBLE * is_odd + w.LIKELY * bool(said) - w.NEAR * (not at))
    return offers


def _said(cue: Item | None, vicinity: Vicinity, search: Search) -> list[Measure]:
    """The measure that is named with the cue, as in "largest by units" and "most orders"."""
    found = []
    for item in tagged(vicinity.own, *NOUNS) if cue else ():
        before = vicinity.neighbour(item, -1, ("the", "sum", "count"))
        is_beside = cue is not None and cue in (before, vicinity.neighbour(item, 1))
        is_counted = item.kind == "measure" or (cue is not None and cue.arg() == "many")
        if is_a(before, "by") or (is_beside and is_counted):
            found += [measure for _, measure in search.measures.of_word(item, vicinity)[:1]]
    return found


def _asides(vicinity: Vicinity) -> list[Pick]:
    """Later names that say more of the winner, as in "Ada (Peru)", and do not limit the ranking."""
    name = vicinity.spot
    later = [other for other in only(Name, vicinity.sentence.words) if other.start > name.start]
    return [
        pick
        for other in later
        if other not in vicinity[Zone.OWN]
        or vicinity.neighbour(other, -1, ("the", "prep", "of", "by")) is name
        for _, pick in other.picks
    ]


def _within(own: Pick, asides: list[Pick], vicinity: Vicinity) -> Offers[Picks]:
    """The rows among which it is ranked. A winner that is named there stands for its place."""
    names = only(Name, [word for _, word in vicinity])
    winners = (name.claim.ranked for name in names if name.claim and name.status == "confirmed")
    ranked, offers = {pick.unranked: pick for pick in winners if pick}, Offers[Picks]()
    for cost, picks in picks_around(vicinity).within(w.AGAINST):
        others = (p for p in picks if p.key != own.key and not isinstance(p.condition, AmongTop))
        rest = tuple(ranked.get(pick, pick) for pick in others)
        offers.add(rest, cost + w.LIKELY * any(pick in asides for pick in rest))
        offers.add(tuple(pick for pick in rest if pick not in asides), cost)
    return offers
