"""Confirms the answer to a spline request: a certificate, or a decision.

A request with `indices` and `values` asks about that update, whatever form the answer takes. Only
a request without them leaves it to a decision to say what was applied.
"""

import numpy as np

from retcert.verify.decisions import Action
from retcert.verify.kind import Confirmation, Facts
from retcert.verify.refutation import MalformedError, RefutedError, require
from retcert.verify.schema import Fields
from retcert.verify.spline.audit import SplineAudit, check_certificate, nonzero_entries
from retcert.verify.spline.cells import Cells
from retcert.verify.spline.documents import (
    Carrier,
    Certificate,
    Decision,
    Entry,
    Promise,
    Request,
    Retained,
    ScaledCertificate,
    Update,
)
from retcert.verify.spline.replay import confirm_decision, describe


def confirm_answer(asked: Fields, answer: Fields) -> Confirmation:
    request = Request.read(asked, "request")
    given = {name: value for name, value in request if value is not None}
    sent = {name: given[name] for name in Update.model_fields if name in given}
    if "accepted" in answer:
        decision = (Entry if "action" in answer else Decision).read(answer, "decision")
        return _confirm_decision(request, Update.read(sent, "request") if sent else None, decision)
    if request.monotone is not None:
        raise MalformedError(
            "a decision shows it, and a certificate does not", "request", "monotone"
        )
    update = Update.read(sent, "request")
    certificate = ScaledCertificate.read(answer, "certificate")
    cells = check_certificate(_fields(request), certificate.model_dump())
    facts = {"scale": certificate.scale} | _describe(cells, request, update, certificate)
    return Confirmation.of_certificate(certificate.certified, facts)


def confirm_terms(retained: Fields, claimed: Fields) -> Facts:
    terms, certificate = Retained.read(retained, "retained"), Certificate.read(claimed)
    changes = certificate.intervals
    # The version itself may have protected one more interval, which has not moved yet.
    covered = terms.protected[: max(len(changes), len(terms.protected) - 1)]
    require(
        certificate.certified
        and not certificate.blocked
        and [(p.interval, p.tolerance) for p in covered]
        == [(c.interval, c.tolerance) for c in changes]
        and all(change.max_change <= change.tolerance for change in changes),
        "Its certificate does not keep its protected intervals.",
    )
    return {"bound": max((c.max_change for c in changes), default=0.0)} | terms.model_dump(
        exclude_none=True
    )


def _confirm_decision(request: Request, sent: Update | None, decision: Decision) -> Confirmation:
    action: Action | None = "update" if sent else None if request.x is None else "observations"
    decision.require_consistent(action)
    audit = SplineAudit.of_request(_fields(request))
    if sent is not None:
        _require_asked_for(request, sent, decision, audit)
    if decision.accepted and (action or request.protect):
        asked = request.protect and Promise(interval=request.protect, tolerance=0.0)
        require(decision.protected == asked, "What it protects is not the request's `protect`.")
    try:
        confirm_decision(audit, decision)
    except RefutedError as error:
        # Protecting an interval takes at most one version. Any other may have moved the curve.
        if decision.version - decision.accepted <= len(request.protected):
            raise
        raise MalformedError(
            "this decision also depends on the session's earlier ones, so verify the session's"
            f" export. Taken alone: {error}"
        ) from None
    return Confirmation.of_decision(
        decision, _describe(audit.cells, request, decision.update, decision.certificate)
    )


def _require_asked_for(
    request: Request, sent: Update, decision: Decision, audit: SplineAudit
) -> None:
    """Refuse a decision on any update but the one sent, shortened as `on_excess` says."""
    decision.require_allowed(request.on_excess)
    size = len(audit.coefficients)
    expected = nonzero_entries(dict(sent), size)
    if request.on_excess == "project" and decision.reason != "no_free_coefficients":
        for frozen in audit.frozen_in(dict(sent)):
            del expected[frozen]
        require(
            decision.reason != "retained" or not audit.frozen_in(dict(sent)),
            "The request touches frozen coefficients, so it was not retained as it came.",
        )
    judged = nonzero_entries(dict(decision.update), size)
    # A reversal has the `scale` 0, which hides how far the update had been shortened.
    is_reversal = decision.reason == "not_monotone"
    if is_reversal and request.on_excess != "reject":
        agrees = all(expected.get(j, 0) / value >= 1 for j, value in judged.items())
    else:
        scale = decision.scale if decision.certificate.certified and not is_reversal else 1.0
        agrees = judged == {j: scale * value for j, value in expected.items() if scale * value}
    require(agrees, "The decision's `update` is not what the request and its `on_excess` lead to.")


def _fields(request: Request) -> Fields:
    """Return the request's fields. The carrier is read only if a claim depends on it."""
    fields = request.model_dump()
    if request.monotone and request.carrier is not None:
        carrier = Carrier.read(request.carrier, "request", "carrier")
        fields["carrier"] = carrier.model_dump(exclude_none=True)
    return fields


def _describe(cells: Cells, request: Request, update: Update, certificate: Certificate) -> Facts:
    dense = np.zeros(max([cells.count + 2, *update.indices]) + 1)
    dense[update.indices] += update.values
    return describe(cells, request.monotone, certificate.intervals, update=dense)
