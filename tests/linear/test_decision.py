import re
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from tests.linear.sessions import LOOSE, observe, random_session, session, update

METHODS = ["optimal", "scalar_budget", "robust_null", "nominal_null"]


def test_the_budget_is_cumulative():
    state, reasons = session([np.eye(2)], 1.0), []
    for _ in range(5):
        decision, state = update(state, [0.9, 0])
        reasons.append(decision.reason)
    assert reasons == ["within_budget"] + 4 * ["over_budget"]
    assert update(state, [-1.8, 0])[0].accepted


@pytest.mark.parametrize("tau", [1e-6, 0.03])
@pytest.mark.parametrize(("on_excess", "reason"), [("scale", "scaled"), ("project", "projected")])
def test_an_excess_is_brought_to_the_edge_and_not_past_it(tau, on_excess, reason):
    decision, _ = update(session([np.eye(2)], tau), [3, 4], on_excess)
    assert decision.reason == reason
    assert decision.update / tau == pytest.approx([0.6, 0.8], rel=1e-6)
    assert sum(Fraction(value) ** 2 for value in decision.update) <= Fraction(tau) ** 2


@pytest.mark.parametrize("on_excess", ["scale", "project"])
def test_a_step_cut_to_next_to_nothing_is_over_budget(on_excess):
    _, state = update(session([np.eye(2)], 0.03), [3, 4], on_excess)
    assert update(state, [3, 4], on_excess)[0].reason == "over_budget"
    assert update(session([np.eye(2)], 0.0), [3, 4], on_excess)[0].reason == "over_budget"


def test_a_rejection_gives_a_tau_that_passes():
    rng = np.random.default_rng(0)
    operators, candidate = rng.normal(size=(3, 2, 5)), rng.normal(size=5)
    decision, _ = update(session(operators, 0.01), candidate)
    tau = float(re.search(r"tau = (\S+) would pass", decision.finding)[1])
    assert update(session(operators, tau), candidate)[0].accepted
    assert not update(session(operators, 0.999 * tau), candidate)[0].accepted


@pytest.mark.parametrize("start", [0.0, 7.0])
def test_a_rejection_gives_the_largest_safe_scale_and_the_whole_update(start):
    decision, _ = update(session([np.eye(2)], 1.0, coefficients=np.full(2, start)), [3, 4])
    assert (decision.reason, decision.update.tolist()) == ("over_budget", [3, 4])
    assert 0.2 * (1 - 1e-6) < decision.scale <= 0.2


def test_a_fit_does_not_undo_a_callers_update():
    rng = np.random.default_rng(0)
    x, truth, shift = rng.normal(size=(30, 6)), rng.normal(size=6), rng.normal(size=6)
    _, fitted = observe(
        random_session(rng, (2, 2, 6), LOOSE), x * [1, 1, 1, 0, 0, 0], x[:, :3] @ truth[:3]
    )
    _, shifted = update(fitted, shift)
    assert shifted.evidence is fitted.evidence
    _, state = observe(shifted, x * [0, 0, 0, 1, 1, 1], x[:, 3:] @ truth[3:])
    assert state.coefficients[:3] == pytest.approx(truth[:3] + shift[:3])


def test_the_errors_are_those_on_the_rows_sent():
    rng = np.random.default_rng(0)
    x, y, start = rng.normal(size=(20, 5)), rng.normal(size=(20, 2)), rng.normal(size=(5, 2))
    decision, state = observe(random_session(rng, (2, 2, 5), 0.5, coefficients=start), x, y)
    assert decision.error_before == pytest.approx(np.sqrt(np.mean((y - x @ start) ** 2)))
    assert decision.error_after == pytest.approx(
        np.sqrt(np.mean((y - x @ state.coefficients) ** 2))
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("x", "y"), [(np.eye(4), np.zeros(4)), (np.zeros((3, 4)), np.ones(3))])
def test_rows_with_nothing_to_teach_are_no_gain(method, x, y):
    assert observe(session(np.ones((2, 1, 4)), 1.0), x, y, method)[0].reason == "no_gain"


def test_exact_rows_sent_twice_are_no_gain():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 5))
    y = x @ rng.normal(size=5)
    _, state = observe(random_session(rng, (2, 2, 5), LOOSE), x, y)
    assert observe(state, x, y)[0].reason == "no_gain"


def test_only_the_methods_whose_null_space_is_empty_have_no_freedom():
    rng = np.random.default_rng(0)
    state, x = random_session(rng, (4, 2, 6), 0.03), rng.normal(size=(30, 6))
    reasons = [observe(state, x, x.sum(axis=1), method)[0].reason for method in METHODS]
    assert reasons == ["projected", "scaled", "no_freedom", "over_budget"]


def test_eta_charges_for_the_common_kernel():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 6))
    state = random_session(rng, (2, 1, 6), 0.03, eta=0.1)
    decision, _ = observe(state, x, x.sum(axis=1), "robust_null")
    assert decision.reason == "over_budget"
    assert "Eta" in decision.finding
    assert decision.certificate.bound == pytest.approx(0.1 * np.linalg.norm(decision.update))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda state: update(state, np.ones((3, 1))), r"/update: .*\[3, 1\].*\[3\]"),
        (lambda state: observe(state, np.ones((2, 4)), np.ones(2)), r"/x: .*\[2, 4\].*\[n, 3\]"),
        (lambda state: observe(state, np.ones((2, 3)), np.ones(5)), r"/y: .*\[5\].*\[2\]"),
        (lambda state: observe(state, np.ones((2, 3)), np.ones((2, 2))), r"/y: .*\[2, 2\].*\[2\]"),
        (lambda state: state.create(state.budget, np.ones(2)), r"/coefficients: .*\[2\].*3 rows"),
    ],
)
def test_shapes_that_disagree_are_refused_with_both(request_, message):
    with pytest.raises(InvalidInputError, match=message):
        request_(session(np.ones((1, 1, 3)), 1.0))


def test_a_fit_that_overflows_is_refused_at_the_rows():
    with pytest.raises(InvalidInputError, match=r"^/x: .*overflows"):
        observe(session([[[1e300]]], 1.0), [[1.0], [2.0]], [1e300, 2e300])


def test_any_finite_request_is_decided_or_refused():
    rng, accepted = np.random.default_rng(0), 0

    def size():
        return float(rng.choice([1, 1, 1, 1, 0, 1e-320, 1e-180, 1e190, 8e307]))

    def array(*shape):
        return rng.integers(-2, 3, shape) * rng.choice([size(), size()], shape[-1])

    for _ in range(150):
        features, rows = rng.integers(1, 5, size=2)
        operators = array(*rng.integers(1, 4, size=2), features)
        state = session(operators, size(), rho=size(), eta=size() * (rng.random() < 0.3))
        for way in rng.choice(["scale", "project", "optimal", *METHODS], 4):
            with suppress(InvalidInputError):
                if way in METHODS:
                    decision, state = observe(state, array(rows, features), array(rows), way)
                else:
                    decision, state = update(state, array(features), way)
                accepted += decision.accepted
    assert accepted > 100


def test_a_session_that_changes_its_method_decides_as_a_cold_one_does():
    rng = np.random.default_rng(0)
    operators, x = rng.normal(size=(3, 2, 12)), rng.normal(size=(30, 12))
    y, warm = x @ rng.normal(size=12), session(operators, 0.1)
    for method in ("nominal_null", "robust_null", "robust_null", "scalar_budget", "optimal"):
        expected, _ = observe(session(operators, 0.1), x, y, method)
        assert np.array_equal(observe(warm, x, y, method)[0].update, expected.update)
