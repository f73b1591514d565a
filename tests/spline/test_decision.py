import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_protection, decide_update, gate
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.state import Step
from tests.spline.builders import GRIDS, dense, points_of, random_history, session, update

X = np.linspace(0, 10, 2001)


def drift(state):
    return state.protection_report().intervals[0].drift


def test_acceptance_adds_the_update_and_then_protects():
    before = session()
    before.coefficients.flags.writeable = False
    decision, after = decide_update(before, update({6: 3.0}), protect=(4, 6))

    assert (decision.reason, decision.scale, decision.protected) == ("retained", 1, ((4, 6), 0))
    assert (after.version, after.predict(np.array([5.0]))) == (1, 2)
    assert after.protection.intervals[0].version == 1
    assert after.statistics is before.statistics


def test_rejection_returns_the_very_same_state():
    before = session(((4, 6), 0))
    decision, after = decide_update(before, update({1: 1, 6: 3}), protect=(0, 1))

    assert after is before
    assert (decision.reason, decision.protected) == ("touches_protected", None)
    assert decision.certificate.intervals[0].max_change == pytest.approx(2)
    assert "coefficient 6 " in decision.finding


def test_protecting_is_a_decision_like_any_other():
    decision, state = decide_protection(session(), (1, 2), 0.5)

    assert (decision.accepted, decision.reason, state.version) == (True, "protected", 1)
    assert (decision.update.indices.size, decision.protected) == (0, ((1, 2), 0.5))


def test_the_gate_stores_statistics_only_on_acceptance():
    state, fresh = session(((4, 6), 0)), Statistics.empty(13)

    assert gate(state, update({0: 1}), statistics=fresh)[1].statistics is fresh
    assert gate(state, update({6: 1}), statistics=fresh)[1].statistics is state.statistics


def test_a_zero_value_touches_nothing_and_a_tiny_one_does():
    state = session(((4, 6), 0), coefficients=np.ones(13))

    assert decide_update(state, update({6: 0.0, 0: 1}))[0].accepted
    assert decide_update(state, update({6: 1e-30}))[0].reason == "touches_protected"


def test_a_tolerance_is_a_budget_for_all_change_since_it_was_given():
    state, reasons = session(((4, 6), 1.0), coefficients=np.full(13, 7.0)), []
    for value in (0.9, 0.9, -2.0, -0.9):
        decision, state = decide_update(state, update({6: value}))
        reasons.append(decision.reason)

    assert reasons == ["retained", "over_budget", "retained", "over_budget"]
    assert decision.scale == pytest.approx(0.4 / 0.9)
    assert "apply 0.444444 of it" in decision.finding


def test_each_tolerance_is_measured_from_its_own_version():
    _, state = decide_update(session(((4, 6), 1.0)), update({6: 0.9}))
    _, state = decide_protection(state, (5, 7), 0.5)
    decision, _ = decide_update(state, update({6: 0.3}))

    assert [i.max_change for i in decision.certificate.intervals] == pytest.approx([0.8, 0.2])


def test_scaling_spends_the_budget_once_and_can_cross_it_the_other_way():
    first, state = decide_update(session(((4, 6), 1.0)), update({6: 6}), on_excess="scale")
    again, state = decide_update(state, update({6: 6}), on_excess="scale")
    back, state = decide_update(state, update({6: -6}), on_excess="scale")

    assert [d.reason for d in (first, again, back)] == ["scaled", "over_budget", "scaled"]
    assert (first.scale, back.scale) == pytest.approx((0.25, 0.5), rel=1e-10)
    assert first.update.values == first.scale * 6


def test_scaling_finds_the_one_tight_place_among_thousands():
    rng = np.random.default_rng(8)
    state = session(((0, 10), 1.0), grid=EvenGrid(0.0, 10.0, 5000))
    for _ in range(4):
        decision, state = decide_update(state, dense(rng.normal(size=5003)), on_excess="scale")

        assert decision.reason == "over_budget" or 1 - 1e-9 < drift(state) <= 1
    assert state.version > 2


def test_projection_drops_the_frozen_coefficients_and_then_scales():
    state = session(((0, 1), 0), ((7, 9), 1.0))
    decision, after = decide_update(state, update({1: 5, 9: 3}), on_excess="project")

    assert (decision.reason, decision.update.indices.tolist()) == ("projected", [9])
    assert after.coefficients == pytest.approx(1.5 * np.eye(13)[9])


@pytest.mark.parametrize(
    ("on_excess", "reason"), [("scale", "touches_protected"), ("project", "no_free_coefficients")]
)
def test_an_update_of_frozen_coefficients_alone_cannot_be_rescued(on_excess, reason):
    decision, _ = decide_update(session(((0, 1), 0)), update({1: 5, 9: 0}), on_excess=on_excess)

    assert (decision.accepted, decision.reason, decision.scale) == (False, reason, 0)


@pytest.mark.parametrize(
    ("carrier", "coefficient"),
    [
        (None, 1e9),
        (Polynomial([1e9, 0.1]), 0),
        (Table([0, 10], [1e9, -2e9]), 1),
        (Formula("1e9*cos(x)"), 0),
        (Formula("1/(x*x - x**2 + 1e-9) + x"), 0),
    ],
)
@pytest.mark.parametrize("tolerance", [1e-8, 1.3e-7, 2.1e-6, 1e-4])
def test_served_predictions_keep_a_tolerance_near_their_own_ulp(carrier, coefficient, tolerance):
    rng = np.random.default_rng(9)
    start = coefficient * rng.uniform(0.5, 1, 13)
    before = session(((0, 10), tolerance), carrier=carrier, coefficients=start)
    decision, after = decide_update(before, dense(np.ones(13)), on_excess="scale")

    assert np.abs(after.predict(X) - before.predict(X)).max() <= drift(after) <= tolerance
    assert decision.accepted or tolerance < 2e-6


def test_a_step_too_large_to_certify_whole_is_still_scaled():
    decision, _ = decide_update(session(((4, 6), 1.0)), update({6: 1.5e308}), on_excess="scale")

    assert decision.update.values == pytest.approx(1.5)


def test_a_sum_that_overflows_is_refused():
    with pytest.raises(InvalidInputError, match="/values/1"):
        decide_update(session(coefficients=np.full(13, 1e308)), update({0: 1, 5: 1e308}))


@pytest.mark.parametrize(("on_excess", "protect"), [("scale", (1, 2)), ("reject", (9, 11))])
def test_protect_must_lie_in_the_domain_and_goes_only_with_reject(on_excess, protect):
    with pytest.raises(InvalidInputError, match=r"^/protect"):
        decide_update(session(), update({}), on_excess=on_excess, protect=protect)


def test_evidence_must_show_a_gain_and_is_not_remembered():
    state = session()
    evidence = Observations(X, np.ones(X.size))
    good, after = decide_update(state, dense(np.full(13, 0.5)), evidence=evidence)
    bad, same = decide_update(state, dense(np.full(13, -1)), evidence=evidence, protect=(0, 1))

    assert (good.gain, good.error_before, good.error_after) == pytest.approx((0.75, 1, 0.5))
    assert (good.accepted, after.statistics.rows) == (True, 0)
    assert (bad.reason, bad.protected, same) == ("no_gain", None, state)


def test_evidence_judges_the_step_as_scaled():
    evidence = Observations(X, np.ones(X.size))
    state = session(((0, 10), 0.01))
    decision, _ = decide_update(state, dense(np.ones(13)), on_excess="scale", evidence=evidence)

    assert (decision.reason, decision.gain) == ("no_gain", pytest.approx(1 - 0.99**2))


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_no_history_breaks_a_promise_and_every_one_replays_bit_for_bit(grid):
    start, steps = random_history(grid, seed=10, length=30)
    end = steps[-1][1]
    states = {state.version: state for _, state in steps}
    for entry in end.protection.intervals:
        x = points_of(grid, entry.interval)
        promised = states[entry.version].predict(x)
        for version in range(entry.version, end.version + 1):
            assert np.abs(states[version].predict(x) - promised).max() <= entry.tolerance

    replayed = start.replay(Step(d.update, d.protected) for d, _ in steps if d.accepted)
    assert replayed.coefficients.tobytes() == end.coefficients.tobytes()
    assert replayed.protection_report().intervals == end.protection_report().intervals
    assert replayed.version == end.version
