import math

import pytest

from retcert.spline.decision import decide_update
from retcert.spline.proof.certificate import certify_and_scale
from retcert.verify.refutation import RefutedError
from retcert.verify.spline import SplineAudit, check_certificate
from tests.spline.builders import (
    GRIDS,
    cells_of,
    certificate_json,
    decision_json,
    random_history,
    request_json,
    session,
    update,
)

GRID = GRIDS[0]


def stateless(entries, protected):
    certificate, scale = certify_and_scale(GRID, update(entries), protected)
    answer = certificate_json(certificate) | {"scale": scale}
    return request_json(GRID, update(entries), protected), answer


def audit_of(state):
    inherited = [vars(entry) for entry in state.protection.intervals]
    audit = SplineAudit(cells_of(state.grid), state.coefficients, inherited)
    audit.version = state.version
    return audit


@pytest.mark.parametrize(("entries", "supremum"), [({6: 3}, 2.0), ({5: 3, 6: 3}, 2.875)])
def test_a_bound_holds_down_to_the_supremum_and_not_an_ulp_below(entries, supremum):
    request, answer = stateless(entries, [((0.0, 10.0), 9.0)])

    answer["intervals"][0]["max_change"] = supremum
    check_certificate(request, answer)
    answer["intervals"][0]["max_change"] = math.nextafter(supremum, 0)
    with pytest.raises(RefutedError, match=f"reaches {supremum}, but the certificate bounds"):
        check_certificate(request, answer)


@pytest.mark.parametrize(
    ("forgery", "message"),
    [
        ({"certified": True}, "its own figures say otherwise"),
        ({"blocked": []}, "leaves out coefficient 1"),
        ({"blocked": [1, 6]}, "wrongly lists coefficient 6"),
        ({"intervals": []}, "covers 0 intervals, but 2"),
        ({"scale": 1e-300}, "Frozen coefficient 1 is touched at the scale"),
        ({"scale": -1}, "not between 0 and 1"),
    ],
)
def test_a_forged_certificate_is_refuted(forgery, message):
    request, answer = stateless({1: 1, 6: 3}, [((0.0, 1.0), 0.0), ((4.0, 6.0), 1.0)])

    with pytest.raises(RefutedError, match=message):
        check_certificate(request, answer | forgery)


@pytest.mark.parametrize(
    ("field", "forge", "message"),
    [
        ("max_change", lambda bound: bound * (1 - 1e-12), "bounds it by"),
        ("max_change", lambda bound: math.nan, "bounds it by nan"),
        ("at", lambda at: at + 1e-4, "short of its peak"),
        ("at", lambda at: 9.0, "outside it"),
        ("l2_squared", lambda integral: integral * (1 + 1e-9), "integrates to"),
        ("tolerance", lambda tolerance: 2 * tolerance, "is protected to within 1.0"),
        ("interval", lambda interval: [4.0, 5.0], r"has \[4.0, 5.0\]"),
    ],
)
def test_a_forged_figure_is_refuted(field, forge, message):
    request, answer = stateless({5: 1.1, 6: 3.7, 7: -0.4}, [((3.3, 6.1), 1.0)])
    claim = answer["intervals"][0]
    claim[field] = forge(claim[field])

    with pytest.raises(RefutedError, match=message):
        check_certificate(request, answer)


def test_a_scale_that_overshoots_is_refuted():
    request, answer = stateless({6: 3}, [((4.0, 6.0), 1.0)])

    with pytest.raises(RefutedError, match=r"above its tolerance 1\.0"):
        check_certificate(request, answer | {"scale": math.nextafter(0.5, 1)})


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_an_honest_history_is_confirmed_from_its_start_and_from_a_fork(grid):
    start, steps = random_history(grid, seed=11, length=30)
    for audit, rest in ((audit_of(start), steps), (audit_of(steps[14][1]), steps[15:])):
        for decision, state in rest:
            audit.confirm(decision_json(decision, state))

        assert (audit.version, audit.coefficients) == (state.version, state.coefficients.tolist())


def test_a_history_that_forgets_what_was_spent_is_refuted():
    state = session(((4, 6), 1.0))
    audit, step = audit_of(state), decision_json(*decide_update(state, update({6: 0.9})))
    audit.confirm(step)

    with pytest.raises(RefutedError, match=r"reaches 1\.2"):
        audit.confirm(step | {"version": 3})


@pytest.mark.parametrize(
    ("forgery", "message"),
    [
        ({"accepted": True, "version": 2}, "accepted without being certified"),
        ({"version": 2}, "has version 2, not 1"),
        ({"protected": {"interval": [0, 1], "tolerance": 0}}, "rejection at version 1 protects"),
        ({"update": {"indices": [6, 6], "values": [1, -1]}}, "distinct indices"),
        ({"update": {"indices": [-7], "values": [1]}}, "names coefficient -7"),
        ({"update": {"indices": [0], "values": [math.inf]}}, "not a finite number"),
    ],
)
def test_a_forged_decision_is_refuted(forgery, message):
    state = session(((4, 6), 0))
    rejection = decision_json(*decide_update(state, update({6: 1})))

    with pytest.raises(RefutedError, match=message):
        audit_of(state).confirm(rejection | forgery)


@pytest.mark.parametrize(
    ("reference", "message"),
    [([0, 0, 2, 0, 0], "at the start, above its tolerance"), (None, "0 coefficients, but 5")],
)
def test_an_inherited_tolerance_must_hold_against_its_reference(reference, message):
    promise = {"interval": [4, 6], "tolerance": 1, "reference": reference}

    with pytest.raises(RefutedError, match=message):
        SplineAudit(cells_of(GRID), protected=[promise])
