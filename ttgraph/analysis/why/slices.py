"""The slices that the walk found, each with its name and its part of the change."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ttgraph.analysis.why.cubes import Cubes, Floats, Slice
from ttgraph.analysis.why.explanation import Piece
from ttgraph.analysis.why.splits import Scale
from ttgraph.analysis.why.survey import Survey
from ttgraph.charts import inline
from ttgraph.language import Formatter, listed

TRIFLE = 0.02
"""A slice that stands out, and is less than this share of the change, does not explain it."""
_A_WORD = re.compile(r"[^\W\d]{2}")


class Slices:
    def __init__(self, survey: Survey, cubes: Cubes, scale: Scale, formatter: Formatter) -> None:
        self._survey, self._cubes, self._scale = survey, cubes, scale
        self._formatter = formatter
        self._words = formatter.phrases("why")

    def drivers(self, found: list[Slice], by_weight: list[Slice], change: float) -> list[Piece]:
        """Rows that two slices share count in the first, so that the parts add up."""
        taken: dict[Slice, tuple[Floats, str, bool]] = {}
        for where in (tuple(sorted(each)) for each in found):
            if any(set(earlier) <= set(where) for earlier in taken):
                continue
            shared = tuple(earlier for earlier in taken if self._may_share(earlier, where))
            labels = [self._name(where[: n + 1]) for n in range(len(where))]
            if figures := self._survey.figures(self._cubes, where, shared, labels):
                sums, sql = figures
                if abs(self._scale.change(sums, sums)) > TRIFLE * abs(change):
                    taken[where] = sums, sql, bool(shared)
        named = np.sum([sums for sums, _, _ in taken.values()], axis=0)
        weighed = [set(where) for where in by_weight]
        return [
            replace(
                self._piece(where, sums, sql, named),
                weights=self._scale.weights(sums) if set(where) in weighed else None,
                apart=apart,
            )
            for where, (sums, sql, apart) in taken.items()
        ]

    def largest(
        self, values: dict[int, Floats], count: int, change: float
    ) -> tuple[int, list[Piece]]:
        """The first dimension that has a few values, and its largest parts."""
        present = {n: np.count_nonzero(sums.any(axis=1)) for n, sums in values.items()}
        number = min(values, key=lambda n: (present[n] > 4 * count, n))
        changes = [self._scale.change(sums) for sums in values[number]]
        codes = sorted(range(len(changes)), key=lambda code: -abs(changes[code]))[:count]
        sql = self._survey.sql_for(((number, 0),))
        kept = (code for code in codes if abs(changes[code]) > TRIFLE * abs(change))
        return number, [self._piece(((number, c),), values[number][c], sql) for c in kept]

    def _may_share(self, one: Slice, other: Slice) -> bool:
        both = (*one, *other)
        if len(dict(both)) < len(set(both)):
            return False
        return all(root.inside(both).any() for root in self._cubes.roots if root.holds(both))

    def _piece(self, where: Slice, sums: Floats, sql: str, named: Floats | None = None) -> Piece:
        survey, scale = self._survey, self._scale
        stored = {survey.dimensions[n].name: value for n, value in survey.values(where)}
        return Piece(stored, self._name(where), scale.change(sums, named), *scale.levels(sums), sql)

    def _name(self, where: Slice) -> str:
        names = (self._named(number, value) for number, value in self._survey.values(where))
        return str(self._words["within"].join(names))

    def _named(self, number: int, value: Any) -> str:
        """A word stands alone, and a code or a number has its dimension before it."""
        field = self._survey.fields[number]
        label = inline(field.label)
        if value is None or value == "":
            return str(self._words["no_value"].format(label=label))
        shown = dict(field.names).get(str(value)) or value
        is_word = isinstance(shown, str) and _A_WORD.search(shown)
        if is_word and shown.casefold() not in listed("bare_values", "why"):
            return str(shown)
        shown = self._formatter.value(shown) if isinstance(shown, bool) else shown
        return str(self._words["coded"].format(label=label, value=shown))
