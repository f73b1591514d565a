"""The client's calls that use a curve: its inverse, checks against it, and lookup tables."""

from collections.abc import Mapping, Sequence
from typing import TypedDict, Unpack

from numpy.typing import ArrayLike

from retcert.client.bodies import flat, nested
from retcert.client.saving import File
from retcert.client.sessions import DecimalMark, Delimiter, SessionHandle, table_request
from retcert.wire.spline import answers
from retcert.wire.spline import lookup as wire


class TableOptions(TypedDict, total=False):
    """What may be asked of a lookup table besides its error."""

    interval: Sequence[float] | None
    """A range of the curve's x; by default from the first supported x to the last."""
    inverse: bool | None
    """Give x from y."""
    unmeasured: bool | None
    """Allow stretches where the curve is only a guess."""
    dtype: wire.Dtype | None
    version: int | None


class CurveLookups(
    SessionHandle[answers.SplineSession, answers.SplineDecision, answers.SplineEntry]
):
    """The calls of a spline session that use its curve, and store nothing."""

    def inverse(
        self, y: ArrayLike, *, interval: Sequence[float] | None = None, version: int | None = None
    ) -> wire.Solution:
        """Return the one supported x, within `interval`, at which the curve has each of `y` [n]."""
        body = flat(y=y, interval=interval, version=version)
        return self._connection.ask(f"{self._path}/inverse", wire.Solution, body)

    def check(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        tolerance: float,
        sigma: ArrayLike | None = None,
        factor: ArrayLike | None = None,
        derivative: ArrayLike | None = None,
        validation: ArrayLike | None = None,
        version: int | None = None,
    ) -> wire.CheckResult:
        """Return which rows lie further from the curve than `tolerance`."""
        body = flat(
            x=x,
            y=y,
            tolerance=tolerance,
            sigma=sigma,
            factor=factor,
            derivative=derivative,
            validation=validation,
            version=version,
        )
        return self._connection.ask(f"{self._path}/check", wire.CheckResult, body)

    def check_csv(
        self,
        file: File,
        *,
        tolerance: float,
        columns: Mapping[str, str] | None = None,
        delimiter: Delimiter | None = None,
        decimal: DecimalMark | None = None,
        factor: float | None = None,
        derivative: int | None = None,
        version: int | None = None,
    ) -> wire.CheckResult:
        """Do as `check`, from a file sent as it is. `columns` maps fields to its headings."""
        body, query = table_request(
            file,
            columns,
            tolerance=tolerance,
            delimiter=delimiter,
            decimal=decimal,
            factor=factor,
            derivative=derivative,
            version=version,
        )
        return self._connection.ask(f"{self._path}/check", wire.CheckResult, body, query)

    def table(self, max_error: float, **options: Unpack[TableOptions]) -> wire.LookupTable:
        """Return the fewest points whose straight lines are proved to keep `max_error`."""
        body = nested(max_error=max_error, **options)
        return self._connection.ask(f"{self._path}/table", wire.LookupTable, body)

    def table_file(
        self,
        max_error: float,
        form: wire.TableFormat,
        *,
        name: str | None = None,
        **options: Unpack[TableOptions],
    ) -> bytes:
        """Return that table as a file: `json`, `csv`, or `c` with a function of this `name`."""
        body = nested(max_error=max_error, format=form, name=name, **options)
        return self._connection.send("POST", f"{self._path}/table", body).content
