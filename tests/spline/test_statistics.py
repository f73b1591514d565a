"""The banded sums, and the algebra on them, against dense matrices."""

from dataclasses import replace

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.fitting import banded
from retcert.spline.fitting.earlier_batches import statistics_of
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.pyramid import Pyramid
from retcert.spline.fitting.quadrature import within_cells
from retcert.spline.kept import MOST_KEPT
from retcert.spline.proof.carrier import Formula
from tests.spline.builders import dense
from tests.spline.lessons import blank, dense_design, dense_matrix, refining, sample, taught

SPACINGS = {
    "even": lambda rng, rows: rng.uniform(0, 10, rows),
    "thinning": lambda rng, rows: np.minimum(rng.exponential(0.8, rows), 10),
    "on_knots": lambda rng, rows: rng.integers(41, size=rows) / 4,
    "clustered": lambda rng, rows: rng.integers(10, size=rows) + 0.3 + 1e-4 * rng.random(rows),
}


def mixed_rows(rng, x):
    slope, factor = rng.random(x.size) < 0.3, rng.normal(size=x.size) * (rng.random(x.size) < 0.9)
    sigma = rng.uniform(0.01, 0.1, x.size)
    curve = np.where(slope, 1 + np.cos(x), x + np.sin(x))
    y = factor * curve + sigma * rng.normal(size=x.size)
    return Observations(x, y, sigma, factor, slope, validation=rng.random(x.size) < 0.2)


def dense_rows(grid, rows):
    """The fitted rows' weighted design and targets, less the carrier x."""
    design = dense_design(grid, rows.x, rows.derivative) * (rows.factor / rows.sigma)[:, None]
    target = (rows.y - rows.factor * np.where(rows.derivative, 1, rows.x)) / rows.sigma
    return design[~rows.validation], target[~rows.validation]


@pytest.mark.parametrize("rows", [400, MOST_KEPT + 1])
@pytest.mark.parametrize("spacing", SPACINGS)
def test_statistics_are_the_normal_equations_of_every_accepted_row(rows, spacing):
    rng, state = np.random.default_rng(0), blank(cells=40, carrier=Formula("x"))
    batches = [mixed_rows(rng, SPACINGS[spacing](rng, rows)) for _ in range(2)]
    for batch in batches:
        state = taught(state, **vars(batch))
        _, state = decide_protection(state, (2, 3))
    parts = zip(*(dense_rows(state.grid, batch) for batch in batches), strict=True)
    design, target = map(np.concatenate, parts)

    found = state.statistics.normal_equations(state.coefficients)
    gram, rhs = design.T @ design, design.T @ target
    assert found.rows == len(target)
    assert dense_matrix(found.band) == pytest.approx(gram, abs=1e-10 * gram.max())
    assert found.rhs == pytest.approx(rhs, abs=1e-10 * np.abs(rhs).max())
    assert found.yty == pytest.approx(target @ target, rel=1e-10)


@pytest.mark.parametrize("slope", [False, True])
@pytest.mark.parametrize("levels", [3, 4, 5, 10**9])
def test_four_sites_stand_for_the_many_rows_of_a_cell(levels, slope):
    rng, grid = np.random.default_rng(levels), refining(0, 1024).grid
    x = np.sort(rng.integers(2, 5, 3000) + rng.integers(levels, size=3000) / levels)
    x, learned = np.append(x, [7.5, 1024]), rng.normal(size=grid.size)
    rows = Sites.single(x, 50 + rng.normal(size=x.size), rng.uniform(0.1, 9, x.size), slope)
    sites = within_cells(rows, grid)
    assert len(sites) == (len(rows) if levels == 3 else 3 * 4 + 2)
    found, expected = (vars(statistics_of(each, grid, learned)) for each in (sites, rows))
    for name in ("band", "pull", "squares", "counts"):
        assert found[name] == pytest.approx(expected[name], abs=1e-12 * expected[name].max())


def test_a_callers_update_shifts_the_remembered_rows_with_it():
    x, y = sample(np.sin, 0, 10, 100)
    _, state = decide_update(taught(blank(cells=20), x, y), dense(np.full(23, 0.5)))
    found = state.statistics.normal_equations(state.coefficients)
    assert found.rhs == pytest.approx(dense_design(state.grid, x).T @ (y + 0.5))


def test_statistics_follow_inserted_knots():
    rng, state = np.random.default_rng(0), refining(carrier=Formula("x"))
    batches = [mixed_rows(rng, rng.uniform(a, b, 200)) for a, b in ((0, 4), (3, 10))]
    for batch in batches:
        cells, state = state.grid.cells, taught(state, **vars(batch))
        assert state.grid.cells > cells
    parts = zip(*(dense_rows(state.grid, batch) for batch in batches), strict=True)
    design, target = map(np.concatenate, parts)
    found, gram = state.statistics.normal_equations(state.coefficients), design.T @ design
    assert found.rows == len(target)
    assert np.abs(dense_matrix(found.band) - gram).max() <= 1e-10 * gram.max()
    assert found.rhs == pytest.approx(design.T @ target, abs=1e-8 * np.abs(found.rhs).max())
    assert found.yty == pytest.approx(target @ target, rel=1e-6)


@pytest.mark.parametrize("first", [0, 1, 6])
def test_a_coarser_level_has_the_grams_of_its_refined_curves(first):
    rng = np.random.default_rng(first)
    gram = banded.gram(rng.integers(34, size=200), rng.normal(size=(4, 200)), 37)
    pyramid, vector = Pyramid(gram, first), rng.normal(size=37)
    for level, size in enumerate(pyramid.sizes):
        curves = np.array([pyramid.refine(unit, level) for unit in np.eye(size)])
        coarse = dense_matrix(pyramid.grams[level])
        assert coarse == pytest.approx(curves @ dense_matrix(gram) @ curves.T)
        assert pyramid.project(vector)[level] == pytest.approx(curves @ vector)
        assert curves.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("band", np.negative),
        ("pull", lambda pull: pull * np.nan),
        ("counts", np.negative),
        ("squares", lambda squares: squares[1:]),
    ],
)
def test_statistics_that_no_rows_could_leave_are_refused(name, spoil):
    statistics = taught(blank(cells=20), *sample(np.sin, 0, 10, 100)).statistics
    with pytest.raises(InvalidInputError, match=f"^/statistics/{name}"):
        replace(statistics, **{name: spoil(getattr(statistics, name))}).check(23)


@pytest.mark.parametrize(
    ("start", "faintest"), [(0, 1e-22), (1.7e12, 1)], ids=["faint rows", "timestamps"]
)
def test_a_crowded_cell_keeps_the_scatter_of_awkward_rows(start, faintest):
    rng, grid = np.random.default_rng(0), blank(start, start + 10, cells=1).grid
    x, weight = np.linspace(grid.lo, grid.hi, 600), np.tile([faintest, 1.0], 300)
    curve = np.arange(4.0)
    y = grid.evaluate(curve, x) + 1e-4 * rng.normal(size=600) / np.sqrt(weight)
    rows = Sites.single(x, y, weight, False)
    found, expected = (statistics_of(s, grid, curve) for s in (within_cells(rows, grid), rows))
    assert found.squares == pytest.approx(expected.squares, rel=1e-5)
