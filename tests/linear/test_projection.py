import tracemalloc
import weakref
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.linalg import null_space

from retcert.kinds.linear.costs import footprint
from retcert.linear.excess import projected
from retcert.linear.fitting import factors, interior_point, pair_grams
from retcert.linear.fitting.design import Design
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.metric import Metric
from retcert.linear.fitting.projection import MAX_SHIFTS
from retcert.linear.proof.certificate import certify
from tests.linear.sessions import observe, random_session, session, update


def least_distance(state, candidate, movable=None, weights=None):
    """By CVXPY, from the S-lemma's matrix inequality, in units of tau."""
    budget = state.budget
    count, rows, features = budget.operators.shape
    candidate = candidate.reshape(features, -1) / budget.tau
    present = (state.coefficients - state.baseline).reshape(candidate.shape) / budget.tau
    axes = np.eye(features) if movable is None else np.eye(features)[:, movable]
    step = cp.Variable((axes.shape[1], candidate.shape[1]))
    drift, radius, multiplier = present + axes @ step, cp.Variable(), cp.Variable(nonneg=True)
    operators = [budget.operators[0], *(budget.rho * budget.operators[1:])]
    responses = cp.vstack([cp.vec(operator @ drift, order="C") for operator in operators])
    corner = cp.diag(cp.hstack([radius - multiplier] + [multiplier] * (count - 1)))
    edge = radius * np.eye(rows * candidate.shape[1])
    constraints = [
        cp.bmat([[corner, responses], [responses.T, edge]]) >> 0,
        radius + budget.eta * cp.norm(drift, "fro") <= 1,
    ]
    error = step - axes.T @ candidate
    objective = cp.Minimize(cp.norm(error if weights is None else weights @ error, "fro"))
    return cp.Problem(objective, constraints).solve(solver=cp.CLARABEL) * budget.tau


def whitening(metric):
    return np.vstack([np.eye(len(metric.units)), metric.rows]) * metric.units


@pytest.mark.parametrize("eta", [0, 0.002, 0.3])
@pytest.mark.parametrize(
    ("shape", "outputs", "rho"),
    [
        ((5, 4, 40), (), 0.25),
        ((3, 3, 12), (3,), 1.0),
        ((3, 9, 6), (2,), 0.25),
        ((9, 1, 15), (), 3.0),
        ((1, 4, 7), (), 0.25),
        ((3, 2, 7), (2,), 0.0),
    ],
)
def test_the_projection_is_as_near_as_a_conic_solvers(shape, outputs, rho, eta):
    rng = np.random.default_rng(shape)
    start = rng.normal(size=(shape[-1], *outputs))
    state = random_session(rng, shape, 0.1, rho=rho, eta=eta, coefficients=start)
    for size in 1, 100:
        candidate = size * rng.normal(size=start.shape)
        decision, following = update(state, candidate, "project")
        assert decision.reason == "projected"
        distance = np.linalg.norm(decision.update - candidate)
        assert distance == pytest.approx(least_distance(state, candidate), rel=5e-7)
        state = following


@pytest.mark.parametrize("eta", [0, 1e-4, 0.1])
def test_the_projection_in_a_metric_holds_the_features_that_may_not_move(eta):
    rng = np.random.default_rng(1)
    _, state = update(random_session(rng, (3, 2, 12), 1.0, eta=eta), rng.normal(size=12), "scale")
    movable = np.arange(12) >= 3
    x = (rng.normal(size=(6, 12)) + 1) * np.logspace(-1, 1, 12)
    x[:, 5] = 2
    metric = Metric.of(Design.of(Evidence.empty(12, 1).with_rows(x, x[:, :1]), movable))
    candidate = 20 * rng.normal(size=12) * movable

    step, weights = projected(state, candidate, movable, metric).update, whitening(metric)
    assert not step[:3].any()
    least = least_distance(state, candidate, movable, weights)
    assert np.linalg.norm(weights @ (step - candidate)[movable]) == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("eta", [0, 0.05])
@pytest.mark.parametrize("intercept", [False, True])
def test_the_projection_in_a_metric_of_few_rows_is_the_nearest(intercept, eta):
    rng = np.random.default_rng(1)
    state, movable = random_session(rng, (2, 2, 40), 0.1, eta=eta), np.ones(40, dtype=bool)
    x = rng.normal(size=(12, 3)) @ np.sign(rng.normal(size=(3, 40))) + rng.normal(size=(12, 40))
    x[:, 0] = 3 if intercept else x[:, 0]
    metric = Metric.of(Design.of(Evidence.empty(40, 1).with_rows(x, x[:, :1]), movable))
    candidate, weights = rng.normal(size=40), whitening(metric)

    step = projected(state, candidate, movable, metric).update
    least = least_distance(state, candidate, movable, weights)
    assert np.linalg.norm(weights @ (step - candidate)) == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("mean", [0.0, 3.0, 1e5])
def test_the_metric_does_not_depend_on_where_features_have_their_zero(mean):
    rng = np.random.default_rng(0)
    x, steps = rng.normal(size=(30, 6)), rng.normal(size=(6, 5))
    x[:, 0], moved = 1, np.eye(6)
    moved[0, 1:] = mean
    lengths = []
    for rows, same in (x, steps), (x @ moved, np.linalg.solve(moved, steps)):
        design = Design.of(Evidence.empty(6, 1).with_rows(rows, x[:, :1]), np.ones(6, dtype=bool))
        lengths.append(np.linalg.norm(whitening(Metric.of(design)) @ same, axis=0))
    assert lengths[1] / lengths[1][0] == pytest.approx(lengths[0] / lengths[0][0], rel=1e-3)


def test_a_candidate_only_just_outside_is_moved_no_further_than_it_must():
    decision, _ = update(session([np.eye(2)], 1.0), [0.6006, 0.8008], "project")
    assert np.linalg.norm(decision.update - [0.6006, 0.8008]) == pytest.approx(1e-3, rel=5e-7)


def test_zeros_are_skipped_without_changing_the_projection(monkeypatch):
    monkeypatch.setattr(factors, "BAND", 5)
    monkeypatch.setattr(factors, "PANEL", 4)
    rng = np.random.default_rng(8)
    state, candidate = random_session(rng, (3, 6, 30), 0.1), rng.normal(size=30)
    distance = np.linalg.norm(update(state, candidate, "project")[0].update - candidate)
    assert distance == pytest.approx(least_distance(state, candidate), rel=5e-7)


def test_rounding_is_allowed_for_where_the_movable_features_offset_those_held():
    rng = np.random.default_rng(6)
    for _ in range(5):
        first, movable = rng.normal(size=12), np.arange(12) >= 3
        _, state = update(random_session(rng, (1, 1, 12), 1e-8), first, "project")
        row = state.budget.operators[0, 0]
        # Pressing on the same face of the budget, so that scaling the step would gain no room.
        candidate = 100 * rng.normal(size=12) * movable
        candidate *= np.sign(row @ candidate) * np.sign(row @ first)
        kernel = null_space(row[None, movable])
        step = projected(state, candidate, movable).update
        assert step[movable] == pytest.approx(kernel @ (candidate[movable] @ kernel), abs=1e-4)


@pytest.mark.parametrize("eta", [0, 0.01])
def test_a_session_factorises_once_and_gets_the_same_bits_as_a_cold_one(monkeypatch, eta):
    rng = np.random.default_rng(0)
    operators, (first, second) = rng.normal(size=(3, 4, 30)), rng.normal(size=(2, 30))
    _, warm = update(session(operators, 0.1, eta=eta), first, "project")
    cold = session(operators, 0.1, eta=eta).replay([(warm.coefficients, None)])
    expected = update(cold, second, "project")[0].update
    monkeypatch.delattr(factors.QR, "revealing")
    assert np.array_equal(update(warm, second, "project")[0].update, expected)
    budget = weakref.ref(warm.budget)
    del warm, _
    assert budget() is None


@pytest.mark.parametrize("eta", [0, 0.01])
@pytest.mark.parametrize("intercept", [False, True])
def test_a_fit_to_new_rows_of_like_features_factorises_no_operators(monkeypatch, intercept, eta):
    rng = np.random.default_rng(0)
    operators, x = rng.normal(size=(3, 4, 60)), rng.normal(size=(2, 40, 60))
    x[..., 0] = 1 if intercept else x[..., 0]
    y = x @ rng.normal(size=60)
    _, warm = observe(session(operators, 0.1, eta=eta), x[0], y[0])
    expected, _ = observe(replace(warm, budget=replace(warm.budget)), x[1], y[1])
    monkeypatch.delattr(factors.QR, "revealing")
    decision, _ = observe(warm, x[1], y[1])
    assert decision.reason == "projected"
    assert np.array_equal(decision.update, expected.update)


@pytest.mark.parametrize("shape", [(3, 40, 130), (4, 200, 60), (12, 10, 100)])
@pytest.mark.parametrize("method", ["project", "optimal", "robust_null"])
def test_the_footprint_counts_what_a_session_keeps(shape, method):
    rng = np.random.default_rng(0)
    state, x = random_session(rng, shape, 0.01), rng.normal(size=(3, shape[2]))
    tracemalloc.start()
    _ = update(state, x[0], method) if method == "project" else observe(state, x, x[:, 0], method)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    size = state.budget.operators.nbytes
    assert size < kept < footprint(state) - size + 2**15


@pytest.mark.parametrize("tau", [0.1, 1e-5, 1e-9])
@pytest.mark.parametrize("opposed", [False, True])
def test_the_products_of_pairs_lead_to_the_same_point(monkeypatch, tau, opposed):
    rng = np.random.default_rng(0)
    operators = rng.normal(size=(3, 6, 30)) * np.logspace(0, -6, 30)
    if opposed:
        operators[1, :, ::2] = -4 * operators[0, :, ::2]
    candidate, states = 10 * rng.normal(size=30), [session(operators, tau) for _ in range(2)]
    assert pair_grams.pair_numbers(states[0].budget)
    summed, _ = update(states[0], candidate, "project")
    monkeypatch.setattr(pair_grams, "MOST_OPERATORS", 0)
    multiplied, _ = update(states[1], candidate, "project")
    assert summed.reason == multiplied.reason == "projected"
    distances = [np.linalg.norm(found.update - candidate) for found in (summed, multiplied)]
    assert distances[0] == pytest.approx(distances[1], rel=1e-6)


@pytest.mark.parametrize("tau", [1e-3, 1e-7, 1e-11])
def test_a_tiny_budget_is_used_and_the_kernel_part_kept_whole(tau):
    rng = np.random.default_rng(2)
    state, candidate = random_session(rng, (3, 2, 20), tau), rng.normal(size=20)
    stack = state.budget.operators.reshape(6, 20)
    decision, _ = update(state, candidate, "project")
    in_kernel = candidate - np.linalg.pinv(stack) @ stack @ candidate
    assert np.linalg.norm(decision.update - in_kernel) < 20 * tau
    assert decision.certificate.bound > 0.99 * tau


@pytest.mark.parametrize("size", [1e9, 1e200])
def test_a_far_candidate_goes_to_the_point_furthest_its_way(size):
    decision, _ = update(session([[[1, 0], [0, 2]]], 1.0), [3 * size, 8 * size], "project")
    assert decision.update == pytest.approx([0.6, 0.4], rel=1e-7)


def test_a_small_operator_binds_beside_a_large_one():
    state = session([[[1e9, 0, 0]], [[0, 1e-9, 0]]], 0.5, rho=1.0)
    decision, _ = update(state, [1, 1e9, 7], "project")
    assert decision.update == pytest.approx([0, 5e8, 7], rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("tau", [0.0, 1e-100])
def test_features_that_no_operator_reads_move_under_any_budget(tau):
    decision, _ = update(session([[[1, 0, 2], [3, 0, 1]]], tau), [1, 5, 1], "project")
    assert decision.update == pytest.approx([0, 5, 0], abs=1e-99)


def test_rounding_against_large_coefficients_costs_the_projection_little():
    rng = np.random.default_rng(3)
    for _ in range(10):
        state = random_session(rng, (3, 2, 8), 0.03, coefficients=1e9 * rng.normal(size=8))
        decision, _ = update(state, rng.normal(size=8), "project")
        assert decision.reason == "projected"
        assert decision.certificate.bound > 0.999 * 0.03


def test_a_budget_below_the_rounding_of_the_nearest_point_is_met_by_scaling():
    rng = np.random.default_rng(4)
    decision, _ = update(random_session(rng, (2, 2, 9), 1e-20), rng.normal(size=9), "project")
    assert decision.reason == "scaled"
    assert 0 < decision.scale < 1e-3


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_a_solver_that_stops_early_cannot_pass_the_budget(monkeypatch, steps):
    monkeypatch.setattr(interior_point, "MAX_STEPS", steps)
    rng = np.random.default_rng(5)
    state = random_session(rng, (3, 2, 8), 0.03)
    _, following = update(state, rng.normal(size=8), "project")
    assert certify(state.budget, following.coefficients).certified


def test_a_hundred_shifts_are_projected_onto():
    rng = np.random.default_rng(6)
    few = random_session(rng, (4, 2, 10), 0.03)
    # An isometry of the shifts changes nothing but their number.
    spread = np.linalg.qr(rng.normal(size=(100, 3))).Q
    nominal, *shifts = few.budget.operators
    many = session([nominal, *np.tensordot(spread, shifts, 1)], 0.03)
    candidate = rng.normal(size=10)
    distance = np.linalg.norm(update(many, candidate, "project")[0].update - candidate)
    assert distance == pytest.approx(least_distance(few, candidate), rel=5e-7)


def test_a_problem_too_large_to_project_is_scaled_and_says_so():
    state = random_session(np.random.default_rng(7), (MAX_SHIFTS + 2, 1, 2), 0.03)
    for decision, _ in update(state, [1, 1], "project"), observe(state, np.eye(2), [1, 1]):
        assert decision.reason == "scaled"
        assert "too many shifts" in decision.finding
        assert decision.certificate.bound == pytest.approx(0.03)


def test_constant_features_count_alike_in_whatever_order_they_come():
    rng = np.random.default_rng(0)
    operators, x = rng.normal(size=(2, 4, 5)), rng.normal(size=(8, 5))
    x[:, :3], y = 1, 5 + x[:, 4]
    forward, _ = observe(session(operators, 0.1), x, y)
    backward, _ = observe(session(operators[..., ::-1], 0.1), x[:, ::-1], y)
    assert forward.reason == "projected"
    assert backward.update[::-1] == pytest.approx(forward.update, rel=1e-5)


@pytest.mark.parametrize("seed", [3, 6, 28, 34])
def test_large_means_are_still_met_where_rounding_keeps_the_nearest_point_out(seed):
    rng = np.random.default_rng(seed)
    x = 10 ** rng.uniform(0, 5, 20) + rng.normal(size=(2, 20))
    x[:, 0] = 1
    state, y = session(rng.normal(size=(2, 3, 20)), 1e-6, eta=1e-7), x @ rng.normal(size=20)
    assert np.mean(x @ observe(state, x, y)[0].update) == pytest.approx(y.mean(), rel=1e-6)


def test_a_solver_that_rounding_throws_off_at_the_end_returns_its_best_point(monkeypatch):
    rng = np.random.default_rng(0)
    state, candidate = random_session(rng, (3, 2, 8), 0.03), rng.normal(size=8)
    expected, step = update(state, candidate, "project")[0].update, interior_point._Newton.step

    def thrown_off(newton):
        at = step(newton)
        return at._replace(point=at.point + 1e200) if newton.has_closed_gap else at

    monkeypatch.setattr(interior_point._Newton, "converged", lambda _: False)
    monkeypatch.setattr(interior_point._Newton, "step", thrown_off)
    assert update(state, candidate, "project")[0].update == pytest.approx(expected, abs=1e-6)


def test_features_eighteen_decades_apart_are_projected_and_not_scaled():
    units, reasons = np.logspace(-9, 9, 9), set()
    for rng in map(np.random.default_rng, range(10)):
        state = session(rng.normal(size=(2, 2, 9)) * units, 0.01)
        reasons.add(update(state, rng.normal(size=9) / units, "project")[0].reason)
    assert reasons == {"projected"}
