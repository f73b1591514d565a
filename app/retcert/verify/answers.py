"""Confirms any answer that carries a certificate: of `certify`, a decision, or a linear state."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from retcert.verify import linear, spline
from retcert.verify.dyadic import read_floats
from retcert.verify.refutation import RefutedError

Fields: TypeAlias = Mapping[str, Any]


def confirm_answer(request: Fields, answer: Fields) -> bool:
    """Whether the update is certified. `ValueError` says that there is too little to judge by."""
    certificate = answer.get("certificate", answer.get("drift", answer))
    is_linear = "operators" in request
    if not (is_linear or "domain" in request):
        raise ValueError("the request has neither `operators` nor `domain`")
    if (claim := "proof" if is_linear else "intervals") not in certificate:
        raise ValueError(f"there is no certificate, with its `{claim}`, to go with the request")

    if "accepted" in answer:
        _confirm_decision(request, answer, is_linear=is_linear)
    elif "drift" in answer:
        linear.Checker(request).check(answer["coefficients"], certificate, answer["baseline"])
    elif is_linear:
        _check_linear(request, request["update"], certificate)
    else:
        spline.check_certificate(request, certificate)
    return bool(certificate["certified"])


def _confirm_decision(request: Fields, decision: Fields, *, is_linear: bool) -> None:
    certificate = decision["certificate"]
    if decision["accepted"] and not certificate["certified"]:
        raise RefutedError("The decision was accepted without being certified.")
    # Unless a caller's update was taken as it came, the certificate is for the decision's own.
    is_own = decision["reason"] in {"scaled", "projected"} or decision.get("method") is not None
    try:
        if is_linear:
            update = (decision if is_own or "update" not in request else request)["update"]
            _check_linear(request, update, certificate)
        else:
            update = decision["update"] if is_own or "values" not in request else request
            spline.check_certificate({**request, **update}, certificate)
    except RefutedError as error:
        if decision["version"] > decision["accepted"] and "baseline" not in request:
            raise ValueError(
                "this decision also depends on the session's earlier ones, so verify the session's"
                f" export. Taken alone: {error}"
            ) from None
        raise


def _check_linear(request: Fields, update: Any, certificate: Fields) -> None:
    """With a session's `coefficients`, the change is what is stored less the `baseline`."""
    if request.get("coefficients") is None:
        linear.Checker(request).check(update, certificate, request.get("baseline"))
        return
    before = read_floats(request["coefficients"], "coefficients", (1, 2))
    step = read_floats(update, "update", (1, 2))
    if step.shape != before.shape:
        raise RefutedError("`update` is not shaped like the coefficients.")
    with np.errstate(over="ignore"):
        stored = before + step
    linear.Checker(request).check(stored, certificate, request.get("baseline", before))
