"""Arithmetic and bounds on wildly uneven knots, against the recurrence in exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_update, gate
from retcert.spline.proof.carrier import Polynomial
from retcert.spline.proof.certificate import certify_and_scale
from retcert.spline.proof.refinement import may_insert
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.verify.spline import check_certificate
from retcert.verify.spline.drift import Drift
from tests.spline.builders import (
    around,
    awkward_interval,
    cells_of,
    certificate_json,
    dense,
    points_of,
    request_json,
    session,
    update,
    wild_grid,
)

U = Fraction(1, 2**53)


def exact(grid, coefficients, x):
    """The definition of B-splines by Cox and de Boor."""
    t, x = [Fraction(knot) for knot in grid.knots], Fraction(x)

    def spline(j, degree):
        if not t[j] <= x < t[j + degree + 1]:
            return 0
        if degree == 0:
            return 1
        rising = (x - t[j]) / (t[j + degree] - t[j]) * spline(j, degree - 1)
        last = t[j + degree + 1]
        return rising + (last - x) / (last - t[j + 1]) * spline(j + 1, degree - 1)

    return sum(Fraction(c) * spline(j, 3) for j, c in enumerate(coefficients))


def wild_values(rng, size):
    return rng.normal(size=size) * 10.0 ** rng.uniform(-rng.choice([0, 9]), 0, size)


@pytest.mark.parametrize("seed", range(12))
def test_values_and_each_cells_cubic_are_within_their_stated_errors(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng)
    coefficients = wild_values(rng, grid.size)
    inside = grid.edges[:-1] + np.diff(grid.edges) * rng.random(grid.cells)
    x = np.append(inside, rng.choice(around(grid, grid.edges), 8))
    cell = grid.cell_of(x)
    local = coefficients[cell + np.arange(4)[:, None]]
    served, cubics, checker = (
        grid.evaluate(coefficients, x),
        grid.cubics(local, cell),
        cells_of(grid),
    )

    for n, i in enumerate(cell.tolist()):
        truth, u = exact(grid, coefficients, x[n]), Fraction(checker.place(i, x[n]))
        weights = (1 - u) ** 3, 3 * u**3 - 6 * u**2 + 4, 3 * (u + u**2 - u**3) + 1, u**3
        pairs = zip(weights, cubics.coefficients[:, n], strict=True)
        assert abs(sum(w * Fraction(c) for w, c in pairs) / 6 - truth) <= cubics.error[n]
        assert abs(Fraction(served[n]) - truth) <= 17 * U * Fraction(np.abs(local[:, n]).max())
        assert checker.cubic(i, list(map(Fraction, local[:, n]))).size_at(u) == abs(truth)


@pytest.mark.parametrize("seed", range(8))
def test_values_and_slopes_are_scipys(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng)
    coefficients, x = rng.uniform(-1, 1, grid.size), points_of(grid, (grid.lo, grid.hi))
    is_slope = rng.random(x.size) < 0.5
    scipys = BSpline(grid.knots, coefficients, 3)
    runs = np.where(is_slope, grid.slope_runs(grid.cell_of(x)).min(axis=0), 1)

    ours = grid.evaluate(coefficients, x, is_slope)

    assert np.abs((ours - np.where(is_slope, scipys(x, 1), scipys(x))) * runs).max() < 1e-14


@pytest.mark.parametrize("seed", range(40))
def test_a_bound_is_above_the_exact_supremum_and_close_to_it(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng)
    change = dense(wild_values(rng, grid.size) * 10.0 ** rng.choice([0, 0, -318, 60]))
    promises = [(awkward_interval(grid, rng), np.abs(change.values).max() / 3) for _ in range(3)]

    certificate, scale = certify_and_scale(grid, change, promises)

    claim = certificate_json(certificate) | {"scale": scale}
    check_certificate(request_json(grid, change, promises), claim)
    for found in certificate.intervals:
        drift = Drift.none_yet(cells_of(grid), {"interval": found.interval})
        whole = drift.after({j: Fraction(change.values[j]) for j in drift.support}).whole
        assert found.max_change <= whole.supremum + 2e-13 * whole.largest_coefficient + 1e-320


@pytest.mark.parametrize("seed", range(12))
def test_no_served_value_moves_more_than_the_bound(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng)
    interval, start = awkward_interval(grid, rng), 1e6 * wild_values(rng, grid.size)
    before = session((interval, 1.0), grid=grid, carrier=Polynomial([3e7]), coefficients=start)

    decision, after = decide_update(before, dense(1e-9 * rng.normal(size=grid.size)))

    x = points_of(grid, interval, 2000)
    moved = np.abs(after.predict(x) - before.predict(x)).max()
    assert moved <= decision.certificate.intervals[0].max_change < 1e-7


@pytest.mark.parametrize("seed", range(12))
def test_inserted_knots_leave_the_exact_curve_as_it_was_to_rounding(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng)
    state = session(grid=grid, coefficients=wild_values(rng, grid.size))
    cells = rng.integers(2, grid.knots.size - 3, 20)
    knots = grid.knots[cells] + np.diff(grid.knots)[cells] * rng.random(20) ** 9

    finer, _ = state.refined(np.setdiff1d(knots, grid.knots))

    largest = Fraction(np.abs(state.coefficients).max())
    for x in rng.choice(points_of(finer.grid, (grid.lo, grid.hi), 5), 10):
        moved = exact(finer.grid, finer.coefficients, x) - exact(grid, state.coefficients, x)
        assert abs(moved) <= 27 * U * largest


def test_knots_go_only_into_cells_whose_b_splines_reach_no_protected_interval():
    grid = UnevenGrid(((0.0, 20.0),), np.arange(-3.0, 24))
    state = session(((5, 6), 0.0), ((14.5, 14.5), 0.1), grid=grid)
    middles = np.arange(-2.5, 23)

    allowed = middles[may_insert(middles, state.protection)]

    assert allowed.tolist() == [-0.5, 0.5, 1.5, 9.5, 10.5, 18.5, 19.5, 20.5]
    with pytest.raises(InvalidInputError, match="none of whose B-splines reaches"):
        gate(state, update({}), knots=np.array([11.5]))
    with pytest.raises(InvalidInputError, match="the grid is fixed"):
        gate(session(), update({}), knots=np.array([1.5]))


@pytest.mark.parametrize(
    "knots", [range(7), range(-2, 9), [-3, -2, -1, 0, 0, 1, 2, 3, 4], [-1e308, -1, 0, 1e308] * 2]
)
def test_knots_that_do_not_rise_or_cover_the_domain_are_refused(knots):
    with pytest.raises(InvalidInputError, match=r"^/knots"):
        UnevenGrid(((0.0, 1.0),), np.array(knots, float))
