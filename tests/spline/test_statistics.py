"""The banded sums, and the algebra on them, against dense matrices."""

from dataclasses import replace

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.fitting import banded
from retcert.spline.fitting.batch import MANY_ROWS
from retcert.spline.fitting.condensing import condense
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.proposals.pyramid import Pyramid
from retcert.spline.proof.carrier import Formula
from tests.spline.builders import dense
from tests.spline.lessons import blank, dense_design, dense_matrix, sample, taught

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


@pytest.mark.parametrize("rows", [400, MANY_ROWS + 1])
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


def test_a_callers_update_shifts_the_remembered_rows_with_it():
    x, y = sample(np.sin, 0, 10, 100)
    _, state = decide_update(taught(blank(cells=20), x, y), dense(np.full(23, 0.5)))
    found = state.statistics.normal_equations(state.coefficients)
    assert found.rhs == pytest.approx(dense_design(state.grid, x).T @ (y + 0.5))


@pytest.mark.parametrize("spacing", SPACINGS)
def test_condensed_rows_score_any_change_as_their_own_rows_do(spacing):
    rng, state = np.random.default_rng(0), blank(cells=40, carrier=Formula("x"))
    batch, change = mixed_rows(rng, SPACINGS[spacing](rng, 20_000)), rng.normal(size=43)
    rows, fitted = condense(state, batch)
    assert len(rows) < 2000
    for few, many in ((fitted, ~batch.validation), (~fitted, batch.validation)):
        found, expected = (
            each.score(each.after(change).residual) for each in (rows[few], batch.rows(state)[many])
        )
        assert found == pytest.approx(expected)


def test_held_out_residuals_are_those_of_fits_made_without_each_row():
    state, (x, y) = blank(cells=8), sample(np.sin, 0, 10, 25, noise=0.1)
    rows, design = Observations(x, y).rows(state), dense_design(state.grid, x)
    sums, penalty = rows.statistics(11), banded.roughness(11, [1, -2, 1])
    factor, change = banded.solve(sums.band + penalty, sums.pull)
    found, _ = rows.held_out(change, banded.inverse(factor), np.ones(25, bool))

    differences = np.diff(np.eye(11), 2, axis=0)
    for row in range(25):
        others = np.vstack([np.delete(design, row, axis=0), differences])
        fit = np.linalg.lstsq(others, np.append(np.delete(y, row), np.zeros(9)))[0]
        assert found[row] == pytest.approx(y[row] - design[row] @ fit)


@pytest.mark.parametrize("first", [0, 1, 6])
def test_a_coarser_level_has_the_grams_and_covariances_of_its_refined_curves(first):
    rng = np.random.default_rng(first)
    gram = banded.roughness(37, rng.normal(size=4))
    pyramid, vector = Pyramid(gram, first), rng.normal(size=37)
    for level, size in enumerate(pyramid.sizes):
        curves = np.array([pyramid.refine(unit, level) for unit in np.eye(size)])
        coarse = dense_matrix(pyramid.grams[level])
        assert coarse == pytest.approx(curves @ dense_matrix(gram) @ curves.T)
        assert pyramid.project(vector)[level] == pytest.approx(curves @ vector)
        assert curves.sum(axis=0) == pytest.approx(1)
        refined = dense_matrix(pyramid.refine_covariance(pyramid.grams[level], level))
        assert refined == pytest.approx(np.triu(np.tril(curves.T @ coarse @ curves, 3), -3))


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
