from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_update
from retcert.spline.proof.carrier import Formula
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.protection import ProtectedInterval, Protection
from tests.spline.builders import GRIDS, awkward_interval, dense, points_of, session, update


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_no_update_moves_a_bit_of_a_protected_value_or_slope(grid):
    rng = np.random.default_rng(2)
    for _ in range(40):
        interval = awkward_interval(grid, rng)
        start = rng.normal(size=grid.size) * rng.integers(2)
        before = session((interval, 0), grid=grid, carrier=Formula("sin(x)"), coefficients=start)
        huge = dense(1e100 * rng.normal(size=grid.size))
        _, after = decide_update(before, huge, on_excess="project")

        x = points_of(grid, interval)
        assert ((after.coefficients != start) == ~before.protection.mask).all()
        for slope in (False, True):
            assert after.predict(x, slope).tobytes() == before.predict(x, slope).tobytes()


@pytest.mark.parametrize("grid", [GRIDS[0], GRIDS[3], GRIDS[4]], ids=str)
def test_just_the_coefficients_that_reach_the_interval_are_frozen(grid):
    rng = np.random.default_rng(3)
    knots = np.concatenate([grid.knots[:3], grid.edges, grid.knots[-3:]])
    for _ in range(40):
        interval = awkward_interval(grid, rng)
        (a, b), x = interval, points_of(grid, interval)
        reaching = BSpline.design_matrix(x, knots, 3).toarray().any(axis=0)
        mask = session((interval, 0), grid=grid).protection.mask

        assert (mask == ((knots[:-4] < b) & (knots[4:] > a))).all()
        assert (mask >= reaching).all()


def test_the_report_gives_the_drift_and_the_capacity_that_is_left():
    state = session(((0, 1), 0), ((4, 4), 0), ((7, 9.5), 0.5), ((0.5, 2), 0))
    _, state = decide_update(state, update({9: 0.3}))
    report = state.protection_report()

    assert [i.version for i in report.intervals] == [1, 2, 3, 4]
    assert [i.drift for i in report.intervals] == [0, 0, pytest.approx(0.2), 0]
    assert (report.frozen, report.free, report.open) == (7, 6, [(4, 10)])
    assert report.mask.tolist() == [True] * 7 + [False] * 6


@pytest.mark.parametrize(
    ("intervals", "expected"),
    [
        ([], [(0, 10)]),
        ([(0, 10)], []),
        ([(5, 5)], [(0, 5), (5, 10)]),
        ([(0, 0), (10, 10)], [(0, 10)]),
        ([(0, 2.5), (6.5, 10)], []),
        ([(0, 2.5), (7, 10)], [(3, 7)]),
    ],
)
def test_a_range_is_open_where_a_free_coefficient_reaches(intervals, expected):
    assert session(*((i, 0) for i in intervals)).protection_report().open == expected


def test_a_point_is_protected_on_any_closed_interval():
    state = session(((6, 7), 0.1), ((1, 5), 0), ((2, 3), 0))
    x = np.array([np.nextafter(1, 0), 1, 4, 5, np.nextafter(5, 6), 7, 8])

    assert state.is_protected(x).tolist() == [False, True, True, True, False, True, False]
    assert not session().is_protected(x).any()


def test_a_release_frees_its_interval_and_keeps_what_the_others_have_spent():
    state = session(((0, 1), 0), ((7, 9), 0.3), ((0, 1), 0.5))
    _, state = decide_update(state, update({9: 0.3}))
    fork = state.release([(0, 1)])

    assert decide_update(fork, update({1: 9.0}))[0].accepted
    assert decide_update(fork, update({9: 0.3}))[0].reason == "over_budget"
    assert not decide_update(state, update({1: 9.0}))[0].accepted


def test_only_a_protected_interval_can_be_released():
    with pytest.raises(InvalidInputError, match=r"/release/1: .* nearest is \[4.0, 5.0\]"):
        session(((0, 1), 0), ((4, 5), 0)).release([(0, 1), (4, 4.9)])


@pytest.mark.parametrize("reference", [None, np.zeros(3)])
def test_a_stored_tolerance_needs_the_reference_on_its_support(reference):
    state, stored = session(), ProtectedInterval((1.0, 2.0), 0.1, 1, reference)

    with pytest.raises(InvalidInputError, match="/protected/0/reference"):
        replace(state, protection=Protection(state.grid, [stored]))


def test_a_prediction_outside_the_domain_names_the_index_the_value_and_the_domain():
    with pytest.raises(InvalidInputError, match=r"/x/1: found 150.0, .* \[0.0, 100.0\]"):
        session(grid=EvenGrid(0.0, 100.0, 8)).predict(np.array([50.0, 150.0]))


def test_a_prediction_that_overflows_is_refused():
    state = session(carrier=Formula("1e308"), coefficients=np.full(13, 1e308))

    with pytest.raises(InvalidInputError, match="/x/0"):
        state.predict(np.array([1.0]))


def test_a_session_needs_three_more_coefficients_than_cells():
    with pytest.raises(
        InvalidInputError, match="/coefficients: found 10 coefficients, expected 13"
    ):
        session(coefficients=np.zeros(10))
