"""The model's banded algebra against dense matrices, and its uncertainty against known truth."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.special import gammaln

from retcert.spline.fitting.model.axes import Scale, plain_axis
from retcert.spline.fitting.model.basis import Basis
from retcert.spline.fitting.model.condensing import condensed
from retcert.spline.fitting.model.member import Member
from retcert.spline.fitting.model.problem import STIFFEST, USUAL_NOISE, Noise, Problem
from retcert.spline.fitting.model.search import fit_model
from retcert.spline.fitting.model.sites import Sites
from tests.spline.lessons import rms


def member_of(order, stiffness):
    rng = np.random.default_rng(order)
    x = np.cumsum(rng.uniform(0.5, 1.5, 15))
    sites = Sites.single(x, np.sin(x / 3) + rng.normal(size=15) / 20, rng.uniform(1, 4, 15), False)
    problem = Problem(Noise(False), Basis.over(plain_axis(x), sites, 2), Scale.of(sites))
    prior = problem.basis.prior(order)
    precision = problem.precision(prior, np.array([stiffness]))
    return Member.best_of(problem, prior, problem.solve([prior], precision[None], STIFFEST))


def dense_parts(member):
    """The design, and the coefficients of the penalised derivative, by SciPy's own B-splines."""
    basis, order = member.problem.basis, member.prior.order
    splines = BSpline(basis.knots, np.eye(basis.size), 5)
    rough = splines.derivative(order).c[: basis.size - order]
    return splines, splines(basis.axis.place(basis.sites.x)), rough


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_a_member_is_the_penalised_fit_with_its_variances_and_held_out_rows(order):
    member = member_of(order, 3.0)
    problem, (splines, design, rough) = member.problem, dense_parts(member)
    weight, z, scale = problem.weight, problem.scale.z, problem.scale
    penalty = rough.T @ (member.precision[: len(rough), None] * rough)

    def fit(weight):
        covariance = np.linalg.inv(design.T @ (weight[:, None] * design) + penalty)
        return covariance @ design.T @ (weight * z), covariance

    coefficients, covariance = fit(weight)
    x = np.linspace(*problem.sites.x[[0, -1]], 40)
    between, freedom = splines(problem.basis.axis.place(x)), 15 - order
    mean, variance = member.moments(x, slope=False)
    assert mean == pytest.approx(scale.centre + scale.size * between @ coefficients, abs=1e-7)
    spread = np.einsum("ij,jk,ik->i", between, covariance, between) * scale.size**2
    assert variance == pytest.approx(spread * member.variance * freedom / (freedom - 2), rel=1e-5)
    left_out = [design[i] @ fit(weight * (np.arange(15) != i))[0] for i in range(15)]
    assert member.left_out == pytest.approx(
        scale.centre + scale.size * np.array(left_out), abs=1e-5
    )


@pytest.mark.parametrize("order", [2, 4])
def test_evidence_changes_with_stiffness_as_the_restricted_likelihood_does(order):
    def likelihood(member):
        (_, design, rough), problem = dense_parts(member), member.problem
        spread = design @ np.linalg.pinv(rough) / np.sqrt(member.precision[: len(rough)])
        powers = np.vander(problem.basis.axis.place(problem.sites.x), order)
        contrasts = np.linalg.svd(powers)[0][:, order:].T
        covariance = contrasts @ (spread @ spread.T + np.diag(1 / problem.weight)) @ contrasts.T
        z, half = contrasts @ problem.scale.z, (15 - order) / 2
        squares, terms = (
            z @ np.linalg.solve(covariance, z),
            member.prior.terms @ member.coefficients,
        )
        noise = np.sqrt(squares / (2 * half) / problem.weight.mean())
        priors = 2 * np.log1p(terms**2 / 3).sum() + np.log1p(noise / USUAL_NOISE)
        return (
            gammaln(half) - half * np.log(squares) - np.linalg.slogdet(covariance)[1] / 2 - priors
        )

    loose, stiff = member_of(order, 0.1), member_of(order, 300.0)
    expected = likelihood(stiff) - likelihood(loose)
    assert stiff.evidence - loose.evidence == pytest.approx(expected, abs=1e-4)


def test_condensed_sites_keep_the_sums_of_any_cubic_and_the_scatter():
    rng = np.random.default_rng(0)
    x = np.sort(rng.exponential(size=30_000))
    rows = Sites.single(x, 2 * x + rng.normal(size=x.size), rng.uniform(1, 9, x.size), False)
    few = condensed(rows)
    assert len(few) < 2500
    assert (few.count, few.rows.sum()) == (x.size, x.size)
    for power in range(4):
        assert few.weight @ few.x**power == pytest.approx(rows.weight @ x**power)
    assert few.squares(1 + few.x).sum() == pytest.approx(rows.squares(1 + x).sum())


def test_condensing_keeps_a_peak_of_a_few_rows():
    x = np.linspace(0, 1, 100_000)
    y = np.exp(-(((x - 0.4) / 1e-4) ** 2)) + np.random.default_rng(0).normal(size=x.size) / 1000
    assert condensed(Sites.single(x, y, 1.0, False)).value.max() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("rows", [15, 200])
def test_two_deviations_cover_the_truth_without_being_wide(rows):
    rng, x, between = np.random.default_rng(rows), np.linspace(0, 1, rows), np.linspace(0, 1, 50)
    misses, deviations = [], []
    for _ in range(20):
        a, b = rng.uniform(2, 6, 2)
        y = np.sin(a * x + b) + 0.03 * rng.normal(size=rows)
        mean, deviation = fit_model(Sites.single(x, y, 1.0, False), Noise(False)).moments(between)
        misses.append(mean - np.sin(a * between + b))
        deviations.append(deviation)
    assert 0.9 <= np.mean(np.abs(misses) <= 2 * np.array(deviations)) <= 0.995
    assert rms(deviations) <= 1.5 * rms(misses)
