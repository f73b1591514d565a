"""The requests and answers of the spline routes."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from retcert.arrays import Floats
from retcert.decision import OnExcess
from retcert.errors import InvalidInputError
from retcert.wire import sessions
from retcert.wire.arrays import (
    AnyVector,
    Column,
    Derivative,
    Flag,
    Flags,
    GappedVector,
    IndexVector,
    Interval,
    NonNegative,
    Number,
    Shaped,
    Vector,
    Whole,
)
from retcert.wire.models import Answer, Request, example, left_out_if_none

Cells = Annotated[Whole, Field(ge=1)]
Method = Literal["auto", "one_atom", "sparse", "smooth"]
Direction = Literal["increasing", "decreasing"]


class Table(Request):
    """Straight lines through points with distinct x, in any order, that cover the domain."""

    x: Vector
    y: Vector


class Carrier(Request):
    """The known part of the curve: exactly one of these."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1})

    polynomial: Vector | None = None
    """[c0, c1, ...] for c0 + c1 x + ..."""
    table: Table | None = None
    formula: Annotated[str, Field(strict=True)] | None = None
    """Numbers, `x`, `pi`, `+ - * / **` and elementary functions. Parsed, never run as code."""

    @model_validator(mode="after")
    def _require_one(self) -> Self:
        given = [name for name, value in self if value is not None]
        if len(given) != 1:
            found = " and ".join(given) or "nothing"
            raise InvalidInputError.at(
                (), f"found {found}, expected exactly one of polynomial, table and formula"
            )
        return self


class Labels(Request):
    """The names of the two axes, with their units, for pages and tables."""

    model_config = ConfigDict(from_attributes=True)

    x: sessions.Name
    y: sessions.Name


class Create(Request):
    """A curve on a closed domain: a known carrier plus a cubic spline that learns."""

    model_config = example(domain=[0, 10], cells=20, carrier={"formula": "x/2"}, name="sensor 7")

    domain: Interval
    cells: Cells | None = None
    """Fixes an even grid of so many cells. Without it and `coefficients`, fits insert knots."""
    coefficients: Vector | None = None
    """Three more than the cells, which are 1,024 unless given; by default zeros."""
    carrier: Carrier | None = None
    monotone: Direction | None = None
    """No accepted change lets the whole curve, carrier included, go the other way."""
    labels: Labels | None = None
    """By default the headings of the first CSV that is accepted."""
    name: sessions.Name | None = None


class Definition(Create):
    """What is stored of a session that never changes."""

    earlier_domains: Annotated[list[Interval], Field(fail_fast=True, default_factory=list)]
    """The narrower domains that forks have widened, oldest first. `cells` divides the first."""


class Evidence(sessions.Noted):
    """Rows that say y = factor * f^(derivative)(x) + noise of size sigma, f the whole model."""

    x: Vector | None = None
    y: Vector | None = None
    sigma: Column | None = None
    """A session's batches give it always or never."""
    factor: Column | None = None
    derivative: Derivative | None = None
    """1 for a row about the slope, 0 (the default) for one about the value."""
    validation: Flags | None = None
    """Rows that judge the candidate and are not fitted. Without it, rows are cross-validated."""
    min_gain: Annotated[Number, Field(ge=0, le=1)] = 0.05
    """The share of the mean square error that the candidate must remove."""
    protect: Interval | None = None
    """An interval to protect if, and as, the change is accepted."""


class Observe(Evidence):
    model_config = example(
        x=[4, 4.25, 4.5, 4.75, 5, 5.25, 5.5, 5.75, 6],
        y=[3.01, 3.12, 3.26, 3.37, 3.5, 3.63, 3.74, 3.88, 4.0],
        protect=[4, 6],
    )

    x: Vector
    y: Vector
    method: Method = "auto"
    max_error: NonNegative | None = None
    """The largest root mean square error with which a fit may be accepted."""
    keep_outliers: Flag = False
    """Take every row as real, however far it lies from the rest."""


class Update(Evidence):
    model_config = example(indices=[20, 21], values=[0.5, -0.25])

    indices: IndexVector
    values: AnyVector
    on_excess: OnExcess = "reject"


class Protect(Request):
    interval: Interval
    tolerance: NonNegative = 0.0
    """How far the curve may yet move there, in all. With 0 it stays the same bit for bit."""


class AddProtection(Protect, sessions.Noted):
    model_config = example(interval=[0, 2])

    unmeasured: Flag = False
    """Allow freezing a stretch that a fit has changed, but no rows have measured."""


class Certify(Request):
    model_config = example(
        domain=[0, 10],
        cells=20,
        indices=[6, 12],
        values=[0.3, 1],
        protected=[{"interval": [0, 1]}, {"interval": [1, 2], "tolerance": 0.01}],
    )

    domain: Interval
    cells: Cells | None = None
    knots: Vector | None = None
    """In place of `cells`: the knots of a self-refining session."""
    indices: IndexVector
    values: AnyVector
    protected: Annotated[list[Protect], Field(fail_fast=True)]

    @model_validator(mode="after")
    def _require_one_grid(self) -> Self:
        if (self.cells is None) == (self.knots is None):
            found = "nothing" if self.cells is None else "it beside knots"
            raise InvalidInputError.at("cells", f"found {found}, expected either cells or knots")
        return self


class Predict(Request):
    model_config = example(x=[1, 5, 9.5])

    x: Vector
    derivative: Derivative | None = None
    """1 for the slope, 0 (the default) for the value."""
    version: Whole | None = None
    """By default the present one."""


class SplineFork(sessions.Fork):
    release: Annotated[list[Interval], Field(fail_fast=True, default_factory=list)]
    """Protected intervals to leave behind, by their exact ends."""
    domain: Interval | None = None
    """A wider domain, which the carrier must cover."""

    def origin(self, session: str, version: int, *, latest: bool) -> sessions.Origin:
        plain = super().origin(session, version, latest=latest)
        return plain.model_copy(update={"released": self.release})


class KeptInterval(Protect):
    version: Whole
    reference: Vector | None
    """With a positive tolerance, the coefficients that it is measured from."""


class Snapshot(Request):
    """What changes from version to version."""

    coefficients: Vector
    protected: list[KeptInterval]
    knots: Vector | None = None
    """Only in a self-refining session."""
    labels: Labels | None = None


class Promise(Answer):
    interval: Interval
    tolerance: float


class IntervalChange(Promise):
    max_change: float
    """Never below the largest change on the interval since it was protected."""
    at: float
    """An x where the change is largest."""
    l2_squared: float
    """The integral of the squared change."""


class SplineCertificate(Answer):
    certified: bool
    blocked: IndexVector
    """The frozen coefficients that the update touches."""
    intervals: list[IntervalChange]


class ScaledSplineCertificate(SplineCertificate):
    scale: float
    """The largest factor in [0, 1] whose float64 product with the values is certified."""


class SplineSession(sessions.SessionSummary):
    domain: Interval
    cells: int
    refining: bool = False
    """Whether fits may insert knots."""
    carrier: Carrier | None
    monotone: Direction | None = None
    labels: Labels | None = None
    coefficients: Vector
    knots: Vector
    """With the coefficients and degree 3, the arguments of SciPy's `BSpline`."""
    protected_mask: Flags
    """Which coefficients are frozen."""


class SparseUpdate(Answer):
    indices: IndexVector
    values: AnyVector


class Refinement(Answer):
    knots: Vector
    """The inserted knots."""
    indices: IndexVector
    """On the knots that result, the coefficients that changed. The rest keep values and order."""
    coefficients: Vector
    """Their values, which leave the curve as it was, to rounding."""


class SplineDecision(sessions.Decision):
    refinement: Refinement | None = left_out_if_none()
    """The knots that a fit inserted before `update`, whose indices count them in."""
    update: SparseUpdate
    """What was added to the coefficients, or would have been."""
    certificate: SplineCertificate
    protected: Promise | None
    """The interval that this decision protected."""
    ebic: float | None
    """Twice the log odds against a change, as an extended BIC; a fit must make it negative."""
    gain: float | None
    """One minus the weighted mean square error after, over that before."""
    outliers: IndexVector | None
    """The rows, from 0, that lie far outside the scatter of the rest, or contradict the curve."""
    outlier_lines: IndexVector | None = left_out_if_none()
    """The same as lines of the file, in the answer to a CSV."""
    rows: int | None = left_out_if_none()
    """How many observations were sent."""
    range: Interval | None = left_out_if_none()
    """Their least and their greatest x."""


class SplineEntry(sessions.Entry, SplineDecision):
    labels: Labels | None = left_out_if_none()
    """The labels that the session took from this CSV."""


class SplineHistory(sessions.Page[SplineEntry]):
    pass


class ProtectedInterval(Promise):
    version: int
    """The version that protected it; 0 if a fork inherited it."""
    drift: float
    """Never below the largest change on the interval since then."""


class Protection(Answer):
    intervals: list[ProtectedInterval]
    mask: Flags
    frozen: int
    free: int
    open: list[Interval]
    """The ranges of x that can still change."""
    version: int


class Prediction(Answer):
    y: Vector
    protected: Flags
    """Whether each x lies in a protected interval."""
    uncertainty: GappedVector
    """The standard uncertainty of `y`; null (NaN in npz) where it is not measured or not known."""
    measured: Flags
    """Whether accepted rows determine the curve there, and no update has moved it off them."""
    supported: Flags
    """Whether the curve there is measured or was given, and is not a fit's guess."""
    version: int


class Row(Answer):
    batch: int
    """Which accepted batch it came in, from 0."""
    version: int
    """The version that its batch made; 0 if a fork inherited it."""
    row: int
    """Its place in that batch, from 0."""
    x: float
    y: float
    sigma: float | None
    factor: float | None
    derivative: int
    validation: bool
    count: int
    """How many rows it is the mean of: 1, unless its batch had over 10,000 and was condensed."""
    residual: float
    """`y` less what the curve now makes of this row."""


class RowPage(sessions.Page[Row]):
    version: int


class Statistics(Answer):
    """The normal equations of the fitted rows, carrier subtracted, weighted by 1/sigma^2."""

    rows: int
    band: Annotated[Floats, Shaped("[4, cells + 3]")]
    """In LAPACK's lower form."""
    rhs: Vector
    yty: float
    version: int


SCHEMAS = sessions.KindSchemas(
    name="spline",
    certify=Certify,
    create=Create,
    update=Update,
    observe=Observe,
    fork=SplineFork,
    session=SplineSession,
    decision=SplineDecision,
    entry=SplineEntry,
    history=SplineHistory,
)
