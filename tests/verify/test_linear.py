import json
from fractions import Fraction

import numpy as np
import pytest

from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify, certify_drift
from retcert.linear.proof.scale import certify_and_scale
from retcert.verify.linear import Checker, check_certificate
from retcert.verify.linear.ball import Ball, schur_form
from retcert.verify.linear.dyadic import Dyadic
from retcert.verify.refutation import RefutedError
from tests.linear import problems as p


def answered(budget, update):
    certificate, scale = certify_and_scale(budget, update)
    return p.as_request(budget, update), json.loads(json.dumps(p.as_json(certificate, scale=scale)))


@pytest.fixture(params=[(3, 4, 6), (8, 2, 6)], ids=["few shifts", "many shifts"])
def exchange(request):
    rng = np.random.default_rng(0)
    return answered(Budget(rng.normal(size=request.param), 0.5, 0.3, 0.1), rng.normal(size=6))


@pytest.mark.parametrize("family", p.FAMILIES)
def test_a_true_certificate_is_confirmed_and_one_below_the_truth_is_not(family):
    rng = np.random.default_rng(0)
    for budget, update in p.problems(family, 5, seed=1):
        part = rng.choice([2, rng.uniform(), 10 ** rng.uniform(-330, 0)])
        tight = p.with_tau(budget, certify(budget, update).bound * part)
        request, certificate = answered(tight, update)
        check_certificate(request, certificate)

        lowered = np.nextafter(float(p.worst_case(budget, update)), -1)
        with pytest.raises(RefutedError, match="`bound`"):
            check_certificate(request, certificate | {"bound": lowered})


@pytest.mark.parametrize("family", [p.general, p.exactly_nominal_null, p.many_shifts, p.no_shifts])
def test_the_exact_decision_changes_at_the_true_worst_case(family):
    for budget, update in p.problems(family, 2):
        responses = Dyadic.of(budget.operators.reshape(-1, budget.features)) @ Dyadic.of(
            update.reshape(budget.features, -1)
        )
        products = responses.reshape(
            len(budget.operators), budget.operators[0, :, 0].size * update[0].size
        )
        ball, truth = Ball(products, Fraction(budget.rho)), float(p.worst_case(budget, update))
        assert ball.stays_within(Fraction(np.nextafter(truth, np.inf)), Fraction(1, 2))
        assert not ball.stays_within(Fraction(np.nextafter(truth, 0)), Fraction(1, 2))


@pytest.mark.parametrize("shifts", [[[2], [0], [0]], [[1], [1], [1], [1]]])
def test_a_proof_with_nothing_to_spare_is_confirmed(shifts):
    ball = Ball(Dyadic.of(np.array([[3], *shifts], dtype=float)), Fraction(1))
    assert ball.proves(Fraction(3), Fraction(2))
    assert not ball.proves(Fraction(3), 2 - Fraction(1, 10**40))
    assert not ball.proves(Fraction(5), Fraction(0))
    assert not ball.proves(Fraction(15, 2), Fraction(1, 2))  # (a + s) s is exactly ||M||^2


@pytest.mark.parametrize("shape", [(1, 3), (4, 5), (6, 2)])
@pytest.mark.parametrize("rho", [0.0, 0.3, 1e-200])
def test_the_change_under_a_shift_is_exact(shape, rho):
    rng = np.random.default_rng(0)
    products, theta = rng.normal(size=shape), rho * rng.uniform(-0.4, 0.4, shape[0] - 1)
    products[2:3] = 0
    change = p.exact(np.append(1.0, theta)) @ p.exact(products)
    assert Ball(Dyadic.of(products), Fraction(rho)).squared_change(theta) == change @ change


def test_no_quotient_is_cut_in_favour_of_a_false_claim():
    gram, border = np.array([[4, 0], [0, 1]], dtype=object), np.array([2, 1], dtype=object)
    excess = schur_form(gram, Fraction(7), border) - (Fraction(2**2, 7 - 4) + Fraction(1, 7 - 1))
    assert 0 <= excess < Fraction(1, 2**256)


@pytest.mark.parametrize("share", ["nominal_share", "shift_share"])
def test_a_proof_that_was_lowered_is_refuted(exchange, share):
    request, certificate = exchange
    certificate["proof"][share] *= 1 - 1e-10
    with pytest.raises(RefutedError, match="proof does not hold"):
        check_certificate(request, certificate)


@pytest.mark.parametrize("factor", [1 - 1e-6, 1 + 1e-6])
@pytest.mark.parametrize("field", ["operators", "update", "rho", "eta"])
def test_an_input_altered_either_way_is_refuted(exchange, field, factor):
    request, certificate = exchange
    altered = np.array(request[field])
    altered.flat[-1] *= factor
    with pytest.raises(RefutedError):
        check_certificate(request | {field: altered}, certificate)


@pytest.mark.parametrize("factor", [1 - 1e-7, 1 + 1e-7])
@pytest.mark.parametrize(
    "field", ["attained", "nominal", "structured", "residual", "triangle_bound"]
)
def test_a_figure_altered_either_way_is_named(exchange, field, factor):
    request, certificate = exchange
    with pytest.raises(RefutedError, match=f"`{field}` is"):
        check_certificate(request, certificate | {field: certificate[field] * factor})


@pytest.mark.parametrize(
    ("field", "alter", "message"),
    [
        ("certified", lambda _: True, "`certified` disagrees"),
        ("attained", lambda x: x * (1 + 1e-12), "the adversary causes"),
        ("adversary", lambda x: np.multiply(x, 1 + 1e-13), "outside the ball"),
        ("adversary", np.negative, "the adversary causes"),
        ("adversary", lambda x: x[1:], "shift operators"),
        ("scale", lambda x: x * (1 + 1e-7), "exceeds tau"),
        ("scale", lambda _: 1.0, "exceeds tau"),
        ("scale", lambda _: 1.5, "more than 1"),
        ("scale", np.negative, "negative"),
        ("proof", lambda _: None, "`proof`: expected an object"),
        ("bound", lambda _: np.nan, "not finite"),
        ("bound", lambda _: None, "expected a number"),
        ("bound", lambda x: [x], "shape"),
        ("bound", lambda _: "small", "expected a number"),
        ("bound", lambda _: True, "expected a number"),
        ("adversary", lambda x: [False] * len(x), "array of numbers"),
        ("witness", lambda _: 1, "unknown field"),
    ],
)
def test_a_false_claim_is_refuted_by_name(exchange, field, alter, message):
    request, certificate = exchange
    with pytest.raises(RefutedError, match=message):
        check_certificate(request, certificate | {field: alter(certificate.get(field))})


@pytest.mark.parametrize(
    ("field", "value"), [("update", [1.0]), ("operators", [[[]]]), ("operators", [[[1], [1, 2]]])]
)
def test_a_malformed_request_is_refuted_by_name(exchange, field, value):
    request, certificate = exchange
    with pytest.raises(RefutedError, match=f"`{field}`"):
        check_certificate(request | {field: value}, certificate)


def test_one_checker_follows_a_session_by_its_exact_drift():
    rng = np.random.default_rng(1)
    budget, baseline = Budget(rng.normal(size=(3, 2, 5)), 0.5, 1.0), rng.normal(size=(5, 2))
    checker = Checker({"operators": budget.operators, "rho": 0.5, "tau": 1.0})
    for size in 0.0, 1e-9, 1.0, 1e9:
        coefficients = baseline + size * rng.normal(size=baseline.shape)
        certificate = p.as_json(certify_drift(budget, coefficients, baseline))
        checker.check(coefficients, certificate, baseline)
        with pytest.raises(RefutedError):
            checker.check(coefficients, certificate, baseline + 1e-6 * (1 + size))
