"""Strict models of spline requests, answers and exports: no other field is allowed."""

from typing import Any, ClassVar, Literal, TypeAlias

from retcert.verify import decisions, kind
from retcert.verify.refutation import require
from retcert.verify.schema import (
    Closed,
    Indices,
    Interval,
    ListOf,
    Name,
    NonNegative,
    Number,
    Stored,
    StoredCounts,
    StoredFlags,
    StoredVector,
    Unused,
    Vector,
    Whole,
)

Direction: TypeAlias = Literal["increasing", "decreasing"]

_OF_UPDATES = {
    *("retained", "scaled", "projected"),
    *("over_budget", "touches_protected", "no_free_coefficients", "no_gain", "not_monotone"),
}
_OF_FITS = {
    *("confirmed", "ebic_not_negative", "too_little_data", "error_too_large", "outliers"),
    *("conflicts_with_history", "protect_unobserved"),
}


class Promise(Closed):
    interval: Interval
    tolerance: NonNegative


class Protect(Promise):
    tolerance: NonNegative = 0.0


class Labels(Closed):
    x: Name
    y: Name


class GivenPoints(Closed):
    x: Vector
    y: Vector


class Carrier(Closed):
    """A carrier as a request gives it."""

    polynomial: Vector | None = None
    table: GivenPoints | None = None
    formula: str | None = None


class Request(Closed):
    """What was sent to `certify`; or a session's definition, and what was sent to it."""

    domain: Interval
    cells: Whole | None = None
    knots: Vector | None = None
    coefficients: Vector | None = None
    carrier: Unused = None
    monotone: Direction | None = None
    labels: Unused = None
    name: Name | None = None
    protected: ListOf[Protect] = []  # noqa: RUF012
    indices: Indices | None = None
    values: Vector | None = None
    on_excess: decisions.OnExcess = "reject"
    protect: Interval | None = None
    note: Unused = None
    x: Unused = None
    y: Unused = None
    sigma: Unused = None
    factor: Unused = None
    derivative: Unused = None
    validation: Unused = None
    min_gain: Unused = None
    method: Unused = None
    max_error: Unused = None
    keep_outliers: Unused = None


class IntervalChange(Promise):
    max_change: NonNegative
    at: Number
    l2_squared: NonNegative


class Certificate(decisions.Certificate):
    blocked: Indices
    intervals: ListOf[IntervalChange]


class ScaledCertificate(Certificate):
    scale: Number | None = None


class Update(Closed):
    indices: Indices
    values: Vector


class Refinement(Closed):
    knots: Vector
    indices: Indices
    coefficients: Vector


class Decision(decisions.Decision):
    reasons: ClassVar[Any] = {
        "update": _OF_UPDATES,
        "observations": _OF_UPDATES | _OF_FITS,
        "protection": {"protected", "over_budget"},
        "fork": {"forked"},
    }

    refinement: Refinement | None = None
    update: Update
    certificate: Certificate
    protected: Promise | None
    ebic: Number | None
    gain: Number | None
    outliers: Indices | None
    outlier_lines: Indices | None = None
    rows: Whole | None = None
    range: Interval | None = None

    @property
    def changes_nothing(self) -> bool:
        return not self.update.values.any()

    def require_consistent(self, action: decisions.Action | None = None) -> None:
        super().require_consistent(action)
        require(
            self.method is not None or self.refinement is None,
            "Only a fit inserts knots.",
        )


class Entry(Decision, decisions.Entry):
    labels: Labels | None = None


class Polynomial(Closed):
    polynomial: StoredVector


class Points(Closed):
    x: StoredVector
    y: StoredVector


class Table(Closed):
    table: Points


class Formula(Closed):
    formula: str


class Retained(Closed):
    """What an attestation says is retained."""

    domain: Interval
    monotone: Direction | None = None
    protected: ListOf[Promise]


class Definition(Closed):
    domain: Interval
    cells: Whole | None
    carrier: Polynomial | Table | Formula | None
    earlier_domains: ListOf[Interval] = []  # noqa: RUF012
    monotone: Direction | None = None


class KeptPromise(Promise):
    version: Whole
    reference: StoredVector | None


class Snapshot(Closed):
    coefficients: StoredVector
    protected: ListOf[KeptPromise]
    knots: StoredVector | None = None
    labels: Labels | None = None


class Statistics(Closed):
    band: Stored
    pull: Stored
    squares: Stored
    counts: StoredCounts
    learned: Stored
    has_sigma: bool
    has_values: bool
    has_slopes: bool


class KeptRows(Closed):
    x: Stored
    y: Stored
    sigma: Stored | None
    factor: Stored | None
    derivative: StoredFlags | None
    validation: StoredFlags | None
    count: StoredCounts | None


class Sites(Closed):
    x: Stored
    value: Stored
    weight: Stored
    slope: StoredFlags
    scatter: Stored
    repeats: Stored
    rows: Stored


class Survey(Closed):
    x: Stored
    standing: StoredCounts
    uncertainty: Stored
    slope_uncertainty: Stored
    knots: Stored
    coefficients: Stored
    frozen: Stored


class KeptBatch(Closed):
    """Like the statistics, it guides later fits and has no part in any certificate."""

    version: Whole
    rows: KeptRows | None
    sites: Sites | None
    survey: Survey | None
    changed: Stored
    given: Stored


class Manifest(kind.Manifest):
    definition: Definition
    start: Snapshot
    present: Snapshot
    statistics: Statistics | None
    attachments: ListOf[KeptBatch] = []  # noqa: RUF012
