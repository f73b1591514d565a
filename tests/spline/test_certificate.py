from itertools import pairwise

import mpmath
import numpy as np
import pytest
from scipy.interpolate import BSpline, PPoly

from retcert.errors import InvalidInputError
from retcert.spline.proof.certificate import certify_and_scale
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.update import Update
from retcert.verify.spline import check_certificate
from tests.spline.builders import (
    GRIDS,
    awkward_interval,
    certificate_json,
    dense,
    request_json,
    update,
)

UNIT_CELLS = GRIDS[0]


def change_on(interval, values, grid=UNIT_CELLS):
    return certify_and_scale(grid, dense(values), [(interval, 1.0)])[0].intervals[0]


def truncated_powers(values, x):
    """The curve on unit cells from 0, by a formula that shares nothing with the service's."""
    return sum(
        value * weight * max(x - (j - 3 + k), 0) ** 3 / 6
        for j, value in enumerate(map(mpmath.mpf, values))
        for k, weight in enumerate([1, -4, 6, -4, 1])
    )


def test_one_atom_has_its_textbook_peak_and_integral():
    change = change_on((0, 10), np.eye(13)[6] * -3)

    assert change.max_change == pytest.approx(2, rel=1e-13)
    assert change.at == 5
    assert change.l2_squared == pytest.approx(9 * 151 / 315, rel=1e-14)


@pytest.mark.parametrize("seed", range(10))
def test_the_bound_is_just_above_mpmaths_supremum(seed):
    rng = np.random.default_rng(seed)
    values, (a, b) = rng.normal(size=13), awkward_interval(UNIT_CELLS, rng)
    turns = np.concatenate(
        [
            np.roots(np.polyder(np.polyfit(x, BSpline(UNIT_CELLS.knots, values, 3)(x), 3))).real
            for x in (np.linspace(left, right, 4) for left, right in pairwise(range(11)))
        ]
    )
    change = change_on((a, b), values)

    with mpmath.workdps(50):
        places = np.clip([a, b, *turns], a, b)
        supremum = max(abs(truncated_powers(values, mpmath.mpf(x))) for x in places)
        assert supremum <= change.max_change <= supremum + 1e-13 * np.abs(values).max()
        assert abs(truncated_powers(values, mpmath.mpf(change.at))) >= supremum - 1e-14


@pytest.mark.parametrize("grid", GRIDS, ids=str)
@pytest.mark.parametrize("size", [1e-322, 1e-160, 1, 1e140])
def test_the_exact_checker_confirms_certificate_and_scale_at_any_size(grid, size):
    rng = np.random.default_rng(4)
    for _ in range(4):
        values = size * rng.normal(size=grid.size) * (rng.random(grid.size) < 8 / grid.size)
        tolerances = size * rng.choice([0, 0.01, 0.3, 10], 3, p=[0.1, 0.3, 0.3, 0.3])
        protected = [(awkward_interval(grid, rng), t) for t in tolerances.tolist()]
        certificate, scale = certify_and_scale(grid, dense(values), protected)

        answer = certificate_json(certificate) | {"scale": scale}
        check_certificate(request_json(grid, dense(values), protected), answer)
        assert certify_and_scale(grid, dense(scale * values), protected)[0].certified


@pytest.mark.parametrize(
    "values",
    [[1, 1, 1, 1], [0, 1, 2, 3], [0, 1, 1, 0], [-1, 1, -1, 1], [-3, 3, 1, 7], [1, 0, 0, 0]],
)
@pytest.mark.parametrize("noise", [0, 1e-16, 1e-8])
def test_a_cubic_that_nearly_degenerates_is_bounded_too(values, noise):
    grid, protected = EvenGrid(0.0, 1.0, 1), [((0.0, 1.0), 1.0), ((0.25, 0.75), 1.0)]
    change = dense(values + noise * np.random.default_rng(5).normal(size=4))
    certificate, _ = certify_and_scale(grid, change, protected)

    check_certificate(request_json(grid, change, protected), certificate_json(certificate))


@pytest.mark.parametrize("grid", [*GRIDS[:5], EvenGrid(0.1, 7.3, 5000)], ids=str)
def test_the_bound_covers_scipy_and_the_ideal_formula_at_the_ends(grid):
    rng = np.random.default_rng(6)
    values = rng.normal(size=grid.size)
    x = np.append(rng.uniform(grid.lo, grid.hi, 300), grid.edges[-50:])
    certificate, _ = certify_and_scale(grid, dense(values), [((p, p), 1.0) for p in x.tolist()])
    bounds = [change.max_change for change in certificate.intervals]

    ideal = BSpline(np.arange(-3, grid.cells + 4), values, 3)((x - grid.lo) / grid.step)
    assert (np.abs(ideal) <= bounds).all()
    assert (np.abs(BSpline(grid.knots, values, 3)(x)) <= bounds).all()


@pytest.mark.parametrize(("width", "cells"), [(9, 20), (9, 1000), (1e-3, 700), (1e5, 77)])
def test_on_time_stamps_the_scale_is_the_largest_that_is_safe_in_every_reading(width, cells):
    rng, grid = np.random.default_rng(8), EvenGrid(1.8e9, 1.8e9 + width, cells)
    even = np.arange(-3.0, cells + 4)

    def supremum(knots, values, a, b):
        curve = BSpline(knots, values, 3)
        turns = PPoly.from_spline(curve).derivative().roots()
        return np.abs(curve(np.clip([a, b, *turns], a, b))).max()

    for _ in range(20):
        values, a = rng.normal(size=grid.size), rng.uniform(grid.lo, grid.hi)
        ends = np.array([a, min(a + grid.step * rng.choice([0, 0.5, 3, cells]), grid.hi)])
        largest = max(
            supremum(grid.knots - grid.lo, values, *(ends - grid.lo)),
            supremum(even, values, *((ends - grid.lo) / grid.step)),
            supremum(even, values, *np.add(*grid.locate(ends))),
        )
        certificate, scale = certify_and_scale(grid, dense(values), [(tuple(ends), 1e-3)])
        excess = 1e-10 + 100 * grid.skew**2
        assert largest <= certificate.intervals[0].max_change <= largest + excess
        assert 1e-3 / (largest + excess) <= scale <= 1e-3 / largest


def test_an_untouched_interval_has_no_change_at_all():
    protected = [((3.0, 5.0), 0.0), ((3.0, 3.0), 1e-300), ((5.0, 5.0), 0.0)]
    certificate, scale = certify_and_scale(UNIT_CELLS, update({2: 1e9, 4: 0, 8: -1e9}), protected)

    assert (certificate.certified, scale) == (True, 1)
    assert [(i.max_change, i.l2_squared) for i in certificate.intervals] == [(0, 0)] * 3


def test_a_frozen_coefficient_blocks_even_where_the_change_cancels():
    certificate, scale = certify_and_scale(UNIT_CELLS, update({7: 1, 5: -1}), [((5.0, 5.0), 0.0)])

    assert (certificate.certified, certificate.blocked.tolist(), scale) == (False, [5, 7], 0)


@pytest.mark.parametrize("tolerance", [0.5, 1e-9, 1e-250])
def test_the_scale_is_the_largest_safe_factor(tolerance):
    protected = [((0.0, 10.0), 1.0), ((2.5, 7.5), tolerance)]
    _, scale = certify_and_scale(UNIT_CELLS, update({6: 3.0}), protected)

    assert tolerance / 2 * (1 - 1e-10) < scale < tolerance / 2


def test_overlapping_intervals_get_what_each_would_get_alone():
    rng = np.random.default_rng(7)
    grid = EvenGrid(0.0, 1.0, 10_000)
    values = rng.normal(size=grid.size)
    intervals = [awkward_interval(grid, rng) for _ in range(1000)]
    together, _ = certify_and_scale(grid, dense(values), [(i, 1.0) for i in intervals])

    assert together.intervals[:8] == [change_on(i, values, grid) for i in intervals[:8]]


@pytest.mark.parametrize(
    ("change", "interval", "message"),
    [
        (update({13: 1}), (0, 1), "/indices/0: found 13, expected an index from 0 to 12"),
        (update({0: 1, -1: 1}), (0, 1), "/indices/1: found -1"),
        (Update(np.array([4, 2, 4]), np.ones(3)), (0, 1), "/indices/2: found 4 again"),
        (Update(np.array([4, 2]), np.ones(3)), (0, 1), "/values: found 3 values, expected 2"),
        (update({1: 1e200}), (0, 1), "/values: .* past the range of float64"),
        (update({}), (2, 1), r"/protected/0/interval: found \[2, 1\]"),
        (update({}), (9, 11), "/protected/0/interval: .* inside the domain"),
    ],
)
def test_a_request_that_does_not_suit_the_grid_is_refused(change, interval, message):
    with pytest.raises(InvalidInputError, match=message):
        certify_and_scale(UNIT_CELLS, change, [(interval, 1.0)])
