"""The client's calls for linear certificates and sessions."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Unpack

from numpy.typing import ArrayLike

from retcert.client.bodies import flat
from retcert.client.saving import File
from retcert.client.sessions import DecimalMark, Delimiter, SessionHandle, Sessions, WriteOptions
from retcert.decision import OnExcess
from retcert.wire import linear as wire


class LinearHandle(SessionHandle[wire.LinearSession, wire.LinearDecision, wire.LinearEntry]):
    schemas = wire.SCHEMAS

    def update(
        self,
        update: ArrayLike | None = None,
        *,
        new: ArrayLike | None = None,
        old: ArrayLike | None = None,
        on_excess: OnExcess | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.LinearDecision:
        """Add `update`, or go from `old` to the `new` weights, if all change stays in budget."""
        return self._decide(
            "updates", options, update=update, new=new, old=old, on_excess=on_excess
        )

    def observe(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        method: wire.Method | None = None,
        ridge: float | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.LinearDecision:
        """Fit an update to rows `x` [n, p] and targets `y` [n] or [n, k], within the budget."""
        return self._decide("observations", options, x=x, y=y, method=method, ridge=ridge)

    def observe_csv(
        self,
        file: File,
        *,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        delimiter: Delimiter | None = None,
        decimal: DecimalMark | None = None,
        method: wire.Method | None = None,
        ridge: float | None = None,
        **options: Unpack[WriteOptions],
    ) -> wire.LinearDecision:
        """As `observe`, from a file sent as it is. `columns` gives the headings of `x` and `y`."""
        lists = {field: _csv_row(headings) for field, headings in (columns or {}).items()}
        return self._observe_csv(
            file, lists, options, delimiter=delimiter, decimal=decimal, method=method, ridge=ridge
        )

    def screen(self, updates: ArrayLike) -> wire.Screening:
        """Judge each of `updates` [n, p] alone against the present state. Stores nothing."""
        return self._connection.ask(f"{self._path}/screen", wire.Screening, flat(updates=updates))


class Linear(Sessions[LinearHandle]):
    _handle = LinearHandle

    def certify(
        self,
        operators: ArrayLike,
        update: ArrayLike,
        *,
        rho: float,
        tau: float,
        eta: float | None = None,
        baseline: ArrayLike | None = None,
    ) -> wire.ScaledLinearCertificate:
        """Bound the change that `update` [p] or [p, k] causes under `operators` [m + 1, r, p].

        Given the old weights as `baseline`, `update` is the new ones, and no subtraction rounds.
        """
        body = flat(
            operators=operators, update=update, baseline=baseline, rho=rho, tau=tau, eta=eta
        )
        return self._connection.ask(f"{self._path}/certify", wire.ScaledLinearCertificate, body)

    def analyze(self, operators: ArrayLike, *, basis: bool = False) -> wire.Analysis:
        """Return the operators' rank and kernel: the updates that move nothing under any shift."""
        body = flat(operators=operators, basis=basis)
        return self._connection.ask(f"{self._path}/analyze", wire.Analysis, body)

    def closure(
        self, baseline: ArrayLike, transitions: ArrayLike, *, update: ArrayLike | None = None
    ) -> wire.Closure:
        """Return what `baseline` [r, p] observes under compositions of `transitions` [q, p, p]."""
        body = flat(baseline=baseline, transitions=transitions, update=update)
        return self._connection.ask(f"{self._path}/closure", wire.Closure, body)

    def create(
        self,
        operators: ArrayLike,
        *,
        rho: float,
        tau: float,
        eta: float | None = None,
        coefficients: ArrayLike | None = None,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> LinearHandle:
        """Start a budget, against which all change to `coefficients` is counted together."""
        body = flat(
            operators=operators, rho=rho, tau=tau, eta=eta, coefficients=coefficients, name=name
        )
        return self._create(body, idempotency_key)


def _csv_row(headings: str | Sequence[str]) -> str:
    """Join the headings with commas, quoting any that has a comma of its own."""
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(
        [headings] if isinstance(headings, str) else headings
    )
    return row.getvalue()
