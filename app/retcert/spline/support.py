"""Tells for each x whether the curve is measured, given or guessed, and its uncertainty."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.earlier_batches import batches_of, changed_ranges
from retcert.spline.kept import KeptRows, Standing, Survey
from retcert.spline.proof.grid import Interval, reached_cells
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
    batches, slope = batches_of(state), np.broadcast_to(derivative, x.shape)
    standing, uncertainty = np.zeros(x.size, np.intp), np.full(x.size, np.nan)
    # SciPy walks knot by knot from one x to the next, which is quadratic unless they are sorted.
    left = np.argsort(x)
    for survey in (batch.survey for batch in reversed(batches) if batch.survey is not None):
        is_inside = (x[left] >= survey.x[0]) & (x[left] <= survey.x[-1])
        if not (here := left[is_inside]).size:
            continue
        found, known = _read(survey, state, x[here], slope[here])
        is_taken = found >= standing[here]
        standing[here[is_taken]], uncertainty[here[is_taken]] = found[is_taken], known[is_taken]
        is_inside[is_inside] = ~_covers([survey.frozen], x[here])
        left = left[~is_inside]
    uncertainty[standing != Standing.MEASURED] = np.nan

    is_changed = _covers((batch.changed for batch in batches), x)
    is_given = reached_cells(state.coefficients != 0)[state.grid.cell_of(x)]
    is_given |= _covers((batch.given for batch in batches), x) | (state.carrier is not None)
    supported = (standing >= Standing.MOVED) | (is_given & ~is_changed)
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
    of_value = np.interp(x, survey.x, survey.uncertainty)
    move = np.abs(state.grid.evaluate(state.coefficients, x) - survey.spline_at(x))
    has_moved = move > np.maximum(of_value, ROUNDING * np.abs(survey.coefficients).max())
    known = np.where(slope, np.interp(x, survey.x, survey.slope_uncertainty), of_value)
    uncertainty = np.where(slope, known, np.hypot(known, move))
    standing = np.minimum(survey.standing_at(x), Standing.MEASURED - has_moved)
    return standing, np.where(known < 0, np.nan, uncertainty)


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
    starts, ends = np.sort(np.concatenate([np.empty((0, 2)), *ranges]), axis=0).T
    covered: Mask = np.searchsorted(starts, x, "right") > np.searchsorted(ends, x)
    return covered
