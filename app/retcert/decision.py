"""The outcome of a proposed change, for every kind of session: its reason, and what to try next."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Generic, Literal, Protocol, Self, TypeAlias, TypeVar

OnExcess: TypeAlias = Literal["reject", "scale", "project"]
"""What to do with a change that is too large: refuse it, shorten it, or take the nearest."""


class Reason(StrEnum):
    """Why a change was accepted or rejected. The first seven accept it."""

    WITHIN_BUDGET = auto()
    RETAINED = auto()
    SCALED = auto()
    PROJECTED = auto()
    CONFIRMED = auto()
    PROTECTED = auto()
    FORKED = auto()

    OVER_BUDGET = auto()
    TOUCHES_PROTECTED = auto()
    NOT_MONOTONE = auto()
    FLIPS_RETAINED = auto()
    NO_FREEDOM = auto()
    NO_FREE_COEFFICIENTS = auto()
    NO_GAIN = auto()
    EBIC_NOT_NEGATIVE = auto()
    TOO_LITTLE_DATA = auto()
    ERROR_TOO_LARGE = auto()
    OUTLIERS = auto()
    CONFLICTS_WITH_HISTORY = auto()
    PROTECT_UNOBSERVED = auto()


# A reason that is not listed here rejects, so a forgotten one commits nothing.
_ACCEPTING = frozenset(
    {Reason.WITHIN_BUDGET, Reason.RETAINED, Reason.SCALED, Reason.PROJECTED}
    | {Reason.CONFIRMED, Reason.PROTECTED, Reason.FORKED}
)


class Remedy(StrEnum):
    """Something that the caller can try after a rejection."""

    SCALE = auto()
    PROJECT = auto()
    LEARN = auto()
    LARGER_BUDGET = auto()
    RELEASE = auto()
    FORGET = auto()
    METHOD_OPTIMAL = auto()
    METHOD_AUTO = auto()
    MORE_ROWS = auto()
    OPEN_ROWS = auto()
    MORE_CELLS = auto()
    CROSS_VALIDATE = auto()
    LOWER_MIN_GAIN = auto()
    RAISE_MAX_ERROR = auto()
    CORRECT_ROWS = auto()
    KEEP_OUTLIERS = auto()
    NARROW_PROTECT = auto()
    PROTECT_UNMEASURED = auto()


class Certified(Protocol):
    @property
    def certified(self) -> bool: ...


Certificate = TypeVar("Certificate", bound=Certified, covariant=True)
Update = TypeVar("Update", covariant=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Decision(Generic[Certificate, Update]):
    """The outcome of a proposed change. A kind that has more to report subclasses this."""

    reason: Reason
    finding: str
    """What was found, with its figures. It names no route, field or option."""
    remedies: tuple[Remedy, ...] = ()
    """`wire/advice.py` words these for the API and for the command."""
    update: Update
    """What was applied, or would have been."""
    certificate: Certificate
    """About the model as it is, or would be, stored with the update."""
    scale: float = 1.0
    """The largest safe factor of the proposal. An accepted `update` includes it already."""
    method: str | None = None
    error_before: float | None = None
    error_after: float | None = None

    @property
    def accepted(self) -> bool:
        return self.reason in _ACCEPTING

    def overruled(self, reason: Reason, finding: str, *remedies: Remedy) -> Self:
        """Return a rejection of the same update, on grounds other than its certificate."""
        return replace(self, reason=reason, finding=finding, remedies=remedies)
