"""The walk down the dimensions, to the slices that moved more than their size explains."""

import math
from dataclasses import replace

import numpy as np

from ttgraph.analysis.why.candidates import DETAIL, FALSE_ALARMS, Candidate, Search, bar_for
from ttgraph.analysis.why.cubes import ROWS_BASE, Cube, Cubes, Slice, summed
from ttgraph.analysis.why.drift import surprise_over_drift
from ttgraph.analysis.why.movement import FEW, Movement, Noise

MOST_SLICES = 4
MOST_TOGETHER = 3
APART = 0.5
"""A slice's move must differ from that of the rest by this share of the latter."""
CLEAR = 1.5
"""The last slice that is named must score this many times the first that is not."""
SIGNIFICANCE = 0.05
"""Of a test that is made once, and not for each of many slices."""
_UNEVEN_ROWS = 3.0
"""A cautious noise factor for rows that come at random: 1 would be rows of one size."""
_AGAINST_A_TARGET = 4.0
"""Rows shared by two periods vary this many times more than the same rows against a fixed sum."""


def best_fitting(cubes: Cubes, rules: list[Movement]) -> Movement:
    """The rule of noise that fits best, away from the slice that the first rule finds."""
    if len(rules) == 1:
        return rules[0]
    search = Search(replace(cubes, fetch=None), rules[0])
    best = search.best()
    cells = search.outside(best) if best else cubes.finest
    cells = cells if len(cells) >= FEW else cubes.finest
    # Rows that come at random are the usual case, so another rule must fit clearly better.
    lead = bar_for(SIGNIFICANCE) / 2
    return min(rules, key=lambda rule: rule.misfit(cells) * len(cells) - lead * rule.is_lumps)


def walk(cubes: Cubes, movement: Movement) -> list[Slice]:
    """The slices that stand out, best first. Each is judged without those before it."""
    found: list[Candidate] = []
    doubtful: list[tuple[Candidate, Search]] = []
    while cubes.roots and len(doubtful) + sum(len(each.slices) for each in found) < MOST_SLICES:
        search = Search(cubes, movement)
        best = search.best()
        if best is None or (found and best.score < DETAIL * found[0].score):
            break
        if len(cubes.roots) > 1 and not search.may_stand_out(best):
            break
        rest = cubes
        for where in best.slices:
            rest = rest.without(where)
        # A few that stand out make each other look like noise, so they are also tried together.
        tried = [*doubtful, (best, search)]
        unusual = [_stands_out(*each, rest, movement, len(tried)) for each in tried]
        count = [*unusual, False].index(False)
        others = [each for each, _ in tried[count:]]
        if count and _is_clear(tried[count - 1][0], others[0] if others else _best(rest, movement)):
            found, doubtful = [*found, *(each for each, _ in tried[:count])], []
            if others:
                break
        elif not others or not (found or len(cubes.roots) > 1 or len(tried) >= MOST_TOGETHER):
            doubtful = tried
        else:
            break
        cubes = rest
    return [where for each in found for where in each.slices]


def is_beyond_noise(cubes: Cubes, movement: Movement) -> bool | None:
    """Whether all the rows together moved more than their noise would; None if it is unknown."""
    noise = _noise([cubes.finest], cubes, movement)
    whole = movement.moves(movement.features(cubes.finest.sums).sum(axis=0, keepdims=True))
    if noise.freedom < 2:
        return None
    if noise.surprise(float(whole.move[0] ** 2 / whole.variance[0])) > bar_for(SIGNIFICANCE):
        return True
    # Among a few cells, one that really moved would pass for the noise of all.
    return None if noise.freedom + 1 < FEW else False


def _stands_out(
    found: Candidate, search: Search, rest: Cubes, movement: Movement, among: int
) -> bool:
    if abs(found.move - found.rest) < max(APART * abs(found.rest), 1e-6):
        return False
    inside = [max(search.cubes.under(where, may_ask=False), key=len) for where in found.slices]
    cells = [rest.finest] if rest.roots else []
    if sum(map(len, cells)) < 4 * FEW:
        cells += inside
    noise, bar = _noise(cells, rest, movement), search.bar(found) * (CLEAR if among > 1 else 1)
    if noise.freedom < 2 and abs(found.rest) < 1e-3 * abs(found.move):
        return True
    if noise.freedom < FEW:
        # With too few cells to measure noise, the number of rows still bounds it.
        lumps, own = movement.as_lumps(), sum(cube.sums.sum(axis=0) for cube in inside)
        both = lumps.features(np.stack([own, search.cubes.finest.sums.sum(axis=0) - own]))
        score = lumps.scores(both[:1], both.sum(axis=0))[0][0] / _UNEVEN_ROWS
        has_base_rows = search.cubes.finest.sums[:, ROWS_BASE].any()
        if score * (1 if has_base_rows else _AGAINST_A_TARGET) > bar:
            return True
    if noise.surprise(found.score) <= bar:
        return False
    surprise = surprise_over_drift(found, rest, movement)
    return surprise is None or surprise > bar


def _is_clear(found: Candidate, following: Candidate | None) -> bool:
    """Where a few rows are huge, many slices pass for unusual, each about as much as the next."""
    return following is None or found.score > CLEAR * following.score


def _best(cubes: Cubes, movement: Movement) -> Candidate | None:
    return Search(replace(cubes, fetch=None), movement).best() if cubes.roots else None


def _noise(cells: list[Cube], cubes: Cubes, movement: Movement) -> Noise:
    """That of the cells, unless whole slices show clearly more.

    They do where each country wanders a little, or the lines of one order come and go together.
    """
    noise = movement.noise(cells)
    for conditions in (2, 1):
        scores = _scores(cubes, movement, conditions)
        if len(scores) >= FEW:
            # A few slices may have really moved, so none counts for more than noise could give.
            most = float(np.median(scores)) / bar_for(0.5) * bar_for(2 * FALSE_ALARMS)
            factor = float(np.minimum(scores, most).mean())
            by_chance = 1 + math.sqrt(2 * bar_for(2 * SIGNIFICANCE) / len(scores))
            if factor > noise.factor * (by_chance if conditions == 1 else 1):
                noise = Noise(factor, min(len(scores), max(map(len, cubes.roots))))
    return noise


def _scores(cubes: Cubes, movement: Movement, conditions: int) -> list[float]:
    """Of a sample of the slices with so many conditions."""
    scores: list[float] = []
    for root in cubes.roots:
        features, dimensions = movement.features(root.sums), list(root.codes)
        for start in range(len(dimensions) - conditions + 1):
            parts = summed(root.groups(dimensions[start : start + conditions]), features)
            each = movement.scores(parts, features.sum(axis=0))[0]
            scores += each[each > 0].tolist()
    return scores
