"""The request alone says what an answer must show."""

import hashlib
from collections import Counter

import numpy as np
import pytest

from retcert.decision import _ACCEPTING, Reason
from retcert.kinds.registry import KINDS as SERVED
from retcert.verify.decisions import ACCEPTS
from retcert.verify.files import confirm_answer
from retcert.verify.refutation import RefutedError
from retcert.verify.registry import KINDS
from tests.harness import create, ok
from tests.verify import edits

# No operator reads the last feature, so no certificate depends on it.
BUDGET = {"operators": [[[1, 2, 0]], [[0, 1, 0]]], "rho": 0.25, "tau": 0.2}
SMALL, LARGE = {"update": [0.03, -0.01, 7]}, {"update": [300, -10, 7]}
GRID = {"domain": [0, 8], "cells": 8}
HELD = {"protected": [{"interval": [0, 1], "tolerance": 0}, {"interval": [3, 4], "tolerance": 0.5}]}
FREE, FAR = {"indices": [5, 9], "values": [0.1, 2]}, {"indices": [5, 9], "values": [9, 2]}
FROZEN = {"indices": [1, 5, 9], "values": [1, 9, 2]}
ON_EXCESS = [{}, {"on_excess": "scale"}, {"on_excess": "project"}]


@pytest.fixture(scope="module")
def exchanges(server):
    """True requests and answers of every form, by kind."""
    api, linear, spline = server.api, [], []
    for sent in SMALL, LARGE, SMALL | {"baseline": [1, 2, 3]}, SMALL | {"baseline": [0, 0, 3]}:
        request = BUDGET | sent
        linear.append((request, ok(api.post("/v1/linear/certify", json=request))))
    for sent in SMALL, {"new": [4.01, 5, 1e-20]}, *(LARGE | option for option in ON_EXCESS):
        created = BUDGET | {"coefficients": [4, 5, 6]}
        session = create(api, "linear", **created)
        linear.append((created | sent, ok(api.post(f"{session}/updates", json=sent))))
    state = ok(api.get(session))
    later = ok(api.post(f"{session}/updates", json=SMALL))
    linear += [(created, state), (BUDGET | state | SMALL, later)]

    for sent in FREE, FAR, FROZEN:
        request = GRID | HELD | sent
        spline.append((request, ok(api.post("/v1/spline/certify", json=request))))
    for sent in FREE, FAR, FROZEN, FAR | ON_EXCESS[1], FROZEN | ON_EXCESS[2]:
        session = create(api, "spline", **GRID)
        for promise in HELD["protected"]:
            ok(api.post(f"{session}/protection", json=promise))
        spline.append((GRID | HELD | sent, ok(api.post(f"{session}/updates", json=sent))))
    return {"linear": linear, "spline": spline}


def sha256(array):
    return hashlib.sha256(np.asarray(array, "<f8").tobytes()).hexdigest()


def require_true_linear(request, answer, facts):
    given = [request.get(name) for name in ("baseline", "coefficients")]
    baseline = np.array(next((a for a in given if a is not None), np.zeros(3)), float)
    before = baseline if given[1] is None else np.array(given[1], float)
    certificate = answer.get("certificate", answer.get("drift", answer))
    if "accepted" in answer:
        update = np.array(answer["update"], float)
        after, shortened = before + update, answer["reason"] in ("scaled", "projected")
        after = np.array(answer.get("coefficients") or after, float)
        if request.get("new") is not None and not shortened:
            assert after.tolist() == request["new"]
        if request.get("update") is not None and not shortened:
            assert update.tolist() == request["update"]
        if answer["reason"] == "over_budget":
            safe = before + answer["scale"] * update
            assert edits.worst_case(request, safe - baseline) <= request["tau"] * edits.SLACK
        if request.get("update") is not None and shortened:
            assert request["on_excess"] == "project" or np.array_equal(
                update, answer["scale"] * np.array(request["update"], float)
            )
    elif "drift" in answer:
        assert request.get("update") is None
        assert (answer["baseline"], answer["tau"]) == (baseline.tolist(), request["tau"])
        after = np.array(answer["coefficients"], float)
    else:
        after = np.array(request["update"], float) + (0 if given[1] is None else before)
        part = (answer.get("scale") or 0) * (after - baseline)
        assert edits.worst_case(request, part) <= request["tau"] * edits.SLACK
    edits.require_true_linear(request, after - baseline, certificate)
    assert (facts["tau"], facts["bound"]) == (request["tau"], certificate["bound"])
    assert sha256(after) in facts["sha256"].values()


def require_true_spline(request, answer, facts):
    promises, change = request.get("protected", []), edits.dense(request, request)
    if answer.get("reason") in ("scaled", "projected"):
        assert request["on_excess"] != "reject"
        applied = edits.dense(request, answer["update"])
        assert np.all((applied == answer["scale"] * change) | (applied == 0))
        change = applied
    elif "accepted" in answer:
        assert np.array_equal(edits.dense(request, answer["update"]), change)
    certificate = answer.get("certificate", answer)
    edits.require_true_spline(request, promises, [change] * len(promises), certificate)
    for promise in [] if certificate["certified"] else promises:
        safe = edits.largest_change(
            request, (answer.get("scale") or 0) * change, promise["interval"]
        )
        assert safe <= promise.get("tolerance", 0) * edits.SLACK
    assert facts["sha256"]["update"] == sha256(change)


ORACLES = {"linear": require_true_linear, "spline": require_true_spline}


def is_confirmed(kind, request, answer):
    """Fails the test if what is confirmed is false, or if the checker itself fails."""
    try:
        facts = confirm_answer(request, answer).facts
    except RefutedError:
        return False
    with np.errstate(all="ignore"):
        ORACLES[kind](request, answer, facts)
    assert facts["certified"] is answer.get("certificate", answer.get("drift", answer))["certified"]
    if "accepted" in answer:
        assert answer["accepted"] is (answer["reason"] in edits.ACCEPTING)
        assert facts["certified"] or not answer["accepted"]
    return True


@pytest.mark.parametrize("kind", ORACLES)
def test_no_edit_that_makes_a_claim_false_is_confirmed(exchanges, kind):
    rng, verdicts = np.random.default_rng(0), Counter()
    donors = [document for exchange in exchanges[kind] for document in exchange]
    for request, answer in exchanges[kind]:
        assert is_confirmed(kind, request, answer)
        for _ in range(100):
            verdicts[is_confirmed(kind, request, edits.edit(answer, rng, donors))] += 1
            verdicts[is_confirmed(kind, edits.edit(request, rng, donors), answer)] += 1
    # Some edits leave every claim true: a bound raised, a message reworded.
    assert verdicts[False] > verdicts[True] > 20


@pytest.mark.parametrize("kind", ORACLES)
def test_no_answer_to_another_request_passes_a_harmful_update(exchanges, kind):
    harmful = BUDGET | LARGE if kind == "linear" else GRID | HELD | FROZEN
    harmless = [answer for _, answer in exchanges[kind] if answer.get("certified", True)]
    for first in harmless:
        for forged in first, first | {"method": "optimal"}, *(first | more for more in harmless):
            if forged.get("accepted", True):
                assert not is_confirmed(kind, harmful, forged)


def test_an_edit_that_no_certificate_depends_on_is_refuted_too(exchanges):
    for request, answer in exchanges["linear"]:
        if answer.get("reason") in ("within_budget", "over_budget", "scaled"):
            with pytest.raises(RefutedError, match="`update` is not the request's"):
                confirm_answer(request, answer | {"update": [*answer["update"][:2], 1e9]})


@pytest.mark.parametrize("created", [{}, {"coefficients": [4, 5, 6]}])
def test_a_state_is_measured_from_the_baseline_of_the_request(api, created):
    elsewhere = ok(api.get(create(api, "linear", **BUDGET, coefficients=[400, 5, 6])))
    with pytest.raises(RefutedError, match="`baseline` is not the request's"):
        confirm_answer(BUDGET | created, elsewhere)


def test_old_and_new_weights_are_judged_by_their_exact_difference(api):
    # 1e17 - 1 rounds to 1e17, so the rounded difference would cancel the second feature's.
    request = {"operators": [[[1, -1]]], "rho": 0, "tau": 1e3}
    request |= {"baseline": [1, 0], "update": [1e17, 1e17]}
    certificate = ok(api.post("/v1/linear/certify", json=request))
    assert confirm_answer(request, certificate).facts["sha256"] == {
        name: sha256(request[name]) for name in ("operators", "update", "baseline")
    }
    none = {"proof": {"nominal_share": 0, "shift_share": 0}, "bound": 0}
    with pytest.raises(RefutedError, match="proof does not hold"):
        confirm_answer(request, certificate | none)


@pytest.mark.parametrize("option", ON_EXCESS)
def test_a_reversal_is_confirmed_as_a_rejection_of_that_very_update(api, option):
    created = GRID | {"coefficients": list(range(11)), "monotone": "increasing"}
    session = create(api, "spline", **created)
    sent = {"indices": [5, 9], "values": [0.9 if option else 0.1, -90]}
    ok(api.post(f"{session}/protection", json=HELD["protected"][1]))
    request = created | {"protected": HELD["protected"][1:]} | sent | option
    decision = ok(api.post(f"{session}/updates", json=sent | option))
    assert "rejected as not_monotone" in confirm_answer(request, decision).summary
    for other in {"values": [sent["values"][0], 90]}, {"monotone": None}:
        with pytest.raises(RefutedError):
            confirm_answer(request | other, decision)


def test_a_certificate_does_not_show_that_a_curve_stays_monotone(api):
    request = GRID | HELD | {"indices": [9], "values": [-9]}
    certificate = ok(api.post("/v1/spline/certify", json=request))
    with pytest.raises(RefutedError, match="monotone"):
        confirm_answer(request | {"monotone": "increasing"}, certificate)


def test_the_checker_knows_every_reason_and_whether_it_accepts():
    assert set(ACCEPTS) == set(Reason)
    assert {reason for reason, accepts in ACCEPTS.items() if accepts} == _ACCEPTING
    given = (reasons for kind in KINDS.values() for reasons in kind.entry.reasons.values())
    assert set().union(*given) == set(Reason)


@pytest.mark.parametrize("kind", SERVED)
def test_the_checker_has_the_fields_of_every_history_entry(kind):
    assert KINDS[kind].entry.model_fields.keys() == SERVED[kind].schemas.entry.model_fields.keys()
