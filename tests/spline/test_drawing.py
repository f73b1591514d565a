"""Drawing a known function: how closely, with which knots, and what it leaves alone."""

import numpy as np
import pytest

from retcert.spline.decision import decide_update, gate
from retcert.spline.fitting.approximation import MOST_KNOTS, draw
from retcert.spline.proof.carrier import Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.state import SplineState
from tests.spline.builders import session, update


def blank(lo=0.0, hi=10.0, *promises):
    return session(*promises, grid=UnevenGrid.starting(lo, hi))


def drawn(state, target, span, tolerance, protect=None, **options):
    drawing = draw(state, target, span, tolerance, **options)
    decision, following = gate(state, drawing.update, knots=drawing.knots, protect=protect)
    assert decision.reason == "retained", decision.finding
    assert (following.coefficients == drawing.state.coefficients).all()
    return drawing, following


@pytest.mark.parametrize("decades", [6, 12])
@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_a_law_over_many_decades_is_drawn_to_a_relative_tolerance(decades, unit):
    span = (1.0, 10.0**decades)

    drawing, state = drawn(blank(*span), lambda x: unit / x, span, lambda x: 1e-6 * unit / x)

    x = np.geomspace(*span, 20001)
    assert np.abs(state.predict(x) * x / unit - 1).max() < 1e-6
    assert drawing.miss <= 1
    assert drawing.knots.size < 70 * decades


def test_a_fixed_grid_says_by_how_much_and_where_it_misses():
    drawing, state = drawn(session(grid=EvenGrid(1.0, 1e6, 1024)), np.log, (1.0, 1e6), 1e-3)

    assert not drawing.knots.size
    assert drawing.at < 1000
    assert drawing.error == pytest.approx(1e-3 * drawing.miss)
    assert drawing.error == pytest.approx(
        abs(state.predict(np.array([drawing.at]))[0] - np.log(drawing.at))
    )
    assert drawing.miss > 100


def test_detail_narrower_than_a_cell_is_found_at_the_given_points():
    def peak(x):
        return np.exp(-(((x - 3.0001) / 2e-5) ** 2))

    x = np.linspace(3, 3.0002, 2001)
    _, state = drawn(blank(), peak, (0, 10), 1e-5, points=x[::100])

    assert np.abs(state.predict(x) - peak(x)).max() < 2e-5


def test_a_target_that_cannot_be_resolved_costs_a_bounded_number_of_knots():
    drawing, _ = drawn(blank(), lambda x: np.sin(1e9 * x), (0, 10), 1e-3)

    assert drawing.miss > 1
    assert drawing.knots.size <= MOST_KNOTS + 16


def test_the_change_fades_and_far_coefficients_are_left_alone():
    drawing, state = drawn(blank(), lambda x: 3 + np.sin(x), (4, 5), 1e-8, fade=(0.5, 0.0))

    moved = state.grid.centres[drawing.update.indices]
    assert not drawing.knots.size
    assert 3.5 < moved.min() < 3.52
    assert moved.max() < 5.02
    assert np.abs(state.predict(np.linspace(3, 4, 999), derivative=True)).max() < 7


def test_a_curve_that_is_already_there_is_not_drawn_again():
    _, state = drawn(blank(), np.sin, (0, 10), 1e-6)

    drawing = draw(state, state.predict, (2, 7), 1e-9, fade=1.0)

    assert (drawing.knots.size, drawing.update.indices.size) == (0, 0)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (2, 0, 3, 1)])
@pytest.mark.parametrize("monotone", [None, "increasing"])
def test_learning_in_protected_stages_loses_nothing(order, monotone):
    cuts = [1e-3, 0.013, 1.7, 29.0, 1e3]
    state = SplineState.create(UnevenGrid.starting(cuts[0], cuts[-1]), monotone=monotone)

    for stage in order:
        span = cuts[stage], cuts[stage + 1]
        _, state = drawn(state, np.log, span, 1e-6, protect=span, guard=[span])

    x = np.geomspace(cuts[0], cuts[-1], 50001)
    assert np.abs(state.predict(x) - np.log(x)).max() < 1.5e-6


def test_a_range_below_a_protected_domain_is_learnt_as_well_after_widening():
    _, state = drawn(blank(1, 1e4), np.log, (1, 1e4), 1e-6, protect=(1, 1e4), guard=[(1, 1e4)])

    _, state = drawn(state.widened((1e-3, 1e4)), np.log, (1e-3, 1), 1e-6)

    x = np.geomspace(1e-3, 1e4, 20001)
    assert np.abs(state.predict(x) - np.log(x)).max() < 1e-4


@pytest.mark.parametrize("side", [1, -1])
def test_a_miss_at_a_protected_end_is_taken_out_over_the_join(side):
    frozen = tuple(sorted([0, -5 * side]))
    _, state = drawn(blank(-5, 5), np.sin, frozen, 1e-6, protect=frozen, guard=[frozen])

    _, state = drawn(state, lambda x: np.sin(x) + 0.1, (-5, 5), 1e-6, join=1.0)

    x = side * np.linspace(0, 5, 50001)
    assert np.abs(state.predict(x, derivative=True) - np.cos(x)).max() < 0.151
    assert np.abs(state.predict(x) - np.sin(x) - 0.1)[10000:].max() < 1e-6


def test_a_tolerance_is_used_but_kept():
    drawing, state = drawn(blank(0.0, 10.0, ((3, 4), 0.1)), np.sin, (0, 10), 1e-6)

    x = np.linspace(2, 5, 3001)
    expected = np.where((x >= 3) & (x <= 4), np.sin(x).clip(-0.1, 0.1), np.sin(x))
    assert drawing.clipped
    assert (
        np.abs(state.predict(x) - expected)[(abs(x - 2.98) > 0.04) & (abs(x - 4.02) > 0.04)].max()
        < 5e-3
    )


def test_a_tolerance_that_an_update_has_all_but_used_up_is_kept():
    _, state = decide_update(blank(0.0, 10.0, ((3, 4), 0.1)), update({350: 1.0}), on_excess="scale")

    drawing, _ = drawn(state, np.ones_like, (0, 10), 1e-6)

    assert drawing.clipped


@pytest.mark.parametrize("seed", range(24))
def test_whatever_is_drawn_in_a_monotone_session_passes_the_gate(seed):
    rng = np.random.default_rng(seed)
    sign, direction = [(1, "increasing"), (-1, "decreasing")][seed // 12]
    table = Table([0, 3, 4.1, 10], sign * np.array([0, 1, 1, 7]))
    carrier = [None, table, Polynomial(sign * np.array([0, 0, 0, 0.01]))][seed % 3]
    grid = UnevenGrid.starting(0.0, 10.0) if seed % 6 == 0 else EvenGrid(0.0, 10.0, 60)
    if seed % 2:
        grid = UnevenGrid(grid.domains, grid.knots)
    state = SplineState.create(grid, carrier, monotone=direction)

    for stage in range(4):
        span, (level, rate) = tuple(np.sort(rng.uniform(0, 10, 2))), rng.normal(size=2) * 5
        protect = (span[0], (3 * span[0] + span[1]) / 4) if stage == 1 else None

        def target(x, level=level, rate=rate):
            return level + sign * x + 2 * np.sin(rate * x)

        _, state = drawn(state, target, span, 1e-3, protect, fade=0.5)

    assert (sign * np.diff(state.predict(np.linspace(0, 10, 9999)))).min() > -1e-13


@pytest.mark.parametrize(
    "grid", [UnevenGrid.starting(0.0, 10.0), EvenGrid(0.0, 10.0, 200)], ids=str
)
def test_a_rising_step_is_drawn_without_a_dip_when_asked(grid):
    def step(x):
        return 5 + np.tanh(300 * (x - 5.01))

    drawing, state = drawn(session(grid=grid), step, (2, 8), 1e-5, direction="increasing")

    x = np.linspace(2, 8, 60001)
    error = np.abs(state.predict(x) - step(x))
    assert np.diff(state.predict(x)).min() > -1e-14
    assert error[abs(x - 5) > (0 if grid.refining else 0.15)].max() < (
        2e-5 if grid.refining else 5e-3
    )
    assert state.grid.centres[drawing.update.indices].max() < 8.1
