"""The answers of the spline routes."""

from typing import Annotated

from retcert.arrays import Floats
from retcert.wire import sessions
from retcert.wire.arrays import (
    AnyVector,
    Flags,
    GappedVector,
    IndexVector,
    Interval,
    Shaped,
    Vector,
)
from retcert.wire.models import Answer, left_out_if_none
from retcert.wire.spline.requests import Carrier, Direction, Labels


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
