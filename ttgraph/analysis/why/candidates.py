"""One round of the walk: the slice, or the few sister slices, that moved least like the rest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from statistics import NormalDist

import numpy as np

from ttgraph.analysis.why.cubes import Cube, Cubes, Floats, Slice, summed
from ttgraph.analysis.why.movement import Movement

MOST_CONDITIONS = 3
MOST_SISTERS = 3
FALSE_ALARMS = 0.005
"""The chance, at each number of conditions, of naming a slice when there is only noise."""
WENT_ALONG = 1 / 3
"""Rows that made this share of a slice's move belong to it; under half as much, they do not."""
DETAIL = 0.15
"""A slice that scores under this share of the best one is a detail."""
_STAYED = 0.5
"""What is left of the score of a slice that stayed as it was, while the rest moved."""
_TIE = 1e-9
"""Scores this close are equal, so that even with no noise the simplest name for some rows wins."""
_BEAM = (16, 6, 3)
"""How many slices of one condition, of two and of three are kept from each look."""


@dataclass(frozen=True)
class Candidate:
    slices: tuple[Slice, ...]
    """One slice, or several that differ only in their one value."""
    features: Floats
    score: float
    """The square of how far it moved from the rest, over the variance of that."""
    move: float
    rest: float
    """The move of all the other rows."""

    @property
    def where(self) -> Slice:
        return self.slices[0]

    @property
    def moved(self) -> bool:
        """False for one that stands out by staying as it was while the rest moved."""
        return abs(self.move) > abs(self.rest) or self.move * self.rest < -(self.rest**2) / 2


class Search:
    def __init__(self, cubes: Cubes, movement: Movement) -> None:
        self.cubes, self._movement = cubes, movement
        self._whole = movement.features(cubes.finest.sums).sum(axis=0)
        self._seen: dict[frozenset[frozenset[tuple[int, int]]], Candidate] = {}
        self._price = 0.0
        """What one unit of surprise costs in score."""
        counts = (np.count_nonzero(np.bincount(c)) for r in cubes.roots for c in r.codes.values())
        varied = [int(count) for count in counts if count > 1]
        self._rivals = [
            max(sum(map(math.prod, combinations(varied, conditions))), 1)
            for conditions in range(MOST_CONDITIONS + 1)
        ]

    def best(self) -> Candidate | None:
        self._look_into((), may_ask=False)
        if not self._seen:
            return None
        first = self._ranked()[0]
        self._price = max(self._movement.noise([self.outside(first)]).factor, _TIE * first.score)
        for conditions, followed in enumerate(_BEAM[:-1], 1):
            singles = (c for c in self._ranked() if len(c.slices) == 1)
            for each in [c for c in singles if len(c.where) == conditions][:followed]:
                self._look_into(each.where, may_ask=False)
        if len(self.cubes.roots) > 1:
            self._ask_further()
        best = self._ranked()[0]
        return self._narrowed(self._widened(best)) if len(best.slices) == 1 else best

    def bar(self, found: Candidate) -> float:
        """The surprise that it needs, given how many others had the same chance."""
        sisters = self._rivals[1] ** ((len(found.slices) - 1) / 2)
        return bar_for(FALSE_ALARMS / (self._rivals[len(found.where)] * sisters))

    def may_stand_out(self, found: Candidate) -> bool:
        """A test that needs no query. For the first slice it is loose, since a narrower one
        inside it may stand out more."""
        noise = self._movement.noise([self.outside(found)])
        return noise.surprise(found.score) > self.bar(found) / (1 if self.cubes.left_out else 2)

    def outside(self, found: Candidate) -> Cube:
        """Cells at hand that have none of its rows."""
        root = max((r for r in self.cubes.roots if r.holds(found.where[:1])), key=len)
        for where in found.slices:
            root = root.only(~root.inside(tuple(pair for pair in where if pair[0] in root.codes)))
        return root

    def _ask_further(self) -> None:
        """Cross the most promising slices with the dimensions of the other cubes."""
        asked: list[Slice] = []
        while len(asked) < MOST_CONDITIONS:
            ranked = self._ranked()
            if self.may_stand_out(ranked[0]):
                ranked = ranked[:1]
            elif self.cubes.left_out or len(asked) > 1:
                return
            fresh = (c.where for c in ranked if len(c.slices) == 1 and c.where not in asked)
            if (where := next(fresh, None)) is None:
                return
            asked.append(where)
            self._look_into(where, may_ask=True)

    def _look_into(self, where: Slice, *, may_ask: bool) -> None:
        if len(where) < MOST_CONDITIONS:
            for cube in self.cubes.under(where, may_ask=may_ask):
                for found in self._children(where, cube):
                    self._seen.setdefault(frozenset(map(frozenset, found.slices)), found)

    def _children(self, where: Slice, cube: Cube) -> Iterator[Candidate]:
        features = self._movement.features(cube.sums)
        whole = self._whole if where else features.sum(axis=0)
        for dimension, codes in cube.codes.items():
            if not len(codes) or codes.min() == codes.max():
                continue
            parts = summed(codes, features)
            scores, own, rest = self._movement.scores(parts, whole)
            for code in map(int, np.argsort(-scores)[: _BEAM[len(where)]]):
                if scores[code] > 0:
                    child = (*where, (dimension, code))
                    yield Candidate((child,), parts[code], scores[code], own[code], rest[code])
            if not where:
                yield from self._sisters(dimension, parts, whole)

    def _sisters(self, dimension: int, parts: Floats, whole: Floats) -> Iterator[Candidate]:
        """Values that moved the same way. Taken singly, each makes the other look usual."""
        moves = self._movement.moves(parts)
        strength = moves.move / np.sqrt(moves.variance)
        order = np.argsort(-strength * np.sign(strength[np.abs(strength).argmax()]))
        for count in range(2, min(MOST_SISTERS, int(parts.any(axis=1).sum()) - 1) + 1):
            codes = order[:count]
            slices = tuple(((dimension, int(code)),) for code in codes)
            found = self._candidate(slices, parts[codes].sum(axis=0), whole)
            ways = (moves.move[codes] - found.rest) / ((found.move - found.rest) or math.inf)
            scores = ways**2 / moves.variance[codes]
            if found.moved and ways.min() > WENT_ALONG and scores.min() > DETAIL * scores.max():
                yield found

    def _candidate(self, slices: tuple[Slice, ...], features: Floats, whole: Floats) -> Candidate:
        score, own, rest = (each[0] for each in self._movement.scores(features[None], whole))
        return Candidate(slices, features, score, own, rest)

    def _ranked(self) -> list[Candidate]:
        def worth(found: Candidate) -> float:
            # Of a slice and all the rest, which score alike, the one that moved is the news.
            return found.score * (1 if found.moved else _STAYED) - self._price * self.bar(found)

        return sorted(self._seen.values(), key=worth, reverse=True)

    def _widened(self, found: Candidate) -> Candidate:
        """Without each condition whose other values went along."""
        for pair in found.where[::-1] if len(found.where) > 1 else ():
            where = tuple(other for other in found.where if other != pair)
            if cubes := self.cubes.under(where, may_ask=False):
                features = self._movement.features(cubes[0].sums).sum(axis=0)
                wider = self._candidate((where,), features, self._whole)
                if not self._is_left_behind(wider, found, WENT_ALONG):
                    return self._widened(wider)
        return found

    def _narrowed(self, found: Candidate) -> Candidate:
        """With each further condition whose other values clearly did not go along."""
        self._look_into(found.where, may_ask=False)
        for child in self._ranked():
            is_child = (
                set(found.where) < set(child.where) and not child.where[len(found.where) + 1 :]
            )
            is_better = is_child and child.moved and child.score > found.score
            if is_better and self._is_left_behind(found, child, WENT_ALONG / 2):
                return self._narrowed(child)
        return found

    def _is_left_behind(self, wide: Candidate, narrow: Candidate, share: float) -> bool:
        """Whether the rows in `wide` alone made less than `share` of the move of `narrow`."""
        apart = self._candidate(narrow.slices, narrow.features, wide.features)
        way = (apart.rest - wide.rest) / ((apart.move - wide.rest) or math.inf)
        noise = self._movement.noise([self.outside(wide)])
        is_clear = not noise.freedom or noise.surprise(apart.score) > bar_for(FALSE_ALARMS)
        return bool(way < share and apart.score > 0 and is_clear)


@cache
def bar_for(chance: float) -> float:
    """The square that a normal variable passes with this chance."""
    return NormalDist().inv_cdf(chance / 2) ** 2
