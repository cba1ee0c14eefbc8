"""Names in a sentence that are there for their place in a ranking."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import Pick, Ranking
from ttgraph.analysis.finished.measures import Offers
from ttgraph.analysis.finished.orders import orders_of
from ttgraph.analysis.finished.rankings import (
    attribute_of,
    follow,
    follow_attribute,
    follow_totals,
    groups_of,
    holds,
    pick_in,
    ranked_by,
)
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import Sentence, Word, is_a, only, superlatives, tagged
from ttgraph.analysis.finished.spots import Amount, Name
from ttgraph.analysis.finished.vicinity import Vicinity
from ttgraph.analysis.finished.words import found_in
from ttgraph.documents import Passage
from ttgraph.reading import Item
from ttgraph.semantics import Ref

_NOUN_REACH = 4
_RIVAL = 0.5


@dataclass(frozen=True)
class _Cue:
    """Words that give a name a place."""

    start: int
    descending: bool = True
    position: int = 0
    noun: Item | None = None
    """The kind of thing that is ranked, if the words say."""
    word: Item | None = None
    is_sure: bool = False
    """Whether it can mean nothing else, so that a name which lacks that place is wrong."""


class Winners:
    def __init__(self, search: Search) -> None:
        self._search, self._report, self._cubes = search, search.report, search.cubes

    def rank(self, passage: Passage) -> None:
        sentences, ranked = self._report.sentences[passage], list[Pick]()
        for at, sentence in enumerate(sentences):
            figures = [a for each in sentences[at:] for a in each.figures]
            open_ones = [name for name in only(Name, sentence.words) if not name.claims]
            cues = list(self._cues(sentence)) if open_ones else []
            pairs = {name: cue for cue in reversed(cues) if (name := self._named(cue, open_ones))}
            for name in (name for name in open_ones if not name.claims):
                if not self._comes_next(name, ranked, pairs.get(name), figures) and name in pairs:
                    ranked = self._place(name, pairs[name], figures) or ranked
                if name.claims and ranked:
                    follow_totals(ranked, figures)
                if name.status == "unplaced":
                    _unplace_dated(name, figures)

    def _cues(self, sentence: Sentence) -> Iterator[_Cue]:
        cell = self._report.cells.get(sentence.passage)
        labels = [*cell.left[-1:], *cell.above] if cell and cell.left else []
        if not tagged(sentence.words, "measure", "table", "column") and (
            before := sentence.passage.before
        ):
            labels += [before] * (
                len(sentence.words) <= 2 and not only(Name, self._report.words([before]))
            )
        for each in (sentence, *(s for label in labels for s in self._report.sentences[label])):
            words, own = each.words, each is sentence
            for item in superlatives(words):
                at = words.index(item)
                order = [
                    n for n in tagged(words[max(at - 1, 0) : at], "number") if "ordinal" in n.flags
                ]
                position, noun = order[0].values[0] - 1 if order else 0, _noun(words[at + 1 :])
                descending = item.kind in ("max", "top")
                yield _Cue(item.start * own, descending, position, noun, item, own)
            for name, descending in (("first", True), ("last", False)):
                for start, end in found_in(each.text, name):
                    noun = _noun([word for word in words if word.start >= each.start + end])
                    yield _Cue((each.start + start) * own, descending, 0, noun)
            for item in (item for item in tagged(words, "number") if "ordinal" in item.flags):
                yield _Cue(item.start * own, position=item.values[0] - 1)

    def _named(self, cue: _Cue, names: list[Name]) -> Name | None:
        """The name that a cue is about: one of the kind that it says, or else the nearest."""
        sentence = self._report.sentence_of(names[0])
        clause = sum(at <= cue.start for at in sentence.breaks)

        def distance(name: Name) -> tuple[bool, bool, int, int]:
            before = sentence.words[: sentence.words.index(name)][-1:]
            is_kind = cue.noun is not None and self._is_of_kind(name, cue.noun)
            is_place = bool(before) and is_a(before[0], "prep")
            return (
                not is_kind,
                is_place,
                abs(sentence.clause(name) - clause),
                abs(name.start - cue.start),
            )

        nearest = min(names, key=distance)
        is_other, is_place = distance(nearest)[:2]
        # In "the largest order in Germany" and "Germany's best month", no name is ranked.
        is_time = cue.noun is not None and cue.noun.kind == "grain"
        return None if cue.noun and is_other and (is_place or is_time) else nearest

    def _is_of_kind(self, name: Name, noun: Item) -> bool:
        schema = self._cubes.schema
        for group in (pick.group for _, pick in name.picks):
            if noun.kind == "grain" and getattr(group, "grain", None) == noun.arg():
                return True
            if isinstance(group, Ref) and noun.kind != "grain":
                own, said = schema.plain(group), schema.plain(noun.ref)
                table = own[0] if own else group.table
                if (
                    group == noun.ref
                    or (own and own == said)
                    or (not said and table == noun.ref.table)
                ):
                    return True
        return False

    def _place(self, name: Name, cue: _Cue, figures: list[Amount]) -> list[Pick]:
        vicinity = Vicinity(name, self._report)
        if true_one := self._mistaken(name, cue, vicinity):
            return [true_one]
        offers = Offers[Ranking]()
        # Any name leads by some measure. Beside a figure that was not found, no guess will do.
        is_lost = any(f.status in ("unplaced", "ambiguous") for f in vicinity.sentence.figures)
        most = w.SAID if is_lost else w.POSSIBLE + w.NEAR
        for more, group in enumerate(groups_of(name, figures)[:2]):
            own = pick_in(name, group)
            assert own
            for cost, claim in orders_of(own, cue.word, vicinity, self._search).within(most):
                offers.add(Ranking(group, claim, cue.descending), cost + more)
        fits: list[tuple[float, Ranking]] = []
        for cost, ranking in offers.within():
            if fits and cost >= fits[0][0] + _RIVAL:
                break
            if holds(name, ranking, cue.position, self._cubes):
                fits.append((cost, ranking))
        stated = offers.within(w.SAID)
        is_kind = cue.noun is not None and self._is_of_kind(name, cue.noun)
        if stated and cue.is_sure and is_kind and (not fits or fits[0][0] >= w.AGAINST):
            self._contradict(name, stated[0][1], cue.position)
        elif fits:
            own = pick_in(name, fits[0][1].of)
            rows = [
                replace(r.by, picks=(*r.by.picks, own))
                for _, r in fits
                if own and r.of == own.group
            ]
            rivals = [fits[rows.index(claim)][1] for claim in self._search.distinct(rows)]
            if len(rivals) == 1 or self._has_figure(name, figures):
                return [self._follow(name, rivals[0], cue.position, figures)]
            choices = []
            for ranking in rivals:
                follow(name, ranking, cue.position, ())
                choices += name.claims
            name.status, name.claims = "ambiguous", choices
        elif (cue.word or is_kind or not cue.noun) and (not cue.position or self._is_next(name)):
            name.status = "unplaced"
        return []

    def _mistaken(self, name: Name, cue: _Cue, vicinity: Vicinity) -> Pick | None:
        """The winner, if the figure beside the name is the winner's, so that the name is wrong."""
        own = name.picks[0][1]
        lost = (f for f in vicinity.sentence.figures if f.status != "confirmed")
        for figure in (f for f in lost if f.evidence > w.UNSAID and own.group):
            for claim in (c for _, c in self._search.stated[figure] if own in c.picks):
                assert own.group
                ranking = Ranking(own.group, ranked_by(claim, [own]), cue.descending)
                for value, _ in self._cubes.ranked(ranking)[cue.position : cue.position + 1]:
                    pick = Pick(own.group, value, ranking=ranking, position=cue.position)
                    right = claim.repicked(own, pick)
                    if value != own.value and figure.fits(self._cubes.value(right) or 0):
                        figure.status, figure.claims = "confirmed", [right]
                        self._contradict(name, ranking, cue.position)
                        return pick
        return None

    def _is_next(self, name: Name) -> bool:
        sentence = self._report.sentence_of(name)
        return bool(found_in(sentence.text, "next") and sentence.figures)

    def _has_figure(self, name: Name, figures: list[Amount]) -> bool:
        picks = {pick for _, pick in name.picks}
        return any(f.claim and picks.intersection(f.claim.picks) for f in figures)

    def _contradict(self, name: Name, ranking: Ranking, position: int) -> None:
        follow(name, ranking, position, ())
        name.status = "contradicted" if self._cubes.ranked(ranking)[position:] else "unplaced"

    def _follow(self, name: Name, ranking: Ranking, position: int, figures: list[Amount]) -> Pick:
        pick = follow(name, ranking, position, figures)
        sentence = self._report.sentence_of(name)
        for other in only(Name, sentence.words[sentence.words.index(name) + 1 :]):
            if pick_in(other, ranking.of) or other.claims:
                break
            if own := attribute_of(other, pick, ranking.by, self._cubes):
                follow_attribute(other, own, name, figures)
        # The same name further on in its paragraph is still the winner's.
        for other in only(Name, self._report.words([name.passage])):
            is_again = other.start > name.start and other.text == name.text and not other.claims
            if is_again and not superlatives(self._report.sentence_of(other).words):
                follow(other, ranking, position, ())
        return pick

    def _comes_next(
        self, name: Name, ranked: list[Pick], cue: _Cue | None, figures: list[Amount]
    ) -> bool:
        """Whether it goes on with the ranking that was begun before it."""
        ranking = ranked[-1].ranking if ranked else None
        if (
            ranking is None
            or not pick_in(name, ranking.of)
            or (cue and cue.word and not cue.position)
        ):
            return False
        position, sentence = ranked[-1].position + 1, self._report.sentence_of(name)
        leaders = (n.claim.ranked for n in only(Name, sentence.words) if n.claim)
        leader = any(pick and pick.ranking == ranking for pick in leaders)
        is_announced = bool(found_in(sentence.text, "next"))
        if (leader or is_announced) and holds(name, ranking, position, self._cubes):
            ranked.append(self._follow(name, ranking, position, figures))
            return True
        before = sentence.passage.text[sentence.start : name.start]
        if found_in(before, "next") and not (cue and cue.position):
            name.status = "unplaced"
        return False


def _noun(words: list[Word]) -> Item | None:
    for word in words[:_NOUN_REACH]:
        if isinstance(word, Item) and word.kind in ("table", "column", "grain"):
            return word
        is_figure = isinstance(word, Amount) and word.status != "fixed"
        if is_figure or isinstance(word, Name) or is_a(word, "is", "prep", "have", "comma", "verb"):
            break
    return None


def _unplace_dated(name: Name, figures: list[Amount]) -> None:
    """A figure of one named day would be of that day for ever."""
    days = [pick for _, pick in name.picks if getattr(pick.group, "grain", None)]
    for figure in figures:
        if figure.claim and any(pick in days for pick in figure.claim.picks):
            figure.status = "unplaced"
