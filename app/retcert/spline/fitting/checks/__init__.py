"""Reasons not to learn from a batch, so that nothing poor is frozen."""

from dataclasses import dataclass

from retcert.arrays import Indices
from retcert.decision import Reason, Remedy


@dataclass(frozen=True, eq=False)
class Objection:
    """The `finding` gives the figures behind the `reason`."""

    reason: Reason
    finding: str
    remedies: tuple[Remedy, ...]
    outliers: Indices | None = None
