"""Certifies the coefficients that an update would store, whoever proposed it."""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.decision import Decision, Reason, Remedy
from retcert.errors import require_all
from retcert.linear.proof.certificate import Certificate, enclose_drift, issue
from retcert.linear.proof.enclosure import Enclosure
from retcert.linear.state import ColumnNames, LinearState


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearDecision(Decision[Certificate, Floats]):
    """`coefficients`, if given, are stored in place of the sum with `update`, which would round."""

    coefficients: Floats | None = None
    columns: ColumnNames | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    """An `update`, and the certificate of the coefficients with it: these, or else the sum.

    `scale` is the largest safe factor of the proposal. A certified `update` has it already.
    """

    update: Floats
    enclosure: Enclosure
    certificate: Certificate
    scale: float = 1.0
    coefficients: Floats | None = None

    def decided(self, reason: Reason, finding: str, *remedies: Remedy) -> LinearDecision:
        return LinearDecision(
            reason=reason,
            finding=finding,
            remedies=remedies,
            update=self.update,
            certificate=self.certificate,
            scale=self.scale,
            coefficients=self.coefficients,
        )


def judge(state: LinearState, update: Floats) -> Trial:
    update = update.reshape(state.coefficients.shape)
    with np.errstate(over="ignore"):  # An infinite coefficient is refused by the certificate.
        coefficients = state.coefficients + update
    enclosure = enclose_drift(state.budget, coefficients, state.baseline)
    return Trial(update, enclosure, issue(state.budget, enclosure))


def judge_replacement(state: LinearState, new: Floats) -> Trial:
    """Return the trial of storing these very weights."""
    enclosure = enclose_drift(state.budget, new, state.baseline)
    with np.errstate(over="ignore"):
        update = new - state.coefficients
    require_all(np.isfinite(update), new, "new", "a weight within 1e308 of the present one")
    exact = (state.coefficients + update).tobytes() == new.tobytes()
    return Trial(update, enclosure, issue(state.budget, enclosure), 1.0, None if exact else new)
