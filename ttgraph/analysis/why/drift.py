"""How far whole values drift from period to period, beyond the noise of their own rows.

Noise shrinks as a slice grows, and drift does not. So a large slice that moved by a few percent is
far outside its noise, and may still be just like every other.
"""

import numpy as np

from ttgraph.analysis.why.candidates import Candidate
from ttgraph.analysis.why.cubes import Cubes, summed
from ttgraph.analysis.why.movement import FEW, Movement, Noise

_WITH_THE_REST = 1.25
"""The rows that a slice is set against drift too, as the mean of about four values does."""


def surprise_over_drift(found: Candidate, rest: Cubes, movement: Movement) -> float | None:
    """Its surprise if each of its conditions drifts as the values in `rest` do.

    None if those show no drift. It is estimated as DerSimonian and Laird do for random effects.
    """
    noise = movement.noise([rest.finest]) if rest.roots else Noise(0.0, 0)
    if noise.factor <= 0:
        return None
    scatter, weight, freedom = 0.0, 0.0, 0
    for root in rest.roots:
        features = movement.features(root.sums)
        for codes in root.codes.values():
            values = movement.moves(summed(codes, features))
            known = np.isfinite(values.variance)
            moves, weights = values.move[known], 1 / (values.variance[known] * noise.factor)
            if len(moves) > 1:
                scatter += float(weights @ (moves - np.average(moves, weights=weights)) ** 2)
                weight += float(weights.sum() - weights @ weights / weights.sum())
                freedom += len(moves) - 1
    if freedom < FEW or scatter <= freedom or weight <= 0:
        return None
    square = (found.move - found.rest) ** 2
    scale = _WITH_THE_REST * len(found.where) / weight
    variance = noise.factor * square / found.score + (scatter - freedom) * scale
    # Satterthwaite's rule: the less of the variance rests on these few values, the surer it is.
    surer = int(freedom * (variance / (scatter * scale)) ** 2)
    return Noise(variance, max(freedom, min(surer, noise.freedom))).surprise(square)
