"""Confirms the answer to a linear request: a certificate, a decision, or a session's state.

A request with an `update` asks about that update, whatever form the answer takes. Only a request
without one leaves it to a decision or a state to say which coefficients it is about.
"""

from typing import Any

import numpy as np

from retcert.verify.decisions import Action
from retcert.verify.kind import Confirmation, Facts, same_bits
from retcert.verify.linear.certificate import Checker
from retcert.verify.linear.documents import (
    Certificate,
    Decision,
    Entry,
    Request,
    Retained,
    ScaledCertificate,
    State,
)
from retcert.verify.linear.replay import Session, describe, difference
from retcert.verify.refutation import MalformedError, require
from retcert.verify.schema import Fields, Floats


def confirm_answer(asked: Fields, answer: Fields) -> Confirmation:
    request = Request.read(asked, "request")
    checker, action = Checker(dict(request)), _action(request)
    if "accepted" in answer:
        decision = (Entry if "action" in answer else Decision).read(answer, "decision")
        decision.require_consistent(action)
        return _confirm_decision(checker, request, decision)
    if request.update is not None:
        return _confirm_certificate(checker, request, request.update, answer)
    if action is None and "drift" in answer:
        return _confirm_state(checker, request, State.read(answer, "state"))
    raise MalformedError("a request without an `update` needs a decision or a state as its answer")


def confirm_terms(retained: Fields, claimed: Fields) -> Facts:
    terms, certificate = Retained.read(retained, "retained"), Certificate.read(claimed)
    require(certificate.certified and certificate.bound <= terms.tau, "Its bound is above its tau.")
    return {"bound": certificate.bound} | dict(terms)


def _action(request: Request) -> Action | None:
    has_rows = any(field is not None for field in (request.x, request.y, request.method))
    asks = has_rows + (request.update is not None) + (request.new is not None)
    if asks > 1:
        raise MalformedError("found more than one of `update`, `new` and rows to fit", "request")
    if request.old is not None and request.new is None:
        raise MalformedError("found `old` without `new`", "request")
    return "observations" if has_rows else "update" if asks else None


def _session(checker: Checker, request: Request) -> Session:
    """Return the session that the request describes. By default it starts from zeros."""
    given = (request.baseline, request.coefficients, np.zeros(checker.features))
    baseline = next(array for array in given if array is not None)
    return Session(
        checker, baseline, baseline if request.coefficients is None else request.coefficients
    )


def _confirm_certificate(
    checker: Checker, request: Request, update: Floats, answer: Fields
) -> Confirmation:
    is_stateless = request.coefficients is None
    certificate = (ScaledCertificate if is_stateless else Certificate).read(answer, "certificate")
    arrays = {"update": update}
    if is_stateless:
        checker.check(update, answer, request.baseline)
        if request.baseline is not None:
            arrays["baseline"] = request.baseline
    else:
        session = _session(checker, request)
        following = session.confirm_update(update, certificate)
        arrays |= {"baseline": session.baseline, "coefficients": following}
    facts = {"scale": answer.get("scale")} | describe(checker, certificate.bound, **arrays)
    return Confirmation.of_certificate(certificate.certified, facts)


def _confirm_decision(checker: Checker, request: Request, decision: Decision) -> Confirmation:
    require(request.method in (None, decision.method), "Its `method` is not the request's.")
    if request.coefficients is None and request.baseline is not None:
        raise MalformedError("a decision needs the `coefficients` before it, beside the `baseline`")
    if request.baseline is None and decision.version > decision.accepted:
        raise MalformedError(
            "this decision depends on the session's earlier ones, so verify the session's export,"
            " or add the `coefficients` and `baseline` before it to the request"
        )
    # A dry run leaves the version as it is.
    require(
        request.version in (None, decision.version, decision.version - decision.accepted),
        f"A decision on version {request.version} cannot lead to version {decision.version}.",
    )
    session = _session(checker, request)
    update, whole = _asked_for(request, session)
    if update is not None:
        _require_asked_for(request, update, decision)
    following = session.confirm_decision(decision)
    if whole is not None and decision.reason not in ("scaled", "projected"):
        require(same_bits(following, whole), "The decision is not about the request's `new`.")
    else:
        require(
            decision.coefficients is None or (update is None and decision.method is None),
            "The decision has `coefficients` that the request does not lead to.",
        )
    arrays = {"update": decision.update, "baseline": session.baseline, "coefficients": following}
    return Confirmation.of_decision(
        decision, describe(checker, decision.certificate.bound, **arrays)
    )


def _asked_for(request: Request, session: Session) -> tuple[Floats | None, Floats | None]:
    """Return the increment that the request asks for, and the whole weights if it names those."""
    if request.new is None:
        return request.update, None
    if request.old is None or np.array_equal(request.old, session.coefficients):
        return difference(request.new, session.coefficients), request.new
    require(not session.baseline.any(), "The request's `old` is not the session's coefficients.")
    return difference(request.new, request.old), None


def _require_asked_for(request: Request, update: Floats, decision: Decision) -> None:
    """Refuse a decision on another update. A projection is certified, but not shown nearest."""
    decision.require_allowed(request.on_excess)
    shortened = decision.reason in ("scaled", "projected")
    if not (shortened and request.on_excess == "project"):
        with np.errstate(under="ignore"):
            expected = decision.scale * update if shortened else update
        require(
            np.array_equal(decision.update, expected),
            f"The decision's `update` is not the request's{shortened * ' times its `scale`'}.",
        )


def _confirm_state(checker: Checker, request: Request, state: State) -> Confirmation:
    session = _session(checker, request)
    require(
        np.array_equal(state.baseline, session.baseline),
        "The state's `baseline` is not the request's, which without `coefficients` is zeros.",
    )
    expected: dict[str, Any] = {"rho": request.rho, "tau": request.tau, "eta": request.eta}
    if state.shape is not None:
        expected["shape"] = request.operators.shape
    if request.baseline is not None and request.coefficients is not None:
        expected["coefficients"] = request.coefficients
    for name, value in expected.items():
        require(
            np.array_equal(getattr(state, name), value),
            f"The state's `{name}` is not the request's.",
        )
    checker.require_shapes(baseline=session.baseline, coefficients=state.coefficients)
    checker.confirm(state.coefficients, session.baseline, state.drift)
    arrays = {"baseline": session.baseline, "coefficients": state.coefficients}
    facts = describe(checker, state.drift.bound, **arrays)
    return Confirmation.of_certificate(state.drift.certified, facts, "drift")
