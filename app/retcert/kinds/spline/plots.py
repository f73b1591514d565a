"""The plots on a curve's page: the curve with its readings, and their residuals."""

from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.proof.grid import Interval
from retcert.spline.state import Labels, SplineState
from retcert.spline.support import support_at
from retcert.studies.charts import Axis, Plot, Series, Shade

_POINTS = 1025
_PIXELS = 600
_MARGIN = 0.04
_DECADES = 100
"""An axis can turn logarithmic where its values differ by this factor."""
_THINNED = " Where readings crowd, only those with the least and the greatest residual are drawn."


class Readings(NamedTuple):
    """Kept rows in order of x, each as the value or the slope that it gives the curve."""

    x: Floats
    y: Floats
    residual: Floats
    is_slope: Mask

    def within(self, interval: Interval) -> "Readings":
        inside = (self.x >= interval[0]) & (self.x <= interval[1])
        return Readings(
            self.x[inside], self.y[inside], self.residual[inside], self.is_slope[inside]
        )


def curve_plots(
    state: SplineState, readings: Readings, shown: Interval, unknown: list[Interval]
) -> list[Plot]:
    """Plot the range `shown`, in which the stretches `unknown` are neither measured nor given."""
    readings = readings.within(shown)
    labels = state.labels or Labels("x", "f(x)")
    across = _axis(labels.x, np.append(readings.x, shown), np.append(readings.x, shown))
    lo, hi = np.clip(across.limits or shown, state.grid.lo, state.grid.hi)
    spaced = (np.geomspace if across.floor else np.linspace)(lo, hi, _POINTS)
    drawn = _extremes(readings, spaced[:: _POINTS // _PIXELS + 1])
    x = np.union1d(spaced.clip(lo, hi), np.clip([*readings.x[drawn], *np.ravel(unknown)], lo, hi))
    y, support = state.predict(x), support_at(state, x)
    is_given, band = support.supported & ~support.measured, 2 * support.uncertainty
    values = drawn[~readings.is_slope[drawn]]

    trusted = support.supported & (x >= shown[0]) & (x <= shown[1])
    sizes = np.append(readings.y[values], y[trusted] if trusted.any() else y)
    up = _axis(labels.y, sizes, readings.y[values] if values.size else sizes)
    spans = _spans(state, unknown, (hi - lo) / _PIXELS if across.floor is None else lo / _PIXELS)
    curve = Plot(
        "Curve",
        "The carrier plus the spline. Where it is dashed, no reading supports it.",
        across,
        up,
        _present(
            Series("± 2 standard uncertainties", x, y, "band", band),
            Series("measured", x, np.where(support.measured, y, np.nan)),
            Series("given", x, np.where(is_given, y, np.nan), "reference"),
            Series("a guess", x, np.where(support.supported, np.nan, y), "guess"),
            Series("readings", readings.x[values], readings.y[values], "readings"),
        ),
        spans,
    )
    if not drawn.size:
        return [curve]
    if not values.size:
        band, values = 2 * support_at(state, x, derivative=True).uncertainty, drawn
    # Over decades, the residuals of the small readings would be lost beside the large.
    unit, of_rows = (np.abs(v) / 100 if up.floor else 1.0 for v in (y, readings.y[values]))
    what = "slope" if readings.is_slope[values[0]] else "% of reading" if up.floor else labels.y
    residuals = Plot(
        "Residuals",
        "Each reading less the curve. The band is the curve's own uncertainty, so noisy readings"
        " scatter beyond it." + _THINNED * (drawn.size < readings.x.size),
        across,
        Axis(f"residual, {what}"),
        _present(
            Series("± 2 standard uncertainties", x, np.zeros(x.size), "band", band / unit),
            Series("readings", readings.x[values], readings.residual[values] / of_rows, "readings"),
        ),
        spans,
    )
    return [curve, residuals]


def _axis(label: str, extent: Floats, typical: Floats) -> Axis:
    """Return an axis over `extent`, logarithmic if that spreads the `typical` values better."""
    lo, hi = float(extent.min()), float(extent.max())
    if 0 < lo <= hi / _DECADES:
        middle = np.median(typical)
        on_line, on_log = (middle - lo) / (hi - lo), np.log(middle / lo) / np.log(hi / lo)
        if abs(on_log - 0.5) < abs(on_line - 0.5):
            margin = (hi / lo) ** _MARGIN
            return Axis(label, lo / margin / 10, (lo / margin, hi * margin))
    margin = (hi - lo) * _MARGIN
    return Axis(label, limits=(lo - margin, hi + margin) if margin > 1e-12 * abs(hi) else None)


def _extremes(readings: Readings, edges: Floats) -> Indices:
    """Return the readings with the least and the greatest residual between each two edges."""
    column = 2 * np.searchsorted(edges, readings.x) + readings.is_slope
    order = np.lexsort((readings.residual, column))
    turns = np.flatnonzero(np.diff(column[order], prepend=-1, append=-1))
    return np.unique(order[np.append(turns[:-1], turns[1:] - 1)])


def _present(*series: Series) -> list[Series]:
    """Leave out what has nothing to show, so that the legend does not name it."""
    return [one for one in series if np.isfinite(one.y + one.spread).any()]


def _spans(state: SplineState, unknown: list[Interval], pixel: float) -> list[Shade]:
    exact, tolerant = (
        _joined(
            [i.interval for i in state.protection.intervals if bool(i.tolerance) == kind], pixel
        )
        for kind in (False, True)
    )
    return [
        Shade("protected exactly", exact),
        Shade("protected within a tolerance", tolerant, "hatched"),
        Shade("not measured", unknown, "warning"),
    ]


def _joined(intervals: list[Interval], pixel: float) -> list[Interval]:
    """Join the intervals where no gap would show, so that any number of them is quick to draw."""
    spans: list[Interval] = []
    for a, b in sorted(intervals):
        if spans and a - spans[-1][1] < pixel:
            spans[-1] = spans[-1][0], max(spans[-1][1], b)
        else:
            spans.append((a, b))
    return spans
