"""A figure in two periods, summed by several dimensions at once, and cut further in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.intp]

Slice = tuple[tuple[int, int], ...]
"""Pairs of a dimension's number and a value's code, in the order in which the walk took them."""

NOW, BASE, ROWS_NOW, ROWS_BASE, PER_NOW, PER_BASE = range(6)
"""The columns of `Cube.sums`. `PER` is a ratio's denominator, or the volume behind a value."""
WIDTH = 6


@dataclass(frozen=True)
class Cube:
    """One row of sums for each combination of values that occurs."""

    codes: dict[int, Codes]
    """For each of its dimensions, the value in each row."""
    sums: Floats

    def __len__(self) -> int:
        return len(self.sums)

    def holds(self, where: Slice) -> bool:
        return all(dimension in self.codes for dimension, _ in where)

    def inside(self, where: Slice) -> Flags:
        found = np.ones(len(self), bool)
        for dimension, code in where:
            found &= self.codes[dimension] == code
        return found

    def only(self, rows: Flags) -> "Cube":
        return Cube({d: codes[rows] for d, codes in self.codes.items()}, self.sums[rows])

    def groups(self, dimensions: Sequence[int]) -> Codes:
        """For each row, a number that it shares with those that agree in `dimensions`."""
        found = np.zeros(len(self), np.intp)
        for codes in (self.codes[dimension] for dimension in dimensions):
            found = found * (codes.max(initial=0) + 1) + codes
            if found.max(initial=0) > 4 * len(self):
                found = np.unique(found, return_inverse=True)[1]
        return found

    def less(self, part: "Cube") -> "Cube":
        """This cube without the rows of data that `part` sums up."""
        codes = {d: np.concatenate([own, part.codes[d]]) for d, own in self.codes.items()}
        both = Cube(codes, np.concatenate([self.sums, -part.sums]))
        groups = both.groups(list(codes))
        left = summed(groups, both.sums)
        # What floats leave of a sum that cancels would pass for a tiny cell.
        left[np.abs(left) < 1e-9 * summed(groups, np.abs(both.sums))] = 0
        rest = Cube(self.codes, left[groups[: len(self)]])
        return rest.only(np.asarray(rest.sums.any(axis=1)))


def summed(groups: Codes, columns: Floats) -> Floats:
    """The sums of `columns` for each group's number."""
    return np.stack([np.bincount(groups, column) for column in columns.T], axis=1).astype(float)


Fetch = Callable[[tuple[int, ...], Slice, tuple[Slice, ...]], Cube | None]
"""Asks the data for a cube of some dimensions, inside one slice and outside some others."""


@dataclass(frozen=True)
class Cubes:
    """Cubes of the same rows, each by other dimensions. Small data need only one."""

    roots: tuple[Cube, ...]
    fetch: Fetch | None = None
    """None where no more queries may be made."""
    adds_up: bool = True
    """False for a count of things that can be in several slices, such as customers."""
    left_out: tuple[Slice, ...] = ()
    _fetched: dict[tuple[int, frozenset[tuple[int, int]]], Cube] = field(default_factory=dict)

    @property
    def finest(self) -> Cube:
        return max(self.roots, key=len)

    def under(self, where: Slice, *, may_ask: bool) -> list[Cube]:
        """The cubes of one slice: those at hand, and with `may_ask` the others too."""
        found = (self._under(number, where, may_ask) for number in range(len(self.roots)))
        return [cube for cube in found if cube is not None]

    def sums(self, where: Slice) -> Floats | None:
        """The sums of one slice, if they can be had."""
        cubes = self.under(where, may_ask=False) or self.under(where, may_ask=True)
        return np.asarray(cubes[0].sums.sum(axis=0)) if cubes else None

    def without(self, where: Slice) -> "Cubes":
        """The same for all the other rows."""
        roots = []
        for number, root in enumerate(self.roots):
            if root.holds(where):
                roots.append(root.only(~root.inside(where)))
            elif self.adds_up and (part := self._under(number, where, may_ask=True)) is not None:
                roots.append(root.less(part))
        kept = tuple(root for root in roots if len(root))
        return replace(self, roots=kept, left_out=(*self.left_out, where), _fetched={})

    def _under(self, number: int, where: Slice, may_ask: bool) -> Cube | None:
        root = self.roots[number]
        own = tuple(pair for pair in where if pair[0] in root.codes)
        others = tuple(pair for pair in where if pair not in own)
        if others:
            key = number, frozenset(others)
            if key not in self._fetched:
                asked = (
                    may_ask and self.fetch and self.fetch(tuple(root.codes), others, self.left_out)
                )
                if not isinstance(asked, Cube):
                    return None
                self._fetched[key] = asked
            root = self._fetched[key]
        return root.only(root.inside(own)) if own else root
