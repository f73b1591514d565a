"""The client's calls for spline certificates and sessions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from retcert.client.bodies import flat, nested
from retcert.client.saving import File
from retcert.client.sessions import DecimalMark, Delimiter, Sessions, WriteOptions
from retcert.client.spline_lookup import CurveLookups
from retcert.decision import OnExcess
from retcert.wire.spline import SCHEMAS, answers, requests

Interval: TypeAlias = Sequence[float]


class SplineHandle(CurveLookups):
    schemas = SCHEMAS

    def observe(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        sigma: ArrayLike | None = None,
        factor: ArrayLike | None = None,
        derivative: ArrayLike | None = None,
        validation: ArrayLike | None = None,
        method: requests.Method | None = None,
        protect: Interval | None = None,
        min_gain: float | None = None,
        max_error: float | None = None,
        keep_outliers: bool | None = None,
        **options: Unpack[WriteOptions],
    ) -> answers.SplineDecision:
        """Learn from rows y = factor * f^(derivative)(x) + noise, and on acceptance `protect`."""
        return self._decide(
            "observations",
            options,
            x=x,
            y=y,
            sigma=sigma,
            factor=factor,
            derivative=derivative,
            validation=validation,
            method=method,
            protect=protect,
            min_gain=min_gain,
            max_error=max_error,
            keep_outliers=keep_outliers,
        )

    def observe_csv(
        self,
        file: File,
        *,
        columns: Mapping[str, str] | None = None,
        delimiter: Delimiter | None = None,
        decimal: DecimalMark | None = None,
        sigma: float | None = None,
        factor: float | None = None,
        derivative: int | None = None,
        method: requests.Method | None = None,
        protect: Interval | None = None,
        min_gain: float | None = None,
        max_error: float | None = None,
        keep_outliers: bool | None = None,
        **options: Unpack[WriteOptions],
    ) -> answers.SplineDecision:
        """As `observe`, from a file sent as it is. `columns` maps fields to its headings."""
        return self._observe_csv(
            file,
            columns,
            options,
            delimiter=delimiter,
            decimal=decimal,
            sigma=sigma,
            factor=factor,
            derivative=derivative,
            method=method,
            protect=protect,
            min_gain=min_gain,
            max_error=max_error,
            keep_outliers=keep_outliers,
        )

    def update(
        self,
        indices: ArrayLike,
        values: ArrayLike,
        *,
        on_excess: OnExcess | None = None,
        protect: Interval | None = None,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        sigma: ArrayLike | None = None,
        factor: ArrayLike | None = None,
        derivative: ArrayLike | None = None,
        validation: ArrayLike | None = None,
        min_gain: float | None = None,
        **options: Unpack[WriteOptions],
    ) -> answers.SplineDecision:
        """Add `values` to the coefficients at `indices`. Rows, if given, must show a gain.

        Once a fit has inserted knots, `if_match` must name the version that `indices` refer to.
        """
        return self._decide(
            "updates",
            options,
            indices=indices,
            values=values,
            on_excess=on_excess,
            protect=protect,
            x=x,
            y=y,
            sigma=sigma,
            factor=factor,
            derivative=derivative,
            validation=validation,
            min_gain=min_gain,
        )

    def protect(
        self,
        interval: Interval,
        *,
        tolerance: float | None = None,
        unmeasured: bool | None = None,
        **options: Unpack[WriteOptions],
    ) -> answers.Protection:
        """Hold the curve as it is now on `interval`: bit for bit, or within `tolerance`.

        A stretch that is a fit's guess is refused, unless `unmeasured` allows it.
        """
        return self._write(
            "protection",
            answers.Protection,
            options,
            interval=interval,
            tolerance=tolerance,
            unmeasured=unmeasured,
        )

    def protection(self) -> answers.Protection:
        """Return the protected intervals, and the ranges and coefficients that can still change."""
        return self._connection.get(f"{self._path}/protection", answers.Protection)

    def predict(
        self, x: ArrayLike, *, derivative: ArrayLike | None = None, version: int | None = None
    ) -> answers.Prediction:
        """Evaluate the whole model at each of `x` [n], or with `derivative=1` its slope.

        Check `supported` before you use a value. An `uncertainty` that is not known is NaN.
        """
        body = flat(x=x, derivative=derivative, version=version)
        return self._connection.ask(f"{self._path}/predict", answers.Prediction, body)

    def rows(self, *, version: int | None = None) -> Iterator[answers.Row]:
        """List the accepted rows as they were sent, oldest first, each with its residual."""
        return self._connection.pages(f"{self._path}/rows", answers.RowPage, version=version)

    def statistics(self) -> answers.Statistics:
        """Return the banded normal equations of all the rows that accepted fits have used."""
        return self._connection.get(f"{self._path}/statistics", answers.Statistics)

    def fork(
        self,
        *,
        version: int | None = None,
        forget: bool = False,
        release: Sequence[Interval] | None = None,
        domain: Interval | None = None,
        name: str | None = None,
        note: str | None = None,
        if_match: int | None = None,
        idempotency_key: str | None = None,
    ) -> "SplineHandle":
        """Start a new session from any version, with all its protected intervals but `release`.

        `domain` widens the curve's, and leaves every value and slope in the old one as it is.
        """
        return self._fork(
            if_match,
            idempotency_key,
            version=version,
            forget=forget,
            release=release,
            domain=domain,
            name=name,
            note=note,
        )


class Spline(Sessions[SplineHandle]):
    _handle = SplineHandle

    def certify(
        self,
        indices: ArrayLike,
        values: ArrayLike,
        *,
        domain: Interval,
        cells: int | None = None,
        knots: ArrayLike | None = None,
        protected: Sequence[Mapping[str, Any] | requests.Protect],
    ) -> answers.ScaledSplineCertificate:
        """Bound the change on each of `protected`: `{"interval": [a, b], "tolerance": t}`."""
        body = nested(
            domain=domain,
            cells=cells,
            knots=knots,
            indices=indices,
            values=values,
            protected=protected,
        )
        return self._connection.ask(f"{self._path}/certify", answers.ScaledSplineCertificate, body)

    def create(
        self,
        domain: Interval,
        *,
        cells: int | None = None,
        coefficients: ArrayLike | None = None,
        carrier: Mapping[str, Any] | requests.Carrier | None = None,
        monotone: requests.Direction | None = None,
        labels: Mapping[str, str] | requests.Labels | None = None,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> SplineHandle:
        """Create a curve on `domain`. `carrier` is its known part, such as `{"formula": "x/2"}`.

        Fits insert the knots that they need, unless `cells` or `coefficients` fix an even grid.
        """
        encode = flat if carrier is None and labels is None else nested
        body = encode(
            domain=domain,
            cells=cells,
            coefficients=coefficients,
            carrier=carrier,
            monotone=monotone,
            labels=labels,
            name=name,
        )
        return self._create(body, idempotency_key)
