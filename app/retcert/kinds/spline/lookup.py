"""The handlers of the requests that use a curve: `inverse`, `check` and `table`."""

import numpy as np

from retcert.errors import InvalidInputError
from retcert.kinds.base import Document, Operations, Query
from retcert.kinds.spline import costs, table_files
from retcert.spline.comparison import compare
from retcert.spline.fitting.observations import Observations
from retcert.spline.inverse import solve
from retcert.spline.lookup_table import make_table
from retcert.spline.proof.chords import Curve
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState
from retcert.spline.support import support_at, supported_ranges
from retcert.wire.spline import lookup as wire
from retcert.wire.spline.requests import Labels

operations = Operations()


@operations.add(Query("inverse", "Find x from y", costs.solve, columnar=True))
def inverse(state: SplineState, request: wire.Inverse) -> wire.Solution:
    """Finds the one supported x at which the curve has each y. None, or several, is an error."""
    ranges = _supported_in(state, request.interval)
    if not ranges:
        raise _nothing_supported(request.interval)
    curve = _curve_of(state)
    x = solve(curve, request.y, ranges)
    with np.errstate(all="ignore"):
        uncertainty = support_at(state, x).uncertainty / np.abs(curve.at(x, derivative=True))
    known = np.where(np.isfinite(uncertainty), uncertainty, np.nan)
    return wire.Solution(x=x, uncertainty=known, version=state.version)


@operations.add(
    Query(
        "check",
        "Check rows against the curve",
        costs.check,
        takes_table=True,
        row_fields={
            "failed": "failed_lines",
            "worst_row": "worst_line",
            "unsupported": "unsupported_lines",
        },
    )
)
def check(state: SplineState, request: wire.Check) -> wire.CheckResult:
    """Lists the rows that lie further from the curve than the tolerance. Learns nothing."""
    derivative = False if request.derivative is None else request.derivative
    rows = Observations(
        request.x, request.y, request.sigma, request.factor, derivative, request.validation
    )
    return wire.CheckResult.of(
        compare(state, rows, request.tolerance),
        unsupported=np.flatnonzero(~support_at(state, request.x).supported),
        version=state.version,
    )


@operations.add(
    Query("table", "Make a lookup table", costs.table, documents=(table_files.CSV, table_files.C))
)
def make_lookup_table(state: SplineState, request: wire.MakeTable) -> wire.LookupTable | Document:
    """Gives the fewest points whose lines are proved to keep `max_error`, as JSON, CSV or C."""
    ranges = _supported_in(state, request.interval)
    if not (ranges or request.unmeasured):
        raise _nothing_supported(request.interval)
    hull = (ranges[0][0], ranges[-1][1]) if ranges else (state.grid.lo, state.grid.hi)
    interval = request.interval or hull
    if (gap := _first_gap(interval, ranges)) and not request.unmeasured:
        raise InvalidInputError.at(
            "interval",
            f"found that the curve is only a guess from {gap[0]:.9g} to {gap[1]:.9g}, expected an"
            " interval that is supported throughout: measure that stretch, leave it out, or allow"
            " it with `unmeasured`",
        )
    made = make_table(
        _curve_of(state), interval, request.max_error, inverse=request.inverse, dtype=request.dtype
    )
    names = state.labels and (state.labels[::-1] if request.inverse else state.labels)
    labels = names and Labels(x=names[0], y=names[1])
    table = wire.LookupTable.of(made, supported=not gap, labels=labels, version=state.version)
    if request.format == "json":
        return table
    return (table_files.as_c if request.format == "c" else table_files.as_csv)(table, request.name)


def _curve_of(state: SplineState) -> Curve:
    return Curve(state.grid, state.coefficients, state.carrier)


def _supported_in(state: SplineState, interval: Interval | None) -> list[Interval]:
    a, b = interval or (state.grid.lo, state.grid.hi)
    state.grid.require_interval((a, b), "interval")
    ranges = supported_ranges(state)
    return [(max(start, a), min(end, b)) for start, end in ranges if start <= b and end >= a]


def _first_gap(interval: Interval, ranges: list[Interval]) -> Interval | None:
    """Return the first stretch of `interval` that the `ranges` within it leave out."""
    ends = [interval[0], *(end for covered in ranges for end in covered), interval[1]]
    return next(((a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if a < b), None)


def _nothing_supported(interval: Interval | None) -> InvalidInputError:
    where = f"in {list(interval)}" if interval else "anywhere"
    return InvalidInputError.at(
        "interval" if interval else (),
        f"found that the curve is not supported {where}, expected a stretch that rows have"
        " measured or that a carrier or coefficients give",
    )
