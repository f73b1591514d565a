"""No protected bit moves through any sequence of drawings, insertions, updates and widenings."""

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_protection, decide_update, gate
from retcert.spline.fitting.approximation import draw
from retcert.spline.proof.carrier import Formula, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.refinement import may_insert
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.verify.spline import SplineAudit
from tests.spline.builders import (
    GRIDS,
    around,
    cells_of,
    decision_json,
    dense,
    points_of,
    session,
    update,
    wild_grid,
)


def short_interval(grid, rng):
    """A cell or so, with ends on, beside or between knots, and often at an end of a domain."""
    ends = rng.choice([grid.edges, np.ravel(grid.domains)][rng.integers(2)], 1)
    a = float(rng.choice(around(grid, ends)))
    b = a + rng.choice([0, 1, -1]) * rng.random() * (grid.hi - grid.lo) / grid.cells
    return tuple(np.clip(sorted([a, b]), grid.lo, grid.hi).tolist())


def random_change(state, rng):
    grid, length = state.grid, state.grid.hi - state.grid.lo
    match rng.integers(3):
        case 0:
            return decide_update(state, dense(rng.normal(size=grid.size)), on_excess="project")
        case 1 if grid.refining:
            knots = np.append(np.nextafter(grid.edges, np.inf), grid.centres)
            knots = np.setdiff1d(rng.choice(knots[np.abs(knots) > 1e-290], 6), grid.knots)
            return gate(state, update({}), knots=knots[may_insert(knots, state.protection)])
    span, level = tuple(np.sort(rng.uniform(grid.lo, grid.hi, 2))), rng.normal()

    def target(x):
        return level + np.sin(20 * (x - grid.lo) / length) + state.carrier_at(x)

    drawing = draw(state, target, span, 0.03, fade=length / 9, join=length / 20, guard=[span])
    decision, following = gate(state, drawing.update, knots=drawing.knots)
    assert decision.accepted
    return decision, following


def audit_of(state):
    inherited = map(vars, state.protection.intervals)
    audit = SplineAudit(cells_of(state.grid), state.coefficients, inherited)
    audit.version = state.version
    return audit


def served(state, x):
    return np.array([state.predict(x), state.predict(x, derivative=True)])


@pytest.mark.parametrize("seed", range(18))
def test_protected_values_and_slopes_keep_their_bits_and_the_checker_agrees(seed):
    rng = np.random.default_rng(seed)
    grid = wild_grid(rng, 30) if seed % 3 else GRIDS[seed // 3 % len(GRIDS)]
    length = grid.hi - grid.lo
    corners = np.array([grid.lo - 99 * length, grid.lo, grid.hi, grid.hi + 99 * length])
    state = session(grid=grid, carrier=Table(corners, rng.normal(size=4)))
    audit, watched = audit_of(state), []

    for step in range(16):
        if step % 7 == 6:
            lo, hi = state.grid.domains[-1]
            below, above = length * rng.choice([0, 1e-3, 0.7], 2)
            drifts = state.protection_report().intervals
            state = state.widened((lo - below, hi + above))
            assert state.protection_report().intervals == drifts
            audit = audit_of(state)
        else:
            if step % 3 == 1:
                interval, tolerance = short_interval(state.grid, rng), rng.choice([0, 0, 0.2])
                x = points_of(state.grid, interval, 20)
                watched.append((x, tolerance, served(state, x)))
                decision, state = decide_protection(state, interval, tolerance)
            else:
                decision, state = random_change(state, rng)
            audit.confirm(decision_json(decision, state))
        assert audit.coefficients == state.coefficients.tolist()
        for x, tolerance, then in watched:
            now = served(state, x)
            assert np.abs(now[0] - then[0]).max() <= tolerance
            assert tolerance or now.tobytes() == then.tobytes()


@pytest.mark.parametrize(
    "grid", [*GRIDS[:4], EvenGrid(0.1, 7.3, 5000), UnevenGrid.starting(0, 0.9)]
)
@pytest.mark.parametrize("margin", [1e-9, 0.37, 3])
def test_widening_appends_knots_and_changes_no_bit_or_bound(grid, margin):
    rng = np.random.default_rng(0)
    whole, corner = (grid.lo, grid.hi), Formula(f"abs(x - {grid.hi})")
    state = session((whole, 0.5), grid=grid, carrier=corner, coefficients=rng.random(grid.size))
    _, state = decide_update(state, dense(rng.normal(size=grid.size) * 9), on_excess="scale")

    wider = state.widened((grid.lo - margin, grid.hi + margin))

    x = points_of(grid, whole)
    assert served(wider, x).tobytes() == served(state, x).tobytes()
    assert wider.protection_report().intervals == state.protection_report().intervals
    assert grid.knots.tobytes() in wider.grid.knots.tobytes()
    assert cells_of(wider.grid).count == wider.grid.cells
    x = points_of(wider.grid, wider.grid.domains[-1])
    scipys = BSpline(wider.grid.knots, wider.coefficients, 3)(x) + corner.evaluate(x)
    assert np.abs(wider.predict(x) - scipys).max() < 1e-10


@pytest.mark.parametrize("grid", [GRIDS[0], UnevenGrid.starting(0.0, 10.0)])
def test_a_domain_that_is_narrower_or_beyond_the_carrier_is_refused(grid):
    state = session(grid=grid, carrier=Table([0, 12], [0, 1]))

    with pytest.raises(InvalidInputError, match=r"holds the domain \[0.0, 10.0\]"):
        state.widened((1.0, 11.0))
    with pytest.raises(InvalidInputError, match="expected them to cover"):
        state.widened((0.0, 13.0))
