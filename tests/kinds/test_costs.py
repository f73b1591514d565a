"""The memory that is reserved for a piece of work is no less than the work takes."""

import tracemalloc
from dataclasses import replace
from functools import partial
from typing import get_type_hints

import numpy as np
import pytest

from retcert.kinds.registry import KINDS
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState
from retcert.spline.decision import decide_protection
from retcert.spline.proof.carrier import Polynomial
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.state import SplineState
from tests.classifier.problems import disturbed, random_state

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


def require_covers(operations, name, *state, **fields):
    """Runs the operation as the service would, and returns what it gives."""
    ((operation, function),) = [pair for pair in operations if pair[1].__name__ == name]
    model = get_type_hints(function).get("request")
    arguments = (*state, model.parse(fields)) if model else state
    tracemalloc.start()
    try:
        result = function(*arguments)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= 8 * operation.cost(*arguments).floats + BLOCKS_BYTES
    return result


linear = partial(require_covers, KINDS["linear"].operations)
spline = partial(require_covers, KINDS["spline"].operations)


def linear_state(rng, shape, outputs, eta=0.0):
    budget = Budget(rng.normal(size=shape), 0.25, 0.03, eta)
    return LinearState.create(budget, np.zeros((shape[2], outputs)))


@SHAPES
def test_screening(rng, shape, outputs):
    state = linear_state(rng, shape, outputs)
    state = replace(state, coefficients=state.coefficients + 1e-6)
    linear("screen", state, updates=rng.normal(size=(50, *state.coefficients.shape)))


@SHAPES
@pytest.mark.parametrize("eta", [0.0, 0.01])
def test_projecting(rng, shape, outputs, eta):
    state = linear_state(rng, (*shape[:2], min(shape[2], 1000)) if eta else shape, outputs, eta)
    update = rng.normal(size=state.coefficients.shape)
    linear("submit_update", state, update=update, on_excess="project")


@SHAPES
@pytest.mark.parametrize("method", ["optimal", "scalar_budget"])
def test_a_linear_fit(rng, shape, outputs, method):
    state, rows = linear_state(rng, shape, outputs), 600_000 // shape[2]
    x, y = rng.normal(size=(rows, shape[2])), rng.normal(size=(rows, outputs))
    linear("submit_observations", state, x=x, y=y, method=method)


@pytest.mark.parametrize(("features", "outputs"), [(1, 5000), (100_000, 1)])
def test_a_fit_to_two_rows(rng, features, outputs):
    state, x = linear_state(rng, (1, 1, features), outputs), rng.normal(size=(2, features))
    linear("submit_observations", state, x=x, y=rng.normal(size=(2, outputs)))


@pytest.mark.parametrize(
    ("shape", "basis"),
    [
        ((1, 1, 200_000), False),
        ((2, 2, 200_000), False),
        ((3, 4000, 60), True),
        ((2, 20, 1200), True),
    ],
)
def test_an_analysis(rng, shape, basis):
    linear("analyze", operators=rng.normal(size=shape), basis=basis)


def test_a_closure(rng):
    baseline, transitions = rng.normal(size=(50, 300)), rng.normal(size=(8, 300, 300))
    linear("close", baseline=baseline, transitions=transitions, update=rng.normal(size=300))


@pytest.mark.parametrize(("cells", "rows"), [(50_000, 2000), (256, 400_000)])
@pytest.mark.parametrize("method", ["auto", "one_atom"])
def test_a_spline_fit(rng, cells, rows, method):
    state = SplineState.create(EvenGrid(0, 10, cells), Formula("sin(x) * exp(-x / 5) + x**2"))
    x, ones = rng.uniform(0, 10, rows), np.ones(rows)
    y = state.predict(x) + np.cos(x) + rng.normal(size=rows) / 10
    spline("submit_observations", state, x=x, y=y, sigma=ones, factor=ones, method=method)


def test_a_dense_update_within_tolerances(rng):
    cells = 10_000
    protected = [{"interval": (start / 100, 10.0), "tolerance": 0.01} for start in range(30)]
    update = {"indices": np.arange(cells), "values": rng.normal(size=cells)}
    spline("certify", domain=(0, 10), cells=cells, protected=protected, **update)
    state = SplineState.create(EvenGrid(0, 10, cells))
    for promise in protected:
        _, state = decide_protection(state, **promise)
    _, drifted = spline("submit_update", state, on_excess="scale", **update)
    spline("read_protection", drifted)


def test_a_prediction_of_slopes(rng):
    state = SplineState.create(EvenGrid(0, 10, 100), Formula("+".join(["sin(x) * cos(x / 2)"] * 5)))
    spline("predict", state, x=rng.uniform(0, 10, 400_000), derivative=1)


@pytest.mark.parametrize("inverse", [False, True])
def test_a_table_of_the_most_chords(monkeypatch, inverse):
    monkeypatch.setattr("retcert.spline.lookup_table.MOST_ADDED", 2**16)
    # The search is slow under tracemalloc, and holds no more than a few copies of its walls.
    monkeypatch.setattr(
        "retcert.spline.lookup_table.fewest_lines", lambda x, low, high: (x, (low + high) / 2)
    )
    state = SplineState.create(UnevenGrid.starting(0, 1), Polynomial([0, 1, 1]))
    table = spline("make_lookup_table", state, max_error=1e-8, inverse=inverse)
    assert table.x.size > 2**15


def test_an_inverse_and_a_check(rng):
    state = SplineState.create(UnevenGrid.starting(0, 1), Polynomial([0, 1, 1]))
    x = spline("inverse", state, y=rng.random(200_000)).x
    spline("check", state, x=x, y=x, tolerance=0.1, factor=x)


@pytest.mark.parametrize(
    ("examples", "width", "classes", "views"),
    [(12_000, 32, 8, 0), (300, 3000, 4, 2), (600, 16, 300, 1)],
    ids=["tall", "wide", "many classes"],
)
def test_a_classifier(rng, examples, width, classes, views):
    classifier = partial(require_covers, KINDS["classifier"].operations)
    state = random_state(rng, examples, width, classes, views, eta=0.01)
    (block,), weight = state.blocks, disturbed(rng, state.head, 0.02).weight
    classifier("certify", weight=state.head.weight, new_weight=weight, features=block.features)
    classifier("submit_update", state, weight=weight, bias=state.head.bias, on_excess="project")
    classifier("protect", state, features=block.features)
    classifier("submit_observations", state, x=block.features[:200], labels=block.labels[:200])
