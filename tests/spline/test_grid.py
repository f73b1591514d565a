import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.errors import InvalidInputError
from retcert.spline.proof.even_grid import EvenGrid
from tests.spline.builders import GRIDS, around


@pytest.mark.parametrize("grid", GRIDS, ids=str)
@pytest.mark.parametrize("derivative", [0, 1])
def test_the_curve_is_scipys_on_the_published_knots(grid, derivative):
    rng = np.random.default_rng(0)
    coefficients = rng.uniform(-1, 1, grid.size)
    x = np.append(rng.uniform(grid.lo, grid.hi, 500), around(grid, grid.edges))

    ours = grid.evaluate(coefficients, x, bool(derivative))
    scipys = BSpline(grid.knots, coefficients, 3)(x, derivative)

    assert np.abs(ours - scipys).max() * grid.step**derivative <= 1e-14 + 10 * grid.skew


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_a_point_beside_a_knot_is_in_the_cell_that_the_knots_say(grid):
    x = around(grid, grid.edges)
    cell, place = grid.locate(x)

    assert (grid.edges[cell] <= x).all()
    assert ((x < grid.edges[cell + 1]) | (x == grid.hi)).all()
    assert ((place >= 0) & (place <= 1)).all()


def test_the_curve_reaches_hi_although_the_last_knot_falls_short():
    grid = EvenGrid(0.0, 0.9, 3)

    assert grid.knots[-4] < 0.9
    assert grid.evaluate(np.ones(6), np.array([0.9])) == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    ("a", "b", "support"),
    [
        (2, 4, slice(2, 7)),
        (2.5, 2.5, slice(2, 6)),
        (2, 2, slice(2, 5)),
        (0, 0, slice(0, 3)),
        (10, 10, slice(10, 13)),
        (np.nextafter(2, 0), np.nextafter(4, 5), slice(1, 8)),
    ],
)
def test_the_support_is_the_coefficients_whose_open_support_meets_the_interval(a, b, support):
    assert EvenGrid(0.0, 10.0, 10).support(a, b) == support


def test_the_support_counts_an_overlap_too_thin_to_show_in_the_place():
    assert EvenGrid(-10.0, 10.0, 2).support(-5e-324, 5e-324) == slice(0, 5)


@pytest.mark.parametrize(
    ("lo", "hi", "cells"),
    [(1, 1, 4), (2, 1, 4), (-1e308, 1e308, 4), (0, 1e308, 1), (0, 1e-320, 1), (1e16, 1e16 + 4, 9)],
)
def test_a_domain_without_room_for_its_cells_is_refused(lo, hi, cells):
    with pytest.raises(InvalidInputError, match=r"^/domain"):
        EvenGrid(float(lo), float(hi), cells)
