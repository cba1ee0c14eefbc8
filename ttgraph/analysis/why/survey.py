"""The figure's rows as cubes: which dimensions to ask for together, and whether they add up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from ttgraph.analysis.why.asking import Asker, Key, Table
from ttgraph.analysis.why.comparison import Comparison
from ttgraph.analysis.why.cubes import (
    BASE,
    NOW,
    ROWS_BASE,
    ROWS_NOW,
    WIDTH,
    Cube,
    Cubes,
    Floats,
    Slice,
)
from ttgraph.analysis.why.dimensions import Dimension, packed
from ttgraph.analysis.why.makeup import Columns
from ttgraph.plans import And, Compare, Condition, IsNull, Not
from ttgraph.semantics import Refusal
from ttgraph.sources import Field

SLICE_STAGE = "slice"
ONE_CUBE_ROWS = 50_000
"""Up to this many rows of data, one query asks for all the dimensions at once."""


@dataclass(frozen=True, eq=False)
class _Part:
    numbers: tuple[int, ...]
    table: Table
    cubes: dict[Key, Cube] = field(default_factory=dict)


class Survey:
    def __init__(
        self,
        asker: Asker,
        comparison: Comparison,
        dimensions: Sequence[Dimension],
        columns: Columns,
        totals: Table,
        *,
        is_small_table: bool,
    ) -> None:
        self._is_small_table = is_small_table
        self._asker, self._comparison, self._totals = asker, comparison, totals
        self._columns = columns
        self.dimensions = dimensions
        self._codes: list[dict[Any, int]] = [{} for _ in dimensions]
        self._parts: list[_Part] = []
        self.adds_up = True
        self.fields: dict[int, Field] = {}

    def take(self, *, may_overlap: bool) -> None:
        """Ask for the cubes. `may_overlap` allows slices that share things, as a last resort."""
        numbers = range(len(self.dimensions))
        asked = [(each, self._asked(each)) for each in self._sets(numbers)]
        self._parts = [part for _, part in asked if part and self._is_whole(part)]
        doubted = [n for each, part in asked if part not in self._parts for n in each]
        if not doubted:
            return
        known = {each: part for each, part in asked if len(each) == 1}
        singles = [known[n,] if (n,) in known else self._asked((n,)) for n in doubted]
        whole = [part for part in singles if part and self._is_whole(part)]
        if len(whole) > 1:
            merged = map(self._asked, self._sets([part.numbers[0] for part in whole]))
            whole = [part for part in merged if part and self._is_whole(part)]
        self._parts += whole
        if may_overlap and not self._parts:
            self._parts, self.adds_up = [part for part in singles if part], False

    def cubes(self, key: Key) -> Cubes:
        roots = (self._cube(part, key) for part in self._parts)
        # In a section, a query for one row's slice would make the cost grow with the rows.
        may_ask = not self._asker.per and not self._comparison.groups
        return Cubes(tuple(filter(len, roots)), self._fetch if may_ask else None, self.adds_up)

    def totals(self, key: Key) -> Floats:
        return np.array([self._totals.value(key, measure) or 0.0 for measure in self._columns])

    def values(self, where: Slice) -> list[tuple[int, Any]]:
        """Each condition's dimension, and its stored value."""
        return [(number, list(self._codes[number])[code]) for number, code in where]

    def conditions(self, where: Slice) -> tuple[Condition, ...]:
        refs = ((self.dimensions[number].ref, value) for number, value in self.values(where))
        return tuple(
            IsNull(ref) if value is None else Compare(ref, "=", _plain(value))
            for ref, value in refs
        )

    def sql_for(self, where: Slice) -> str:
        """The query whose rows add up to a slice."""
        numbers = {number for number, _ in where}
        return next(part.table.sql for part in self._parts if numbers <= set(part.numbers))

    def figures(
        self, cubes: Cubes, where: Slice, left_out: tuple[Slice, ...], labels: Sequence[str]
    ) -> tuple[Floats, str] | None:
        """The sums of a slice without some others, and their query. Each condition has a frame."""
        asker = self._asker
        for label in labels:
            asker = asker.below(SLICE_STAGE, label)
        if cubes.fetch:
            tests = (*self.conditions(where), *self._outside(left_out))
            plan = self._comparison.asking(*filter(None, self._columns), where=tests)
            table = asker.ask(plan, labels[-1])
            return np.array([table.value((), each) or 0.0 for each in self._columns]), table.sql
        every = tuple(pair for each in (where, *left_out) for pair in each)
        for root in (root for root in cubes.roots if root.holds(every)):
            rows = root.inside(where)
            for other in left_out:
                rows &= ~root.inside(other)
            return root.sums[rows].sum(axis=0), self.sql_for(every)
        return None

    def _outside(self, slices: tuple[Slice, ...]) -> list[Condition]:
        each = map(self.conditions, slices)
        return [Not(And(tests) if len(tests) > 1 else tests[0]) for tests in each]

    def _sets(self, numbers: Sequence[int]) -> list[tuple[int, ...]]:
        rows = sum(self.totals(key)[[ROWS_NOW, ROWS_BASE]].sum() for key in self._totals.rows)
        is_small = self._comparison.groups or 0 < rows <= ONE_CUBE_ROWS or self._is_small_table
        sizes = {n: max(self.dimensions[n].values, len(self._codes[n])) for n in numbers}
        return [tuple(numbers)] if is_small and numbers else packed(sizes)

    def _asked(self, numbers: tuple[int, ...], where: tuple[Condition, ...] = ()) -> _Part | None:
        groups = tuple(self.dimensions[number].ref for number in numbers)
        plan = self._comparison.asking(*filter(None, self._columns), groups=groups, where=where)
        try:
            table = self._asker.ask(plan, ", ".join(self.dimensions[n].name for n in numbers))
        except Refusal:
            if self._comparison.groups and len(numbers) == 1:
                raise
            return None
        self.fields |= {n: table.fields[ref] for n, ref in zip(numbers, groups, strict=True)}
        return None if table.truncated else _Part(numbers, table)

    def _is_whole(self, part: _Part) -> bool:
        """Whether its cells add up to the figure, as those of a distinct count may not."""
        for key in self._totals.rows:
            sums = self._cube(part, key).sums
            gap = np.abs(sums.sum(axis=0) - self.totals(key))
            gap[[ROWS_NOW, ROWS_BASE]] = 0
            if (gap > 1e-6 * np.abs(sums).sum(axis=0)).any():
                return False
        return True

    def _cube(self, part: _Part, key: Key) -> Cube:
        if key not in part.cubes:
            part.cubes[key] = self._read(part, key)
        return part.cubes[key]

    def _read(self, part: _Part, key: Key) -> Cube:
        rows = part.table.rows.get(key, [])
        columns = list(zip(*rows, strict=True)) or [()] * len(part.table.plan.columns)
        codes = {}
        for number, column in zip(part.numbers, columns, strict=False):
            known = self._codes[number]
            for value in sorted(set(column) - known.keys(), key=str):
                known[value] = len(known)
            codes[number] = np.fromiter(map(known.__getitem__, column), np.intp, len(rows))
        sums = np.zeros((len(rows), WIDTH))
        for place, measure in enumerate(self._columns):
            if measure is not None:
                sums[:, place] = np.nan_to_num(np.array(columns[part.table.place(measure)], float))
        if self._columns[ROWS_NOW] is None:
            # Each cell is then taken for one row.
            sums[:, [ROWS_NOW, ROWS_BASE]] = sums[:, [NOW, BASE]] != 0
        return Cube(codes, sums)

    def _fetch(
        self, numbers: tuple[int, ...], where: Slice, left_out: tuple[Slice, ...]
    ) -> Cube | None:
        part = self._asked(numbers, (*self.conditions(where), *self._outside(left_out)))
        return self._read(part, ()) if part else None


def _plain(value: Any) -> bool | int | float | str:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value if isinstance(value, bool | int | float) else str(value)
