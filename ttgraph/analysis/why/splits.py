"""Ways to split a change. In each, the parts add up to the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ttgraph.analysis.why.cubes import BASE, NOW, PER_BASE, PER_NOW, Cubes, Floats, summed
from ttgraph.analysis.why.makeup import worked_out
from ttgraph.plans import Measure


@dataclass(frozen=True)
class Scale:
    """Turns sums into the figure's unit."""

    totals: Floats
    factor: float | None
    """Of a ratio. None for a figure that is a sum itself."""

    def change(self, sums: Floats, named: Floats | None = None) -> float:
        """What some rows add to the change.

        To a ratio they add by their own rate, and by gaining weight over the rows that are not
        `named`. What is left for those is then the change of their own rate alone.
        """
        if self.factor is None:
            return float(sums[NOW] - sums[BASE])
        totals = self.totals
        rest = totals if named is None else totals - named
        rest = rest if abs(rest[PER_BASE]) > 1e-9 * abs(totals[PER_BASE]) else totals
        usual = rest[BASE] / rest[PER_BASE]
        now = (sums[NOW] - usual * sums[PER_NOW]) / totals[PER_NOW]
        return float(self.factor * (now - (sums[BASE] - usual * sums[PER_BASE]) / totals[PER_BASE]))

    def levels(self, sums: Floats) -> tuple[float | None, float | None]:
        """The figure for some rows, now and in the base."""
        if self.factor is None:
            return float(sums[NOW]), float(sums[BASE])
        now, base = (
            float(self.factor * sums[top] / sums[per]) if sums[per] else None
            for top, per in ((NOW, PER_NOW), (BASE, PER_BASE))
        )
        return now, base

    def weights(self, sums: Floats) -> tuple[float, float]:
        """The percentage of a ratio's denominator that some rows hold, now and in the base."""
        now, base = (float(100 * sums[per] / self.totals[per]) for per in (PER_NOW, PER_BASE))
        return now, base


def by_value(cubes: Cubes) -> dict[int, Floats]:
    """For each dimension, the sums of each of its values."""
    return {
        dimension: summed(codes, root.sums)
        for root in cubes.roots
        for dimension, codes in root.codes.items()
        if codes.min() < codes.max()
    }


def mix_effect(sums: Floats) -> float:
    """How far NOW ÷ PER would have moved if each row had kept its rate, and only weights had moved.

    A row that is new has no earlier rate, so all that it brings is mix.
    """
    per_now, per_base = sums[:, PER_NOW], sums[:, PER_BASE]
    is_old = per_base != 0
    kept = np.where(is_old, per_now * sums[:, BASE] / np.where(is_old, per_base, 1), sums[:, NOW])
    return float(kept.sum() / per_now.sum() - sums[:, BASE].sum() / per_base.sum())


def most_telling(values: Mapping[int, Floats]) -> int:
    """The dimension whose values differed most in their rate, which is where a mix can matter."""

    def spread(sums: Floats) -> float:
        sums = sums[sums[:, PER_BASE] != 0]
        if len(sums) < 2:
            return 0.0
        weights, rates = np.abs(sums[:, PER_BASE]), sums[:, BASE] / sums[:, PER_BASE]
        return float(np.average((rates - np.average(rates, weights=weights)) ** 2, weights=weights))

    return max(values, key=lambda number: round(spread(values[number]), 12))


def turnover(pairs: Floats) -> tuple[dict[str, float], dict[str, int]]:
    """From each thing's figure now and in the base: what each kind adds, and how many there are."""
    now, base = pairs.T != 0
    kinds = {"new": now & ~base, "lost": base & ~now, "continued": now & base}
    changes = pairs[:, 0] - pairs[:, 1]
    return (
        {kind: float(changes[rows].sum()) for kind, rows in kinds.items()},
        {kind: int(rows.sum()) for kind, rows in kinds.items()},
    )


def term_effects(
    formula: Measure, now: Mapping[Measure, float], base: Mapping[Measure, float]
) -> dict[Measure, float] | None:
    """What each term adds. Terms move one at a time, in both orders: a product has no first."""

    def steps(order: Sequence[Measure]) -> dict[Measure, float]:
        values, found = dict(base), {}
        for term in order:
            before, values[term] = worked_out(formula, values), now[term]
            found[term] = worked_out(formula, values) - before
        return found

    try:
        forward, backward = steps(list(now)), steps(list(now)[::-1])
    except (ZeroDivisionError, KeyError):
        return None
    return {term: (forward[term] + backward[term]) / 2 for term in now}
