"""Tells for each x whether the curve is measured, given or guessed, and its uncertainty."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.earlier_batches import batches_of, changed_ranges
from retcert.spline.kept import KeptRows, Standing, Survey
from retcert.spline.proof.grid import Interval, reached_cells
from retcert.spline.sorting import rising_order
from retcert.spline.state import SplineState

ROUNDING = 1e-11
"""A move of less than this share of the spline's size may be the rounding of inserted knots."""


class Support(NamedTuple):
    """How well the curve is known at each of some x.

    `uncertainty` is NaN where the curve is not measured, or its noise is not known.
    """

    standing: Indices
    uncertainty: Floats
    supported: Mask
    guessed: Mask
    """Whether a fit has changed the curve there with no rows nearby."""

    @property
    def measured(self) -> Mask:
        measured: Mask = self.standing == Standing.MEASURED
        return measured


def support_at(state: SplineState, x: Floats, derivative: bool | Mask = False) -> Support:
    """Return what the latest survey of each x says, unless a caller has since moved the curve."""
    order = rising_order(x)
    slope = np.broadcast_to(derivative, x.shape)
    found = _support_along(state, x[order], slope[order] if np.ndim(derivative) else slope)
    support = Support._make(np.empty_like(column) for column in found)
    for column, in_order in zip(support, found, strict=True):
        column[order] = in_order
    return support


def _support_along(state: SplineState, x: Floats, slope: Mask) -> Support:
    """Return `support_at` for ascending x, of which each survey holds one stretch."""
    batches, is_open = batches_of(state), np.ones(x.size, bool)
    standing, uncertainty = np.zeros(x.size, np.intp), np.full(x.size, np.nan)
    for survey in (batch.survey for batch in reversed(batches) if batch.survey is not None):
        first, stop = np.searchsorted(x, survey.x[0]), np.searchsorted(x, survey.x[-1], "right")
        if not (here := first + np.flatnonzero(is_open[first:stop])).size:
            continue
        found, known = _read(survey, state, x[here], slope[here])
        is_taken = found >= standing[here]
        standing[here[is_taken]], uncertainty[here[is_taken]] = found[is_taken], known[is_taken]
        is_open[first:stop] &= _covers([survey.frozen], x[first:stop])
    uncertainty[standing != Standing.MEASURED] = np.nan

    is_changed = _covers((batch.changed for batch in batches), x)
    supported = standing >= Standing.MOVED
    if (rest := np.flatnonzero(~supported & ~is_changed)).size:
        is_given = reached_cells(state.coefficients != 0)[state.grid.cell_of(x[rest])]
        is_given |= _covers((batch.given for batch in batches), x[rest])
        supported[rest] = is_given | (state.carrier is not None)
    return Support(standing, uncertainty, supported, is_changed & (standing == Standing.UNMEASURED))


def supported_ranges(state: SplineState) -> list[Interval]:
    """Return the closed ranges of x, in order, on which the curve is supported."""
    x = _probes(state, (state.grid.lo, state.grid.hi))
    return _runs(x, support_at(state, x).supported)


def measured_ranges(state: SplineState) -> list[Interval]:
    """Return the closed ranges of x, in order, on which the curve is measured."""
    x = _probes(state, (state.grid.lo, state.grid.hi))
    return _runs(x, support_at(state, x).measured)


def residuals(state: SplineState, rows: KeptRows) -> Floats:
    """Return each row's y less what the curve makes of it."""
    curve = state.predict(rows.x, False if rows.derivative is None else rows.derivative)
    return rows.y - (curve if rows.factor is None else curve * rows.factor)


def first_guess(state: SplineState, interval: Interval) -> Interval | None:
    """Return the first stretch of `interval` that is a fit's guess and not yet protected."""
    x = _probes(state, interval)
    return _first_run(x, support_at(state, x).guessed & ~state.protection.covers(x))


def first_unmeasured(state: SplineState, interval: Interval) -> Interval | None:
    """Return the first stretch of `interval` that has no rows nearby and is not yet protected."""
    x = _probes(state, interval)
    is_unmeasured = support_at(state, x).standing == Standing.UNMEASURED
    return _first_run(x, is_unmeasured & ~state.protection.covers(x))


def _read(survey: Survey, state: SplineState, x: Floats, slope: Mask) -> tuple[Indices, Floats]:
    """Return the standing and the uncertainty by this survey, less what has moved since."""
    standing, known = survey.standing_at(x), np.interp(x, survey.x, survey.uncertainty)
    if not survey.is_current(state.grid, state.coefficients, (x[0], x[-1])):
        move = survey.move_at(state.grid, state.coefficients, x)
        has_moved = move > np.maximum(known, ROUNDING * np.abs(survey.coefficients).max())
        standing = np.minimum(standing, Standing.MEASURED - has_moved)
        known = np.where(known < 0, known, np.hypot(known, move))
    if slope.any():
        known = np.where(slope, np.interp(x, survey.x, survey.slope_uncertainty), known)
    known[known < 0] = np.nan
    return standing, known


def _probes(state: SplineState, interval: Interval) -> Floats:
    """Return each x of `interval` at which the standing may change, and the floats beside it."""
    marks = [np.array(interval), state.protection.starts, state.protection.ends]
    marks.append(changed_ranges(state.grid, state.coefficients).ravel())
    for batch in batches_of(state):
        marks += [batch.changed.ravel(), *([batch.survey.x] if batch.survey else [])]
    x = np.concatenate(marks)
    return np.unique(np.clip([np.nextafter(x, -np.inf), x, np.nextafter(x, np.inf)], *interval))


def _runs(x: Floats, is_in: Mask) -> list[Interval]:
    turns = np.flatnonzero(np.diff(is_in, prepend=False, append=False))
    return list(zip(x[turns[::2]].tolist(), x[turns[1::2] - 1].tolist(), strict=True))


def _first_run(x: Floats, is_in: Mask) -> Interval | None:
    if not is_in.any():
        return None
    first = int(is_in.argmax())
    after = first + int(np.append(is_in[first:], False).argmin())
    return float(x[max(first - 1, 0)]), float(x[min(after, x.size - 1)])


def _covers(ranges: Iterable[Floats], x: Floats) -> Mask:
    """Return which of these ascending x lie in any of the closed `ranges` [n, 2]."""
    starts, ends = np.concatenate([np.empty((0, 2)), *ranges]).T
    turns = np.concatenate([[0], np.searchsorted(x, starts), np.searchsorted(x, ends, "right")])
    order = np.argsort(turns, kind="stable")
    depth = np.cumsum(np.repeat([0, 1, -1], [1, starts.size, ends.size])[order])
    return np.repeat(depth > 0, np.diff(turns[order], append=x.size))
