"""The memory that is reserved for a piece of work is no less than the work takes."""

import tracemalloc
from functools import partial

import numpy as np
import pytest

from retcert.linear import decision
from retcert.linear.fitting import closure, kernel
from retcert.linear.proof import scale
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState
from retcert.sessions import costs
from retcert.settings import Settings
from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.fitting.observations import Observations
from retcert.spline.learning import decide_observations
from retcert.spline.proof import certificate
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.grid import Grid
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState

# Work is done in blocks of a fixed size, which the estimates leave out.
BLOCKS_BYTES = 8 * 2**20

SHAPES = pytest.mark.parametrize(
    ("shape", "outputs"),
    [((2, 2, 60_000), 1), ((3, 4000, 40), 1), ((3, 150, 400), 1), ((20, 10, 60), 20)],
    ids=["wide", "tall", "square", "many shifts and outputs"],
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def require_covers(cost, work):
    tracemalloc.start()
    try:
        work()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= 8 * cost.floats + BLOCKS_BYTES


def linear_state(rng, shape, outputs, eta=0.0):
    budget = Budget(rng.normal(size=shape), 0.25, 0.03, eta)
    return LinearState.create(budget, np.zeros((shape[2], outputs)))


@SHAPES
def test_screening(rng, shape, outputs):
    state = linear_state(rng, shape, outputs)
    updates = rng.normal(size=(50, *state.coefficients.shape))
    cost = costs.linear_certificates(state.budget, state.coefficients.size, len(updates))
    now = state.coefficients + 1e-6
    require_covers(cost, partial(scale.screen, state.budget, updates, now, state.baseline))


@SHAPES
@pytest.mark.parametrize("eta", [0.0, 0.01])
def test_projecting(rng, shape, outputs, eta):
    state = linear_state(rng, (*shape[:2], min(shape[2], 1000)) if eta else shape, outputs, eta)
    update = rng.normal(size=state.coefficients.shape)
    cost = costs.linear_projection(state.budget, update.size)
    require_covers(cost, partial(decision.decide_update, state, update, on_excess="project"))


@SHAPES
@pytest.mark.parametrize("method", ["optimal", "scalar_budget"])
def test_a_linear_fit(rng, shape, outputs, method):
    state, rows = linear_state(rng, shape, outputs), 600_000 // shape[2]
    x, y = rng.normal(size=(rows, shape[2])), rng.normal(size=(rows, outputs))
    fit = partial(decision.decide_observations, state, x, y, method=method, ridge=None)
    require_covers(costs.linear_fit(state, rows), fit)


@pytest.mark.parametrize(
    ("shape", "basis"), [((2, 2, 200_000), False), ((3, 4000, 60), True), ((2, 20, 1200), True)]
)
def test_an_analysis(rng, shape, basis):
    analyze = partial(kernel.analyze, rng.normal(size=shape), basis=basis)
    require_covers(costs.linear_analysis(shape, basis=basis), analyze)


def test_a_closure(rng):
    baseline, transitions = rng.normal(size=(50, 300)), rng.normal(size=(8, 300, 300))
    close = partial(closure.close, baseline, transitions, rng.normal(size=300))
    require_covers(costs.linear_closure(transitions.shape, 50, 300), close)


@pytest.mark.parametrize(("cells", "rows"), [(50_000, 2000), (256, 400_000)])
@pytest.mark.parametrize("method", ["auto", "one_atom"])
def test_a_spline_fit(rng, cells, rows, method):
    state = SplineState.create(Grid(0, 10, cells), Formula("sin(x) * exp(-x / 5) + x**2"))
    x = rng.uniform(0, 10, rows)
    y = state.predict(x) + np.cos(x) + rng.normal(size=rows) / 10
    observations = Observations(x, y, np.ones(rows), np.ones(rows), False, None)
    terms = {"method": method, "protect": None, "min_gain": 0.05, "max_error": None}
    fit = partial(decide_observations, state, observations=observations, **terms)
    require_covers(costs.spline_decision(state, rows), fit)


def test_a_dense_update_within_tolerances(rng):
    cells, protected = 10_000, [((start / 100, 10.0), 0.01) for start in range(30)]
    state = SplineState.create(Grid(0, 10, cells))
    update = Update(np.arange(cells), rng.normal(size=cells))
    stateless = partial(certificate.certify_and_scale, state.grid, update, protected)
    require_covers(costs.spline_grid(cells, Settings(), len(protected)), stateless)
    for interval, tolerance in protected:
        _, state = decide_protection(state, interval=interval, tolerance=tolerance)
    in_session = partial(decide_update, state, update, on_excess="scale")
    require_covers(costs.spline_decision(state, 0), in_session)
    _, drifted = in_session()
    require_covers(costs.spline_decision(drifted, 0), drifted.protection_report)


def test_a_prediction_of_slopes(rng):
    state = SplineState.create(Grid(0, 10, 100), Formula("+".join(["sin(x) * cos(x / 2)"] * 5)))
    x = rng.uniform(0, 10, 400_000)
    require_covers(costs.spline_prediction(state, x.size), partial(state.predict, x, True))
