"""The requests of the spline routes, and the stored forms of a session that reuse their fields."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from retcert.decision import OnExcess
from retcert.errors import InvalidInputError
from retcert.wire import sessions
from retcert.wire.arrays import (
    AnyVector,
    Column,
    Derivative,
    Flag,
    Flags,
    IndexVector,
    Interval,
    NonNegative,
    Number,
    Vector,
    Whole,
)
from retcert.wire.models import Request, example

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
