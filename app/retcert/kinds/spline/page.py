"""What a curve's page and its printable record show: all that is needed to sign it off."""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from retcert.errors import InvalidInputError
from retcert.kinds.base import View
from retcert.kinds.spline.plots import Readings, curve_plots
from retcert.sessions.reading import SessionReader
from retcert.spline.kept import KeptRows
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState
from retcert.spline.support import measured_ranges, residuals, support_at, supported_ranges
from retcert.store.records import Record

_MOST_BATCHES = 500
_MOST_READINGS_LISTED = 500
_OF_ENTRY = ("at", "note", "sha256")


def variables(session: SessionReader[SplineState], view: View) -> Record:
    state = session.state(view.version)
    domain = state.grid.lo, state.grid.hi
    kept = [(b.version, b.rows) for b in state.batches if b.rows is not None]
    readings = _readings(state, [rows for _, rows in kept])
    measured, supported = measured_ranges(state), supported_ranges(state)
    unknown = _between([(domain[0],) * 2, *supported, (domain[1],) * 2])
    extent = (measured[0][0], measured[-1][1]) if measured else domain
    shown = view.range_within(domain, extent if extent[0] < extent[1] else domain)
    plots = []
    # The carrier may have a pole at one of the points, or the curve be too large to draw.
    with suppress(InvalidInputError), np.errstate(all="ignore"):
        plots = curve_plots(state, readings, shown, unknown)
    return {
        "state": state,
        "plots": plots,
        "shown": shown,
        "measured": measured,
        "holes": _between(measured),
        "unknown": unknown,
        "protection": state.protection_report(),
        "batches": _batches(session, state, kept[-_MOST_BATCHES:]),
        "batch_count": len(kept),
        "readings": _listed(state, readings) if view.printable else [],
    }


def figures(entry: Record) -> dict[str, str]:
    """Return a decision's rows, and its outliers by the lines of the file if it had one."""
    found = {}
    if "rows" in entry:
        found["rows"] = "{}, from {:.12g} to {:.12g}".format(entry["rows"], *entry["range"])
    if "outlier_lines" in entry:
        found["at fault: lines of the file"] = ", ".join(map(str, entry["outlier_lines"]))
    elif entry["outliers"] is not None:
        found["at fault: rows, counting from 0"] = ", ".join(map(str, entry["outliers"]))
    return found


def _between(ranges: list[Interval]) -> list[Interval]:
    return [(a, b) for (_, a), (b, _) in pairwise(ranges) if a < b]


@np.errstate(all="ignore")
def _readings(state: SplineState, batches: list[KeptRows]) -> Readings:
    """Return the rows with their factors divided out. One with a factor of 0 says nothing."""
    columns = [np.empty((4, 0))]
    for rows in batches:
        factor = 1.0 if rows.factor is None else rows.factor
        is_slope = np.zeros(rows.x.size) if rows.derivative is None else rows.derivative
        columns.append(
            np.array([rows.x, rows.y / factor, residuals(state, rows) / factor, is_slope])
        )
    table = np.hstack(columns)
    table = table[:, np.isfinite(table).all(axis=0)]
    x, y, residual, is_slope = table[:, np.argsort(table[0], kind="stable")]
    return Readings(x, y, residual, is_slope > 0)


def _batches(
    session: SessionReader[SplineState], state: SplineState, kept: list[tuple[int, KeptRows]]
) -> list[Record]:
    """Return a line for each batch. One that a fork inherited has no entry in this history."""
    entries = session.entries_that_made([version for version, _ in kept])
    recorded = {
        entry["version"]: {name: entry.get(name) for name in _OF_ENTRY} for entry in entries
    }
    lines = []
    for version, rows in kept:
        summary = {
            "version": version,
            "range": (rows.x.min(), rows.x.max()),
            "rows": rows.x.size if rows.count is None else rows.count.sum(),
            "largest_residual": np.abs(residuals(state, rows)).max(),
            "is_condensed": rows.count is not None,
        }
        lines.append(summary | recorded.get(version, dict.fromkeys(_OF_ENTRY)))
    return lines


def _listed(state: SplineState, readings: Readings) -> list[tuple[float, ...]] | None:
    """Return each reading with the curve's uncertainty there, or None if there are too many."""
    if readings.x.size > _MOST_READINGS_LISTED:
        return None
    uncertainty = support_at(state, readings.x, readings.is_slope).uncertainty
    return list(zip(*(column.tolist() for column in (*readings, uncertainty)), strict=True))
