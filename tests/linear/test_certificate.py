from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.linear.proof import enclosure, response, trust_region
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify, certify_drift
from retcert.linear.proof.enclosure import UnprovableError
from tests.linear import problems as p

IDENTITY = Budget(np.eye(2)[None], rho=0.0, tau=1.0)


@pytest.mark.parametrize("family", p.FAMILIES)
def test_the_worst_case_is_enclosed_tightly(family):
    for budget, update in p.problems(family, 12):
        certificate = certify(budget, update)
        truth = p.worst_case(budget, update)
        caused = p.change_under(budget, update, certificate.adversary)
        tolerance = 1e-9 * truth + p.rounding_floor(budget, update)

        assert (p.exact(np.r_[0, certificate.adversary]) ** 2).sum() <= Fraction(budget.rho) ** 2
        assert caused - tolerance <= certificate.attained <= caused
        assert truth <= certificate.bound <= truth + tolerance
        # A ball of subnormal radius holds too few floats for one of them to be near the worst.
        assert certificate.attained >= truth - tolerance or family is p.subnormal_radius


@pytest.mark.parametrize("family", [p.general, p.nominal_null, p.dependent_operators])
def test_the_bound_agrees_with_the_s_lemma(family):
    for budget, update in p.problems(family, 3):
        count = len(budget.operators)
        weights = np.r_[1, np.full(count - 1, budget.rho)]
        columns = (budget.operators @ update).reshape(count, -1).T * weights
        radius, multiplier = cp.Variable(), cp.Variable()
        corner = cp.diag(cp.hstack([radius - multiplier] + [multiplier] * (count - 1)))
        lmi = cp.bmat([[corner, columns.T], [columns, radius * np.eye(len(columns))]])
        optimum = cp.Problem(cp.Minimize(radius), [lmi >> 0]).solve(solver=cp.CLARABEL)

        expected = optimum + budget.eta * np.linalg.norm(update)
        assert certify(budget, update).bound == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("family", [p.general, p.many_shifts])
def test_the_papers_terms_are_its_three_norms_and_their_sum(family):
    for budget, update in p.problems(family, 6):
        products = (budget.operators @ update).reshape(len(budget.operators), -1)
        terms = [
            np.linalg.norm(products[0]),
            budget.rho * np.linalg.norm(products[1:], 2),
            budget.eta * np.linalg.norm(update),
        ]
        found = certify(budget, update)
        assert [found.nominal, found.structured, found.residual] == pytest.approx(terms)
        assert found.triangle_bound == pytest.approx(sum(terms))


@pytest.mark.parametrize("rho", [0.0, 1e-200, 1.0, 1e200])
def test_an_update_that_touches_only_zero_columns_passes_a_budget_of_zero(rho):
    operators = np.array([[[1e190, 0, 0]], [[5e-324, 0, 0]]])
    certificate = certify(Budget(operators, rho, tau=0.0), np.array([0, 1e300, 5e-324]))
    assert (certificate.certified, certificate.bound, certificate.attained) == (True, 0, 0)


def test_a_change_too_small_for_any_float_still_fails_a_budget_of_zero():
    assert not certify(Budget(np.array([[[1e-200]]]), 0.0, tau=0.0), np.array([1e-200])).certified


def test_a_small_operator_counts_beside_a_large_one():
    budget = Budget(np.array([[[1e9, 0, 0]], [[0, 1e-9, 0]]]), rho=1.0, tau=0.5)
    certificate = certify(budget, np.array([0, 1e9, 0]))
    assert not certificate.certified
    assert [certificate.attained, certificate.bound] == pytest.approx([1, 1], rel=1e-12)


@pytest.mark.parametrize("unit", [1e200, 1e-170])
def test_a_norm_survives_squares_that_leave_the_range_of_floats(unit):
    assert certify(IDENTITY, np.array([3, 4]) * unit).bound / unit == pytest.approx(5, rel=1e-12)


@pytest.mark.parametrize("shape", [(20_000, 2, 1), (5, 400_000, 1), (120, 100, 1)])
def test_large_problems_stay_tight(shape):
    operators = np.random.default_rng(0).normal(size=shape)
    certificate = certify(Budget(operators, 0.5, 1.0), np.ones(1))
    assert certificate.attained < certificate.bound < certificate.attained * (1 + 1e-10)


def test_operators_taken_in_blocks_give_the_same_bound(monkeypatch):
    rng = np.random.default_rng(0)
    budget, update = Budget(rng.normal(size=(3, 7, 5)), 0.5, 1.0), rng.normal(size=(5, 2))
    monkeypatch.setattr(response, "BLOCK", 45)
    assert certify(budget, update).bound == pytest.approx(float(p.worst_case(budget, update)))


def test_a_drift_is_certified_as_the_exact_difference():
    rng = np.random.default_rng(0)
    budget = Budget(np.array([[[1.0, -1.0]]]), 0.0, 1.0)
    for _ in range(20):
        coefficients, baseline = np.full(2, 1e17), rng.normal(size=2)
        assert not (budget.operators @ (coefficients - baseline)).any()
        truth = p.worst_case(budget, p.exact(coefficients) - p.exact(baseline))
        certificate = certify_drift(budget, coefficients, baseline)
        assert certificate.attained <= truth <= certificate.bound


@pytest.mark.parametrize("factor", [0.5, 1 - 1e-6, 1 - 1e-14, 3.0, np.nan])
def test_a_wrong_solver_causes_a_refusal_or_a_loose_bound_but_never_a_low_one(monkeypatch, factor):
    def wrong(rows):
        maximum = trust_region.maximise(rows)
        maximum.shift_weight *= factor
        maximum.nominal_weight *= factor
        maximum.shift *= 2
        return maximum

    monkeypatch.setattr(enclosure, "maximise", wrong)
    for budget, update in p.problems(p.general, 6):
        try:
            certificate = certify(budget, update)
        except UnprovableError:
            assert not factor > 1
        else:
            assert certificate.attained <= p.worst_case(budget, update) <= certificate.bound


def test_the_proof_does_not_rest_on_the_factorisation(monkeypatch):
    monkeypatch.setattr(np.linalg, "cholesky", lambda matrix: np.eye(len(matrix)) / 3)
    for budget, update in p.problems(p.general, 6):
        assert certify(budget, update).bound >= p.worst_case(budget, update)


@pytest.mark.parametrize(
    "budget",
    [
        Budget(np.full((1, 1, 2), 1e190), 0.0, 1.0),
        Budget(np.ones((2, 1, 2)), 1e190, 1.0),
        Budget(np.zeros((1, 1, 2)), 0.0, 1.0, eta=1e190),
    ],
)
def test_a_bound_that_overflows_is_refused(budget):
    with pytest.raises(UnprovableError, match=r"/update: .* overflows"):
        certify(budget, np.full(2, 1e190))


def test_a_drift_that_overflows_is_refused():
    with pytest.raises(UnprovableError, match="overflows"):
        certify_drift(IDENTITY, np.full(2, 1e308), np.full(2, -1e308))


def test_an_update_of_the_wrong_shape_is_refused_with_both_shapes():
    with pytest.raises(InvalidInputError, match=r"/update: found shape \[3, 2\].*\[1, 2, 2\]"):
        certify(IDENTITY, np.ones((3, 2)))
    with pytest.raises(InvalidInputError, match=r"found shape \[2, 1\], expected \[2\]"):
        certify_drift(IDENTITY, np.ones((2, 1)), np.ones(2))


def test_small_inputs_with_a_huge_product_are_refused():
    with pytest.raises(InvalidInputError, match="100000 outputs"):
        certify(Budget(np.ones((1, 100_000, 1)), 0.0, 1.0), np.ones((1, 100_000)))
