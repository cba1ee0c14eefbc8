"""How far a set of rows moved for its size, and how far chance alone would have moved it.

Chance is measured on the data themselves: by how much the small cells differ from the common
movement. Orders that come at random and a tidy grid of monthly figures so get the noise they have.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ttgraph.analysis.why.cubes import (
    BASE,
    NOW,
    PER_BASE,
    PER_NOW,
    ROWS_BASE,
    ROWS_NOW,
    Cube,
    Floats,
    summed,
)

FEW = 8
"""Fewer cells or slices than this say little about their own noise."""
_TINY = 1e-18
_RARE = 0.1
"""A whole number that is below the number of rows in this share of the cells counts events."""
_PAIRED = 0.8
"""The share of a ratio's weight that must be in cells with both periods, to measure noise there."""


@dataclass(frozen=True)
class Moves:
    """For each of some sets of rows."""

    move: Floats
    """Its change, as a share of its size."""
    variance: Floats
    """Of `move`, up to a factor that all sets share. Infinite if the set cannot be compared."""
    size: Floats


@dataclass(frozen=True)
class Noise:
    factor: float
    """What `Moves.variance` must be multiplied by."""
    freedom: int
    """The number of cells that this rests on, less the movements that were fitted to them."""

    def surprise(self, score: float) -> float:
        """A squared t statistic, as the square of a normal one that is as unlikely."""
        if self.freedom < 1:
            return 0.0
        return (self.freedom - 0.5) * math.log1p(score / max(self.factor, _TINY) / self.freedom)


class Movement(ABC):
    """One kind of figure, with one rule for how noise grows with size."""

    _rule: str

    @property
    def is_lumps(self) -> bool:
        return self._rule == "lumps"

    @abstractmethod
    def as_lumps(self) -> "Movement":
        """The same figure under the rule of rows that come at random, whose factor is near 1."""

    @abstractmethod
    def features(self, sums: Floats) -> Floats:
        """Columns for each cell, which may be added up over any set of cells."""

    @abstractmethod
    def moves(self, features: Floats) -> Moves: ...

    def cells(self, cube: Cube) -> Floats:
        """The features of the finest cells in which noise can be measured."""
        return self.features(cube.sums)

    def scores(self, parts: Floats, whole: Floats) -> tuple[Floats, Floats, Floats]:
        """How unlike the rest of `whole` each part moved; then its move, and that of the rest."""
        left = whole - parts
        left[np.abs(left) < 1e-9 * np.abs(whole)] = 0
        own, rest = self.moves(parts), self.moves(left)
        return (own.move - rest.move) ** 2 / (own.variance + rest.variance), own.move, rest.move

    def noise(self, cubes: Iterable[Cube]) -> Noise:
        """Measured on the cells of `cubes`, each of which has a movement of its own."""
        parts = [self._deviations(cube) for cube in cubes if len(cube)]
        freedom = sum(max(len(squares) - 1, 0) for squares, _, _ in parts)
        if not freedom:
            return Noise(0.0, 0)
        squares, variance, size = map(np.concatenate, zip(*parts, strict=True))
        # Small slices are like the usual cell, and large ones like the heavy cells.
        factor = max(
            (squares / variance).mean(), (squares * size**2).sum() / (variance * size**2).sum()
        )
        return Noise(float(factor) * len(squares) / freedom, freedom)

    def misfit(self, cube: Cube) -> float:
        """How badly its rule fits the cells: the negative log likelihood of a Cauchy law,
        under which the few cells that really moved do not decide."""
        squares, variance, _ = self._deviations(cube)
        if not len(squares):
            return 0.0
        variance = variance * (np.median(squares / variance) + _TINY)
        return float((np.log(variance) / 2 + np.log1p(squares / variance)).mean())

    def _deviations(self, cube: Cube) -> tuple[Floats, Floats, Floats]:
        features = self.cells(cube)
        cells, common = self.moves(features), self.moves(features.sum(axis=0, keepdims=True))
        kept = np.isfinite(cells.variance)
        return (cells.move[kept] - common.move[0]) ** 2, cells.variance[kept], cells.size[kept]


class Amount(Movement):
    """A sum. Its size is the mean of both periods, so that a new or a lost slice has one too."""

    def __init__(self, rule: str, columns: tuple[int, int] = (NOW, BASE)) -> None:
        self._rule, self._columns = rule, columns

    def as_lumps(self) -> Movement:
        return Amount("lumps", self._columns)

    def features(self, sums: Floats) -> Floats:
        now, base = (sums[:, column] for column in self._columns)
        both, rows = np.abs(now) + np.abs(base), _rows(sums)
        spread = {"lumps": both**2 / rows, "counts": both, "even": rows * (both > 0)}[self._rule]
        return np.stack([now - base, both / 2, spread], axis=1)

    def moves(self, features: Floats) -> Moves:
        change, size, spread = features.T
        known = (size > 0) & (spread > 0)
        safe = np.where(known, size, 1.0)
        return Moves(change / safe, np.where(known, spread / safe**2, np.inf), size)


class Rate(Movement):
    """A ratio of two sums. One that can be negative moves in its own unit, others in proportion."""

    def __init__(self, rule: str, *, signed: bool) -> None:
        self._rule, self._signed = rule, signed

    def as_lumps(self) -> Movement:
        return Rate("lumps", signed=self._signed)

    def features(self, sums: Floats) -> Floats:
        top = np.abs(sums[:, NOW]) + np.abs(sums[:, BASE])
        per, rows = np.abs(sums[:, PER_NOW]) + np.abs(sums[:, PER_BASE]), _rows(sums)
        spread = {"lumps": top**2 / rows, "counts": top, "even": per**2 / rows}[self._rule]
        return np.column_stack([sums[:, [NOW, BASE, PER_NOW, PER_BASE]], spread])

    def moves(self, features: Floats) -> Moves:
        now, base, per_now, per_base, spread = features.T
        known = (per_now > 0) & (per_base > 0) & (spread > 0) & (self._signed | (now + base > 0))
        per_now, per_base = np.where(known, per_now, 1.0), np.where(known, per_base, 1.0)
        level = np.where(known & (not self._signed), (now + base) / (per_now + per_base), 1.0)
        variance = np.where(known, spread / (per_now * per_base) / level**2, np.inf)
        move = np.where(known, (now / per_now - base / per_base) / level, 0.0)
        return Moves(move, variance, level * np.sqrt(per_now * per_base))

    def cells(self, cube: Cube) -> Floats:
        # A cell with one period only has no movement, so sparse cells are merged.
        features = merged = self.features(cube.sums)
        kept = sorted(cube.codes, key=lambda dimension: cube.codes[dimension].max(initial=0))
        while len(kept) > 1 and _paired_share(merged) < _PAIRED:
            kept.pop()
            merged = summed(cube.groups(kept), features)
        return merged


def rules_for(
    cube: Cube, *, is_ratio: bool, columns: tuple[int, int] = (NOW, BASE)
) -> list[Movement]:
    """The ways in which the noise of a cube's figure may grow with size.

    `lumps`: rows that come at random, each about as large as the others in its cell.
    `counts`: as for a count of rare events. `even`: every row is as noisy as any other.
    """
    signed = bool((cube.sums[:, [NOW, BASE]] < 0).any())
    top = cube.sums[:, NOW] + cube.sums[:, BASE]
    is_rare = not signed and (top % 1 == 0).all() and (top < _rows(cube.sums)).mean() > _RARE
    rules = ("counts",) if is_ratio and is_rare else ("counts", "lumps", "even")
    return [Rate(rule, signed=signed) if is_ratio else Amount(rule, columns) for rule in rules]


def _rows(sums: Floats) -> Floats:
    return np.maximum(sums[:, ROWS_NOW] + sums[:, ROWS_BASE], 1)


def _paired_share(features: Floats) -> float:
    per = np.abs(features[:, 2:4])
    return float(per[per.all(axis=1)].sum() / max(per.sum(), _TINY))
