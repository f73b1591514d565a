"""Certifies the coefficients that an update would store, whoever proposed it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.decision import Decision, Reason, Remedy
from retcert.linear.proof.certificate import Certificate, enclose_drift, issue
from retcert.linear.proof.enclosure import Enclosure
from retcert.linear.state import LinearState

LinearDecision: TypeAlias = Decision[Certificate, Floats]


@dataclass(frozen=True, eq=False)
class Trial:
    """An `update`, and the certificate of the coefficients with it added in float64.

    `scale` is the largest safe factor of the proposal. A certified `update` has it already.
    """

    update: Floats
    enclosure: Enclosure
    certificate: Certificate
    scale: float = 1.0

    def decided(self, reason: Reason, finding: str, *remedies: Remedy) -> LinearDecision:
        return Decision(
            reason=reason,
            finding=finding,
            remedies=remedies,
            update=self.update,
            certificate=self.certificate,
            scale=self.scale,
        )


def judge(state: LinearState, update: Floats) -> Trial:
    update = update.reshape(state.coefficients.shape)
    with np.errstate(over="ignore"):  # An infinite coefficient is refused by the certificate.
        coefficients = state.coefficients + update
    enclosure = enclose_drift(state.budget, coefficients, state.baseline)
    return Trial(update, enclosure, issue(state.budget, enclosure))
