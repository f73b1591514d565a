import itertools

import numpy as np
import pytest
from scipy.linalg import null_space

from retcert.linear.proof.certificate import certify
from tests.linear.sessions import LOOSE, observe, random_session, session, update

FEATURES = 24


def papers_task(rng, features, rows, retained, shifts):
    operators = np.linalg.qr(rng.normal(size=(shifts + 1, features, retained))).Q.mT
    stack = operators.reshape(-1, features)
    kernel = null_space(stack)
    parts = kernel @ rng.normal(size=kernel.shape[1]), rng.normal(size=len(stack)) @ stack
    truth = sum(part / np.linalg.norm(part) for part in parts) / np.sqrt(2)
    x = rng.normal(size=(rows, features))
    return session(operators, 0.03), x, x @ truth + 0.1 * rng.normal(size=rows), truth


def test_the_methods_reach_the_papers_errors_and_optimal_passes_them():
    rng = np.random.default_rng(0)
    errors = {"optimal": [], "nominal_null": [], "robust_null": [], "scalar_budget": []}
    for sizes in 3 * list(itertools.product((64, 128), (96, 256), (2, 4), (2, 4))):
        state, x, y, truth = papers_task(rng, *sizes)
        for method, found in errors.items():
            decision, _ = observe(state, x, y, method)
            assert decision.accepted == (method != "nominal_null")
            found.append((np.sum((decision.update - truth) ** 2) + 0.01) / 1.01)
    optimal, *papers = (np.mean(found) for found in errors.values())
    assert optimal < 0.43
    assert papers == pytest.approx([0.418, 1.220, 0.688], rel=0.1)


@pytest.mark.parametrize("rows", [5, 40])
@pytest.mark.parametrize("ridge", [None, 0.0, 1e-9, 3.0])
@pytest.mark.parametrize(("method", "used"), [("nominal_null", 1), ("robust_null", 3)])
def test_a_null_method_is_ridge_on_the_update_in_a_basis_of_the_kernel(method, used, ridge, rows):
    rng = np.random.default_rng(rows)
    x, y, start = rng.normal(size=(rows, 14)), rng.normal(size=(rows, 2)), rng.normal(size=(14, 2))
    state = random_session(rng, (3, 2, 14), LOOSE, coefficients=start)
    kernel = null_space(np.vstack(state.budget.operators[:used]))
    penalty = np.sqrt(rows * (0.01 if ridge is None else ridge)) * np.eye(kernel.shape[1])
    targets = np.vstack([y - x @ start, np.zeros((len(penalty), 2))])
    expected = kernel @ np.linalg.lstsq(np.vstack([x @ kernel, penalty]), targets)[0]
    assert observe(state, x, y, method, ridge)[0].update == pytest.approx(expected, abs=1e-9)


def test_scalar_budget_is_the_nominal_update_scaled_to_the_edge():
    state, x, y, _ = papers_task(np.random.default_rng(0), 30, 50, 2, 2)
    nominal, scalar = (observe(state, x, y, name)[0] for name in ("nominal_null", "scalar_budget"))
    assert np.array_equal(scalar.update, scalar.scale * nominal.update)
    assert scalar.scale == pytest.approx(0.03 / nominal.certificate.bound, rel=1e-6)


def test_a_given_ridge_replaces_the_learnt_one():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 5)), rng.normal(size=30)
    decision, _ = observe(random_session(rng, (2, 2, 5), LOOSE), x, y, ridge=0.5)
    assert decision.update == pytest.approx(np.linalg.solve(x.T @ x + 15 * np.eye(5), x.T @ y))


def features_of(kind, rng):
    """Rows for fitting and for testing, and true coefficients in the units of the features."""
    z, truth = rng.normal(size=(1400, FEATURES)), rng.normal(size=FEATURES)
    mix, units = rng.normal(size=(FEATURES, FEATURES)), np.logspace(-8, 8, FEATURES)
    x, truth = {
        "correlated": (z.cumsum(axis=1), truth),
        "rank_deficient": (z[:, :6] @ mix[:6], truth),
        "badly_scaled": (z * units, truth / units),
        "intercept": (np.c_[np.ones(1400), z[:, 1:] + 3], np.r_[1000, truth[1:]]),
        "relu": (np.maximum(z[:, :8] @ mix[:8], 0), truth),
    }[kind]
    return x[:400], x[400:], truth


KINDS = ["correlated", "rank_deficient", "badly_scaled", "intercept", "relu"]


@pytest.mark.parametrize("kind", KINDS)
def test_exact_rows_give_the_truth_when_the_budget_is_loose(kind):
    rng = np.random.default_rng(0)
    x, fresh, truth = features_of(kind, rng)
    _, state = observe(random_session(rng, (2, 2, FEATURES), LOOSE), x[:40], x[:40] @ truth)
    assert fresh @ state.coefficients == pytest.approx(fresh @ truth, abs=1e-9)


@pytest.mark.parametrize("rows", [16, 24, 400])
@pytest.mark.parametrize("kind", KINDS)
def test_the_learnt_shrinkage_errs_less_than_twice_the_best_ridge_in_hindsight(kind, rows):
    rng, ours, best = np.random.default_rng(rows), 0.0, 0.0
    for _ in range(5):
        x, fresh, truth = features_of(kind, rng)
        x, spread = x[:rows], np.std(fresh @ truth)
        y = x @ truth + 0.3 * spread * rng.normal(size=rows)
        decision, _ = observe(random_session(rng, (2, 2, FEATURES), LOOSE), x, y)
        left, values, right = np.linalg.svd(x, full_matrices=False)
        ridges = values[0] ** 2 * np.logspace(-40, 0, 160)[:, None]
        steps = np.vstack([decision.update, values / (values**2 + ridges) * (y @ left) @ right])
        errors = np.mean(((steps - truth) @ fresh.T / spread) ** 2, axis=1)
        ours, best = ours + errors[0], best + errors[1:].min()
    assert ours < 2 * best


@pytest.mark.parametrize("kind", KINDS)
def test_under_a_tight_budget_optimal_beats_scaling_and_the_euclidean_projection(kind):
    rng = np.random.default_rng(0)
    x, fresh, truth = features_of(kind, rng)
    y = x @ truth + 0.1 * np.std(x @ truth) * rng.normal(size=len(x))
    loose = random_session(rng, (3, 3, FEATURES), LOOSE)
    state = session(loose.budget.operators, 0.1 * certify(loose.budget, truth).bound)
    optimal, scalar, euclidean = (
        np.mean((fresh @ (decision.update - truth)) ** 2)
        for decision, _ in (
            observe(state, x, y),
            observe(state, x, y, "scalar_budget"),
            update(state, truth, "project"),
        )
    )
    assert optimal < min(scalar, euclidean)


@pytest.mark.parametrize("unit", [1e-180, 1e190])
def test_the_fit_does_not_depend_on_the_unit_of_the_rows(unit):
    state, x, y, _ = papers_task(np.random.default_rng(0), 20, 30, 2, 2)
    expected = observe(state, x, y)[0].update
    assert observe(state, unit * x, unit * y)[0].update == pytest.approx(expected, abs=1e-7)


def test_batches_give_what_their_union_gives_though_the_first_fills_the_budget():
    state, x, y, truth = papers_task(np.random.default_rng(0), 40, 120, 2, 2)
    first, half = observe(state, x[:30], y[:30])
    _, both = observe(half, x[30:], y[30:])
    assert first.certificate.bound == pytest.approx(0.03)
    assert np.linalg.norm(both.coefficients - truth) < np.linalg.norm(half.coefficients - truth)
    assert both.coefficients == pytest.approx(observe(state, x, y)[1].coefficients, abs=1e-6)


def test_a_single_row_is_met_by_the_shortest_step():
    state = session(np.ones((1, 1, 2)), LOOSE, coefficients=np.ones(2))
    assert observe(state, [[3, 4]], [32])[0].update == pytest.approx([3, 4])


@pytest.mark.parametrize("rows", [2, 3, 8])
def test_directions_that_the_rows_do_not_determine_stay_while_the_budget_allows(rows):
    rng = np.random.default_rng(0)
    x, y, start = rng.normal(size=(rows, 10)), rng.normal(size=rows), rng.normal(size=10)
    decision, _ = observe(random_session(rng, (2, 2, 10), LOOSE, coefficients=start), x, y)
    assert decision.accepted
    assert decision.update @ null_space(x) == pytest.approx(0, abs=1e-12)


def test_a_feature_never_observed_is_not_moved_to_make_room():
    rng = np.random.default_rng(0)
    _, state = update(random_session(rng, (3, 2, 10), 0.1), np.eye(10)[0], "scale")
    x = rng.normal(size=(40, 10)) * (np.arange(10) > 0)
    decision, following = observe(state, x, x @ rng.normal(size=10))
    assert decision.reason == "projected"
    assert following.coefficients[0] == state.coefficients[0] != 0


def test_a_budget_of_zero_still_lets_unread_features_learn():
    x = np.random.default_rng(0).normal(size=(20, 3))
    _, state = observe(session([[[1, 0, 0]]], 0.0), x, x @ [0, 2, 3])
    assert state.coefficients == pytest.approx([0, 2, 3])


def test_a_head_learns_new_classes_where_the_null_space_is_empty():
    rng = np.random.default_rng(0)
    centres, layer = rng.normal(size=(10, 32)), rng.normal(size=(32, 128)) / np.sqrt(32)

    def draw(count, first):
        labels = rng.integers(first, first + 5, count)
        return centres[labels] + rng.normal(size=(count, 32)), np.eye(10)[labels]

    def hidden(inputs):
        return np.maximum(inputs @ layer, 0)

    def accuracy(head, first):
        inputs, labels = draw(1000, first)
        return np.mean((hidden(inputs) @ head).argmax(axis=1) == labels.argmax(axis=1))

    (old, old_labels), (new, new_labels) = draw(600, 0), draw(600, 5)
    head, kept = np.linalg.lstsq(hidden(old), old_labels)[0], hidden(old[:200])
    shifts = [hidden(old[:200] + 0.3 * rng.normal(size=32)) - kept for _ in range(2)]
    state = session([kept, *shifts], 4.0, coefficients=head)

    assert observe(state, hidden(new), new_labels, "scalar_budget")[0].reason == "no_freedom"
    _, state = observe(state, hidden(new), new_labels)
    assert min(accuracy(state.coefficients, 0), accuracy(state.coefficients, 5)) > 0.9
