"""The gate's proof that a curve is monotone, against the checker's and against SciPy's slopes."""

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_update
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.monotone import find_reversal
from retcert.spline.state import SplineState
from retcert.verify.refutation import RefutedError
from retcert.verify.spline.monotone import Monotone
from tests.spline.builders import GRIDS, cells_of, dense, update, wild_grid

GRID = GRIDS[0]


def verdicts(grid, coefficients, carrier, direction="increasing"):
    """What the gate and the checker say."""
    cells = np.arange(grid.cells)
    form = {"table": vars(carrier)} if isinstance(carrier, Table) else None
    form = {"polynomial": carrier.coefficients} if isinstance(carrier, Polynomial) else form
    proved = find_reversal(grid, coefficients, carrier, direction, cells) is None
    try:
        checker = Monotone(direction, form, grid.domains[-1])
        checker.confirm(cells_of(grid), coefficients.tolist(), cells.tolist())
    except RefutedError:
        return proved, False
    return proved, True


@pytest.mark.parametrize("seed", range(12))
def test_both_proofs_turn_at_the_same_float_which_is_where_the_slope_vanishes(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng, 4) if seed % 2 else EvenGrid(-0.7, 1.9, 4)
    length, sign = grid.hi - grid.lo, rng.choice([-1, 1])
    direction = "increasing" if sign > 0 else "decreasing"
    points = np.append([grid.lo, grid.hi], rng.uniform(grid.lo, grid.hi, 3))
    terms = rng.normal(size=6 if 1e-9 < length < 1e9 else 2) / (9 * length)
    carrier = [None, Table(points, rng.normal(size=5)), Polynomial(terms)][seed % 3]
    wiggle = rng.normal(size=grid.size) - sign * np.arange(grid.size)

    def tilted(bits):
        return wiggle + sign * np.int64(bits).view(np.float64) * grid.centres

    low, high = np.array([1e-200, 1e150]).view(np.int64).tolist()
    while high - low > 1:
        middle = (low + high) // 2
        turns = find_reversal(grid, tilted(middle), carrier, direction, np.arange(4)) is not None
        low, high = (middle, high) if turns else (low, middle)

    assert verdicts(grid, tilted(low), carrier, direction) == (False, False)
    assert verdicts(grid, tilted(high), carrier, direction) == (True, True)
    x = (grid.edges[:-1] + np.diff(grid.edges) * np.linspace(0, 1, 4001)[:, None]).ravel()
    slope = BSpline(grid.knots, wiggle, 3)(x, 1) + (carrier.evaluate(x, True) if carrier else 0)
    assert np.int64(high).view(np.float64) == pytest.approx((-sign * slope).max(), rel=5e-3)


@pytest.mark.parametrize(
    ("carrier", "slope", "is_monotone"),
    [
        (None, 0, True),
        (Polynomial([5, 1]), -1, True),
        (Polynomial([5, np.nextafter(1, 0)]), -1, False),
        (Polynomial([0, 1, -3, 3]), 0, True),
        (Polynomial([0, 0, 0, 0, 0, 1]), 0, True),
        (Polynomial([0, -1e-300, 0, 0, 0, 1]), 0, False),
        (Table([-2, 0.3, 0.4, 9], [0, 1, 1, 2]), 0, True),
        (Table([-2, 0.3, np.nextafter(0.3, 1), 9], [0, 1, np.nextafter(1, 0), 2]), 0, False),
        (Table([-3, -1.5, 8.5, 9], [9, 0, 1, 0]), 0, True),
    ],
)
def test_a_slope_may_touch_zero_but_not_cross_it(carrier, slope, is_monotone):
    grid = EvenGrid(-1.5, 8.5, 10)

    found = verdicts(grid, slope * np.arange(13.0), carrier)

    assert found == (is_monotone, is_monotone)


@pytest.mark.parametrize("on_excess", ["reject", "scale", "project"])
def test_the_gate_refuses_a_turn_but_not_coefficients_that_are_merely_out_of_order(on_excess):
    state = SplineState.create(GRID, None, np.arange(13.0), "increasing")

    dented, _ = decide_update(state, update({6: -1.5}), on_excess=on_excess)
    turned, after = decide_update(state, update({6: -2.0}), on_excess=on_excess)

    assert dented.accepted
    assert (turned.reason, after) == ("not_monotone", state)


def test_the_carrier_counts_at_the_gate():
    state = SplineState.create(GRID, Table([0, 5, 10], [20, 10, 9]), monotone="decreasing")

    steep, _ = decide_update(state, update({3: 1.0}))
    gentle, _ = decide_update(state, update({9: 1.0}))

    assert (steep.reason, gentle.reason) == ("retained", "not_monotone")
    assert decide_update(state, dense(np.full(13, 7.0)))[0].accepted


@pytest.mark.parametrize(
    ("carrier", "message"),
    [
        (Polynomial([0, 4, -1]), "cannot be proved increasing near"),
        (Formula("x"), "found a formula"),
        (Polynomial(np.ones(25)), "at most 24"),
    ],
)
def test_a_start_that_cannot_be_proved_is_refused(carrier, message):
    with pytest.raises(InvalidInputError, match=message):
        SplineState.create(GRID, carrier, monotone="increasing")


def test_a_wider_domain_must_be_monotone_too():
    state = SplineState.create(GRID, Polynomial([0, 30, -1]), np.arange(13.0), "increasing")

    assert np.diff(state.widened((-9.0, 14.0)).predict(np.linspace(-9, 14, 99))).min() > 0
    with pytest.raises(InvalidInputError, match=r"^/domain.*cannot be proved increasing"):
        state.widened((0.0, 16.0))
