"""Which rows the words around a spot propose."""

from collections.abc import Iterator
from itertools import product

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import ITSELF, Pick
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.sentences import NOUNS, Word, is_a, only, superlatives, tagged
from ttgraph.analysis.finished.spots import Amount, Name
from ttgraph.analysis.finished.vicinity import Vicinity, Zone
from ttgraph.analysis.finished.words import shares_a_stem
from ttgraph.language import find_numbers
from ttgraph.plans import AmongTop, In, IsNull, Not
from ttgraph.reading import Item, counted_by

Picks = tuple[Pick, ...]
MOST_KINDS = 5
"""Of the things by which the words narrow a figure, the nearest."""
# What it costs to take a name as a condition, and to leave it out.
_ZONES = {
    Zone.OWN: (w.SAID, w.AGAINST),
    Zone.LABEL: (w.SAID, w.UNSAID),
    Zone.CLAUSE: (w.NEAR, w.LIKELY),
    Zone.BEFORE: (w.NEAR, w.LIKELY),
    Zone.AFTER: (w.LIKELY, w.SAID),
    Zone.LEAD: (w.NEAR, w.NEAR),
    Zone.HEADING: (w.SAID, w.POSSIBLE),
    Zone.TITLE: (w.MARGIN + w.NEAR, w.SAID),
    Zone.EARLIER: (w.MARGIN, w.SAID),
}


class _Kind(Offers[Pick | None]):
    """The choices of one dimension. None is all of its rows."""

    leaving = w.SAID
    is_said = False


def picks_around(vicinity: Vicinity, taught: Picks = ()) -> Offers[Picks]:
    kinds: dict[object, _Kind] = {}
    is_overall = vicinity.has("overall", "out_of", "all", "total")
    for zone, word in vicinity:
        if word is vicinity.spot or not (found := list(_of_word(word, vicinity))):
            continue
        kind = kinds.setdefault(_key(word, found[0][1]), _Kind())
        taking, leaving = _ZONES[zone]
        if zone is Zone.EARLIER and vicinity.points_back:
            taking, leaving = w.NEAR, w.NEAR
        is_own = zone in (Zone.OWN, Zone.LABEL)
        # A later clause's name is not for a figure that has had one of that kind before it.
        is_late = zone is Zone.AFTER and bool(kind.costs)
        taking += w.MARGIN * ((kind.is_said and not is_own) or is_late) + w.NEAR * _is_passed(
            word, vicinity
        )
        for cost, pick in found:
            kind.add(pick, taking + cost)
        kind.leaving = max(kind.leaving, leaving * (is_own or not is_overall))
        kind.is_said |= is_own
    for pick in vicinity.carried.picks if vicinity.carried else ():
        kind = kinds.setdefault(
            next((k for k, v in kinds.items() if pick in v.costs), pick.key), _Kind()
        )
        kind.add(pick, w.AGAINST * kind.is_said)
    for cost, group, pick in _together(vicinity):
        kind = kinds.setdefault(group, _Kind())
        kind.add(pick, cost)
        kind.leaving = max(kind.leaving, w.AGAINST * (cost == w.SAID))
    for pick in taught:
        kind = kinds.setdefault(
            next((k for k, v in kinds.items() if pick in v.costs), pick.key), _Kind()
        )
        kind.add(pick, w.SAID)
        kind.leaving = max(kind.leaving, w.AGAINST)
    choices = []
    for kind in list(kinds.values())[:MOST_KINDS]:
        kind.add(None, kind.leaving)
        found_ = kind.within()[: 2 * MOST_KINDS]
        choices.append([(cost - found_[0][0], pick) for cost, pick in found_])
    offers = Offers[Picks]()
    near = only(Name, vicinity.own + vicinity.sentence.words)
    named = {pick for name in near for _, pick in name.picks}
    for choice in product(*choices):
        picks = tuple(pick for _, pick in choice if pick)
        ranked = {pick.condition.each for pick in picks if isinstance(pick.condition, AmongTop)}
        # One row of a ranking is not narrowed by that ranking.
        is_one_row = bool(ranked) and any(pick.group and pick in named for pick in picks)
        if len({pick.key for pick in picks}) == len(picks) and not is_one_row:
            offers.add(picks, sum(cost for cost, _ in choice))
    return offers


def _key(word: Word, pick: Pick) -> object:
    return word.picks[0][1].key if isinstance(word, Name) else pick.key


def _is_passed(word: Word, vicinity: Vicinity) -> bool:
    """Whether another name of its kind stands between it and the spot."""
    if not isinstance(word, Name) or word.passage is not vicinity.spot.passage:
        return False
    low, high = sorted((word.start, vicinity.spot.start))
    between = (name for name in only(Name, vicinity.sentence.words) if low < name.start < high)
    return any(name.picks[0][1].key == word.picks[0][1].key for name in between)


def _of_word(word: Word, vicinity: Vicinity) -> Iterator[tuple[float, Pick]]:
    if isinstance(word, Name):
        for cost, pick in word.picks:
            yield cost, Pick(condition=Not(pick.test(ITSELF))) if word.is_denied else pick
    elif isinstance(word, Item) and word.kind == "cond" and word.filter:
        yield w.SAID, Pick(condition=word.filter)
    elif isinstance(word, Item) and superlatives([word]):
        yield from _first_few(word, vicinity)


def _first_few(cue: Item, vicinity: Vicinity) -> Iterator[tuple[float, Pick]]:
    """Of "the top 10 customers" and "our three largest markets"."""
    sentence = vicinity.sentences[cue]
    sides = [vicinity.neighbour(cue, step) for step in (1, -1)]
    counts = [each for each in sides if each and (isinstance(each, Amount) or is_a(each, "number"))]
    nouns = tagged([word for word in sentence.words if word.start > cue.start][:4], *NOUNS)
    if vicinity.cell and sentence.passage not in (*vicinity.cell.left, *vicinity.cell.above):
        return
    schema = vicinity.report.reader.planner.schema
    named = (counted_by(schema, noun.measure) if noun.measure else noun.ref for noun in nouns)
    if (things := next(filter(None, named), None)) is None:
        return
    for count in (each for each in counts[:1] if each is not vicinity.spot):
        for number in find_numbers(count.text)[:1]:
            if isinstance(number.value, int) and number.value > 1 and not number.ordinal:
                first = AmongTop(things, number.value, ITSELF, cue.kind in ("max", "top"))
                yield w.SAID, Pick(condition=first)


def _together(vicinity: Vicinity) -> Iterator[tuple[float, object, Pick]]:
    """The names that are listed, as one, and all the others."""
    cell, words = vicinity.cell, vicinity[Zone.EARLIER] + vicinity.sentence.words
    if cell:
        rows = cell.sheet.rows
        above = [passage for row in rows[: cell.row] for each in row for passage in each]
        words = vicinity.report.words(above) if vicinity.has("total", "rest", "sum") else []
    listed: dict[object, list[Pick]] = {}
    for name in only(Name, words):
        if (pick := name.picks[0][1]).group and pick not in listed.setdefault(pick.group, []):
            listed[pick.group].append(pick)
    for group, picks in listed.items():
        assert picks[0].group
        test = In(picks[0].group, tuple(pick.value for pick in picks))
        if vicinity.has("rest"):
            yield w.SAID, group, Pick(condition=Not(test))
        elif len(picks) > 1:
            is_said = vicinity.has("total", "sum", "both") and not cell
            yield w.NEAR if is_said else w.MARGIN + w.NEAR, group, Pick(condition=test)


def resembles(pick: Pick, unknown: list[str]) -> bool:
    """Whether a word that was not understood shares its stem with a value, or with its column."""
    test = pick.condition.of if isinstance(pick.condition, Not) else pick.condition
    column = getattr(test.of if isinstance(test, IsNull) else pick.group, "column", "")
    return shares_a_stem(pick.value if isinstance(pick.value, str) else column, unknown)
