"""The statistics alone, on many seeded tables."""

import numpy as np
import pytest

from ttgraph.analysis.why.cubes import WIDTH, Cube, Cubes
from ttgraph.analysis.why.movement import rules_for
from ttgraph.analysis.why.splits import Scale, mix_effect
from ttgraph.analysis.why.walk import best_fitting, walk

CODES = np.indices((6, 4, 3)).reshape(3, -1)


def orders(seed, factors=1.0):
    """Cells of orders that come at random. `factors` multiply their amounts now."""
    chance = np.random.default_rng(seed)
    usual = chance.uniform(40, 200, CODES.shape[1])
    sums = np.zeros((len(usual), WIDTH))
    rows = sums[:, 2:4] = sums[:, 4:] = chance.poisson(usual, (2, len(usual))).T
    sums[:, :2] = chance.gamma(2 * rows, 10)
    sums[:, 0] *= factors
    return Cube(dict(enumerate(CODES)), sums)


def slices(cube, is_ratio):
    cubes = Cubes((cube,))
    found = walk(cubes, best_fitting(cubes, rules_for(cube, is_ratio=is_ratio)))
    return [dict(where) for where in found]


@pytest.mark.parametrize("is_ratio", [False, True])
def test_noise_and_even_growth_seldom_give_a_slice(is_ratio):
    assert sum(bool(slices(orders(seed, 1 + seed % 2 / 4), is_ratio)) for seed in range(40)) <= 2


@pytest.mark.parametrize("is_ratio", [False, True])
def test_a_slice_of_two_dimensions_is_found_under_a_common_rise(is_ratio):
    factors = np.where((CODES[0] == 2) & (CODES[2] == 1), 0.5, 1.1)
    assert all(slices(orders(seed, factors), is_ratio)[0] == {0: 2, 2: 1} for seed in range(15))


def test_two_values_that_moved_together_are_both_found():
    found = slices(orders(0, np.where(CODES[0] < 2, 1.6, 1)), False)
    assert sorted(found, key=str) == [{0: 0}, {0: 1}]


def test_three_slices_of_like_weight_do_not_hide_each_other():
    planted = [{0: 0, 1: 0}, {0: 2, 1: 1}, {0: 4, 1: 3}]
    inside = [(CODES[0] == each[0]) & (CODES[1] == each[1]) for each in planted]
    found = slices(orders(0, np.where(np.any(inside, axis=0), 2.5, 1)), False)
    assert sorted(found, key=lambda each: each[0]) == planted


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_of_a_ratio_add_up_to_its_change(seed):
    sums = orders(seed).sums
    sums[0, ::2] = sums[1, 1::2] = 0
    scale = Scale(sums.sum(axis=0), 100.0)
    now, base = scale.levels(scale.totals)
    assert sum(map(scale.change, sums)) == pytest.approx(now - base)
    sums[2:, 0] = sums[2:, 4] * sums[2:, 1] / sums[2:, 5]
    now, base = scale.levels(sums.sum(axis=0))
    assert 100 * mix_effect(sums) == pytest.approx(now - base)
