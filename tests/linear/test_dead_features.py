"""Features that hold only rounding noise get no huge weights; those in tiny units still count."""

import numpy as np
import pytest

from tests.linear.sessions import LOOSE, observe, session

DEAD = {
    "one": lambda z: 1e-33 * z[:, :1],
    "several": lambda z: z[:, :3] * [1e-33, 1e-33, 8e-8],
    "without_gaps": lambda z: z * np.logspace(-3, -33, z.shape[1]),
    "tiny_constant": lambda z: np.full((len(z), 1), 1e-33),
    "constant_and_noise": lambda z: np.c_[np.ones(len(z)), 3 + 2e-7 * z[:, 0]],
    "two_noisy_constants": lambda z: [1, 3] + 1e-7 * z[:, :2],
}


def problem(kind, rows, outputs, seed=0):
    """Twenty retained rows, then x and y. Only the first seven features carry signal."""
    rng = np.random.default_rng(seed)
    live, truth = rng.normal(size=(20 + rows, 7)), rng.normal(size=(7, outputs))
    x = np.c_[live, DEAD[kind](rng.normal(size=(20 + rows, 12)))]
    return x[None, :20], x[20:], live[20:] @ truth + 0.1 * rng.normal(size=(rows, outputs))


@pytest.mark.parametrize("ridge", [None, 0.01])
@pytest.mark.parametrize(
    ("rows", "outputs", "eta"), [(5, 1, 0), (200, 1, 0), (60, 3, 0), (60, 1, 0.1)]
)
@pytest.mark.parametrize("kind", DEAD)
def test_a_projection_does_not_lean_on_rounding_noise(kind, rows, outputs, eta, ridge):
    operators, x, y = problem(kind, rows, outputs)
    state = session(operators, 1.0, eta=eta, coefficients=np.zeros((x.shape[1], outputs)))
    decision, _ = observe(state, x, y, ridge=ridge)
    assert decision.reason == "projected"
    rounded = x @ decision.update.astype(np.float16)
    assert rounded == pytest.approx(x @ decision.update, abs=0.01)


def test_the_fit_is_that_of_the_live_features_alone():
    operators, x, y = problem("several", 100, 1)
    update = observe(session(operators, 1.0), x, y[:, 0])[0].update
    alone = observe(session(operators[..., :7], 1.0), x[:, :7], y[:, 0])[0].update
    assert update[:7] == pytest.approx(alone)
    assert not update[7:].any()


def test_float32_features_of_low_rank_get_weights_like_exact_ones():
    rng = np.random.default_rng(0)
    exact = rng.normal(size=(220, 6)) @ rng.normal(size=(6, 24))
    y = exact[20:] @ rng.normal(size=24) + 0.1 * rng.normal(size=200)
    wanted, found = (
        observe(session(x[None, :20], 1.0), x[20:], y)[0].update
        for x in (exact, exact.astype(np.float32))
    )
    assert found == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("unit", [1e-7, 1e-12, 1e-33])
def test_a_feature_in_tiny_units_is_told_from_dead_ones_on_either_side(unit, noise):
    rng = np.random.default_rng(0)
    z, units = rng.normal(size=(100, 7)), np.array([100, 1, 0.01, 1, unit, 1e-20, 1e-40])
    y = z[:, :5].sum(axis=1) + noise * rng.normal(size=100)
    update = observe(session(np.ones((1, 1, 7)), 1e60), z * units, y)[0].update
    assert update[:5] * units[:5] == pytest.approx(1, abs=0.05)
    assert not update[5:].any()


def test_a_later_batch_takes_back_the_weight_that_chance_gave_a_dead_feature():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(2000, 3))
    x, y = z * [1, 1, 1e-9], z[:, 0] + 0.1 * rng.normal(size=2000)
    y[:20] += 0.3 * z[:20, 2]
    start = session(np.ones((1, 1, 3)), LOOSE)
    _, first = observe(start, x[:20], y[:20])
    _, both = observe(first, x[20:], y[20:])
    assert first.coefficients[2] > 1e8
    assert both.coefficients[2] == 0
    assert both.coefficients == pytest.approx(observe(start, x, y)[1].coefficients)
