"""The requests and answers of the routes that use a curve: `inverse`, `check` and `table`."""

from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from retcert.wire.arrays import (
    Column,
    Derivative,
    Flag,
    Flags,
    GappedVector,
    IndexVector,
    Interval,
    NonNegative,
    Number,
    Vector,
    Whole,
)
from retcert.wire.c_names import require_free_c_name
from retcert.wire.models import Answer, Request, example, left_out_if_none
from retcert.wire.spline.requests import Labels

Dtype: TypeAlias = Literal["float64", "float32"]
TableFormat: TypeAlias = Literal["json", "csv", "c"]


class Inverse(Request):
    model_config = example(y=[1, 2.5])

    y: Vector
    interval: Interval | None = None
    """The range of x to search. Only what is supported in it is searched."""
    version: Whole | None = None
    """By default the present one."""


class Solution(Answer):
    x: Vector
    """For each y, the one x at which the curve has that value."""
    uncertainty: GappedVector
    """The curve's standard uncertainty there, over its slope; null (NaN in npz) if not known."""
    version: int


class Check(Request):
    """Rows that should say y = factor * f^(derivative)(x), to within `tolerance`."""

    model_config = example(x=[1, 5], y=[0.501, 2.498], tolerance=0.01)

    x: Vector
    y: Vector
    tolerance: NonNegative
    """The largest residual that passes, in the unit of y."""
    sigma: Column | None = None
    """Taken so that any batch of observations can be checked. It changes nothing."""
    factor: Column | None = None
    derivative: Derivative | None = None
    """1 for a row about the slope, 0 (the default) for one about the value."""
    validation: Flags | None = None
    """As `sigma`. Every row is checked."""
    version: Whole | None = None
    """By default the present one."""


class CheckResult(Answer):
    passed: bool
    """Whether no row failed."""
    residuals: Vector
    """Each y less what the curve gives for it."""
    failed: IndexVector
    """The rows, from 0, whose residual is larger than the tolerance."""
    failed_lines: IndexVector | None = left_out_if_none()
    """The same as lines of the file, in the answer to a CSV."""
    worst: float
    """The largest size of a residual."""
    worst_row: int
    worst_line: int | None = left_out_if_none()
    unsupported: IndexVector
    """The rows at whose x the curve is only a guess, so that their verdict says little."""
    unsupported_lines: IndexVector | None = left_out_if_none()
    skipped_lines: list[int] | None = left_out_if_none()
    """The lines of a CSV that were passed over."""
    version: int


class MakeTable(Request):
    model_config = example(max_error=0.001, interval=[0, 10], dtype="float32")

    max_error: Annotated[Number, Field(gt=0)]
    """In the unit of the table's output: that of x, if `inverse`."""
    interval: Interval | None = None
    """Of the curve's x, also if `inverse`. By default from the first supported x to the last."""
    inverse: Flag = False
    """Whether the table gives the curve's x from its y."""
    unmeasured: Flag = False
    """Whether the interval may hold stretches where the curve is only a guess."""
    dtype: Dtype = "float64"
    format: TableFormat = "json"
    """All three hold the same points."""
    name: Annotated[
        str,
        Field(strict=True, pattern="^[A-Za-z][A-Za-z0-9_]{0,62}$"),
        AfterValidator(require_free_c_name),
    ] = "lookup"
    """Of the C function, and of the file."""
    version: Whole | None = None
    """By default the present one."""


class LookupTable(Answer):
    """Straight lines through the points, held at the first and the last beyond them."""

    x: Vector
    """The inputs, in rising order: values of the curve's y, if `inverse`."""
    y: Vector
    bound: float
    """Never below the error anywhere in `interval`, exactly or as the C form computes it."""
    interval: Interval
    """The range of the curve's x that `bound` covers. It holds the one that was asked for."""
    inverse: bool
    dtype: Dtype
    supported: bool
    """False if some of the interval is only a guess."""
    labels: Labels | None
    """Of the table's own `x` and `y`."""
    version: int
