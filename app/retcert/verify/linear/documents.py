"""Strict models of linear requests, answers and exports: no other field is allowed."""

from typing import Any, ClassVar, Literal

from retcert.verify import decisions, kind
from retcert.verify.schema import (
    Closed,
    Indices,
    ListOf,
    Name,
    NonNegative,
    Sha256,
    Stack,
    Stored,
    Unused,
    Vector,
    Weights,
    Whole,
)

_OF_UPDATES = {"within_budget", "scaled", "projected", "over_budget"}


class Budget(Closed):
    operators: Stack
    rho: NonNegative
    tau: NonNegative
    eta: NonNegative = 0.0


class Change(Closed):
    update: Weights
    baseline: Weights | None


class Proof(Closed):
    nominal_share: NonNegative
    shift_share: NonNegative


class Certificate(decisions.Certificate):
    bound: NonNegative
    attained: NonNegative
    adversary: Vector
    nominal: NonNegative
    structured: NonNegative
    residual: NonNegative
    triangle_bound: NonNegative
    proof: Proof

    def is_same(self, other: "Certificate") -> bool:
        mine, others = (vars(c) | {"adversary": c.adversary.tolist()} for c in (self, other))
        return mine == others


class ScaledCertificate(Certificate):
    scale: NonNegative | None = None


class Columns(Closed):
    """The names of the features and of the outputs."""

    x: ListOf[Name]
    y: ListOf[Name]

    def fit(self, shape: tuple[int, ...]) -> bool:
        return (len(self.x), len(self.y)) == (*shape, 1)[:2]


class Described(kind.Described):
    """The fields of a state that a request may repeat."""

    kind: Literal["linear"] = "linear"
    shape: Indices | None = None
    columns: Columns | None = None


class State(Described):
    rho: NonNegative
    tau: NonNegative
    eta: NonNegative
    coefficients: Weights
    baseline: Weights
    drift: Certificate


class Request(Budget, Described):
    """What was sent to `certify`; or a session's definition or state, and what was sent to it."""

    coefficients: Weights | None = None
    baseline: Weights | None = None
    drift: Unused = None
    update: Weights | None = None
    new: Weights | None = None
    old: Weights | None = None
    on_excess: decisions.OnExcess = "reject"
    note: Unused = None
    x: Unused = None
    y: Unused = None
    method: str | None = None
    ridge: Unused = None


class Decision(decisions.Decision):
    reasons: ClassVar[Any] = {
        "update": _OF_UPDATES,
        "observations": _OF_UPDATES | {"no_freedom", "no_gain"},
        "fork": {"forked"},
    }

    update: Weights
    certificate: Certificate
    coefficients: Weights | None = None
    """Whole weights that stand in place of the sum with `update`."""
    columns: Columns | None = None

    @property
    def changes_nothing(self) -> bool:
        return not self.update.any() and self.coefficients is None


class Entry(Decision, decisions.Entry):
    pass


class Retained(Closed):
    """What an attestation says is retained."""

    rho: NonNegative
    tau: NonNegative
    eta: NonNegative
    sha256: dict[Literal["operators", "baseline"], Sha256]


class Definition(Closed):
    operators: Stored
    rho: NonNegative
    tau: NonNegative
    eta: NonNegative
    coefficients: Stored
    """The baseline."""


class Snapshot(Closed):
    coefficients: Stored
    columns: Columns | None = None


class Statistics(Closed):
    rows: Whole
    factor: Stored
    residuals: Stored
    unexplained: Stored
    lowest: Stored
    highest: Stored
    fitted: Stored


class Manifest(kind.Manifest):
    definition: Definition
    start: Snapshot
    present: Snapshot
    statistics: Statistics | None
