"""Reasons not to learn from a batch, so that nothing poor is frozen."""

from dataclasses import dataclass

from retcert.arrays import Indices


@dataclass(frozen=True, eq=False)
class Objection:
    """The `message` gives the figures behind the `reason`, and what to try."""

    reason: str
    message: str
    outliers: Indices | None = None
