"""The statistics alone, on many seeded tables."""

import numpy as np
import pytest

from ttgraph.analysis.why.cubes import WIDTH, Cube, Cubes
from ttgraph.analysis.why.movement import rules_for
from ttgraph.analysis.why.splits import Scale, mix_effect
from ttgraph.analysis.why.walk import best_fitting, is_beyond_noise, walk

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


def drifting(seed, factors=1.0):
    """A grid of steady monthly figures, in which each value drifts by a few percent."""
    chance, sizes = np.random.default_rng(seed), (6, 5, 5, 4)
    codes = np.indices(sizes).reshape(len(sizes), -1)
    sums = np.zeros((codes.shape[1], WIDTH))
    sums[:, :2], sums[:, 2:4] = chance.lognormal(4, 0.05, (len(sums), 2)), 1
    for size, own in zip(sizes, codes, strict=True):
        sums[:, 0] *= chance.lognormal(0, 0.03, size)[own]
    sums[codes[0] == 2, 0] *= factors
    return Cube(dict(enumerate(codes)), sums)


def test_a_value_must_outrun_the_drift_of_the_others():
    assert sum(bool(slices(drifting(seed), False)) for seed in range(20)) <= 5
    assert all(slices(drifting(seed, 0.6), False)[0] == {0: 2} for seed in range(5))


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_category_is_named_in_place_of_its_products(seed):
    cube = orders(seed)
    cube.codes[3] = CODES[0] // 2
    cube.sums[:, :2] = cube.sums[:, 4:] * 0.5
    cube.sums[CODES[0] < 2, 0] *= 0.57
    assert slices(cube, True) == [{3: 0}]


def against_targets(actuals):
    sums = np.zeros((len(actuals), WIDTH))
    sums[:, 0], sums[:, 1], sums[:, 2] = actuals, 1000, 800
    return Cube({0: np.arange(len(actuals))}, sums)


def test_one_of_four_that_is_far_off_its_target_stands_out():
    assert slices(against_targets([700, 1100, 1080, 985]), False) == [{0: 0}]
    assert slices(against_targets([930, 1060, 1030, 985]), False) == []


def test_four_cells_do_not_show_that_a_change_is_noise():
    cube = against_targets([850, 1100, 1080, 900])
    assert is_beyond_noise(Cubes((cube,)), rules_for(cube, is_ratio=False)[0]) is None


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
