"""The fields of every kind's decisions and history entries, and the rules that tie them."""

from collections.abc import Mapping, Set
from typing import ClassVar, Literal, TypeAlias

from retcert.verify.refutation import require
from retcert.verify.schema import (
    Closed,
    Indices,
    Interval,
    ListOf,
    Name,
    NonNegative,
    Sha256,
    Time,
    Whole,
)

Action: TypeAlias = Literal["update", "observations", "protection", "fork"]
OnExcess: TypeAlias = Literal["reject", "scale", "project"]

ACCEPTS = {
    "within_budget": True,
    "retained": True,
    "scaled": True,
    "projected": True,
    "confirmed": True,
    "protected": True,
    "forked": True,
    "over_budget": False,
    "touches_protected": False,
    "not_monotone": False,
    "flips_retained": False,
    "no_freedom": False,
    "no_free_coefficients": False,
    "no_gain": False,
    "ebic_not_negative": False,
    "too_little_data": False,
    "error_too_large": False,
    "outliers": False,
    "conflicts_with_history": False,
    "protect_unobserved": False,
}
"""Whether a decision with this reason is accepted."""

_CHANGE_NOTHING = {"confirmed", "protected", "forked"}
_UNCERTIFIED = {"over_budget", "touches_protected", "flips_retained"}
_ALLOWED_BY = {"scaled": {"scale", "project"}, "projected": {"project"}}


class Certificate(Closed):
    certified: bool


class Decision(Closed):
    """The fields of every decision.

    A kind adds its `update`, its own `certificate`, and the `reasons` that each action has.
    """

    reasons: ClassVar[Mapping[Action, Set[str]]]

    accepted: bool
    reason: str
    message: str
    finding: str | None = None
    remedies: ListOf[str] | None = None
    version: Whole
    scale: NonNegative
    method: str | None
    error_before: NonNegative | None
    error_after: NonNegative | None
    skipped_lines: Indices | None = None
    certificate: Certificate

    @property
    def changes_nothing(self) -> bool:
        raise NotImplementedError

    def require_consistent(self, action: Action | None) -> None:
        """Refuse fields that contradict one another or the `action`, if that is known."""
        action = action or ("update" if self.method is None else "observations")
        reason, certified = self.reason, self.certificate.certified
        require(reason in ACCEPTS, f"The reason {reason!r:.40} is unknown.")
        require(certified or not self.accepted, "It was accepted without being certified.")
        agreements = {
            "`accepted`": self.accepted == ACCEPTS[reason],
            f"action, {action},": reason in self.reasons.get(action, ()),
            "certificate": not (certified and reason in _UNCERTIFIED),
            "`update`": self.changes_nothing or reason not in _CHANGE_NOTHING,
            "`scale`": self._scale_agrees(),
        }
        for part, agrees in agreements.items():
            require(agrees, f"Its {part} contradicts its reason, {reason}.")
        require(
            (self.method is not None) == (action == "observations"),
            f"Its `method` contradicts its action, {action}.",
        )

    def require_allowed(self, on_excess: OnExcess) -> None:
        """Refuse a caller's update that was shortened in a way that the caller did not allow."""
        require(
            on_excess in _ALLOWED_BY.get(self.reason, {on_excess}),
            f"The update was {self.reason}, but the request's `on_excess` is {on_excess}.",
        )

    def _scale_agrees(self) -> bool:
        if self.reason == "scaled" or self.reason in _UNCERTIFIED:
            return self.scale < 1
        return self.scale == 1 if self.accepted and self.reason != "projected" else self.scale <= 1


class Origin(Closed):
    session: str
    version: Whole
    statistics_kept: bool
    released: ListOf[Interval]


class Entry(Decision):
    """A decision as history keeps it."""

    number: Whole
    action: Action
    at: Time
    caller: str | None
    origin: Origin | None
    note: Name | None = None
    sha256: Sha256 | None = None

    def require_consistent(self, action: Action | None = None) -> None:
        require(action in (None, self.action), f"Its action is {self.action}, not {action}.")
        super().require_consistent(self.action)
        require(
            (self.origin is not None) == (self.action == "fork"),
            f"Its `origin` contradicts its action, {self.action}.",
        )
