"""The picture of a session."""

from collections.abc import Mapping

import numpy as np

from retcert.errors import InvalidInputError
from retcert.linear.state import LinearState
from retcert.spline.state import SplineState
from retcert.studies.charts import Axis, Plot, Series

MOST_POINTS = 300
_CURVE_POINTS = 2049
# Matplotlib's own arithmetic on the axes overflows beyond this.
_LARGEST = 1e300


def versions_to_draw(latest: int) -> list[int]:
    return sorted({round(version) for version in np.linspace(0, latest, MOST_POINTS)})


def budget_used(state: LinearState, bound_by_version: Mapping[int, float]) -> Plot | None:
    versions, bounds = np.array(list(bound_by_version.items()), float).T
    tau = state.budget.tau
    thinned = f" At {MOST_POINTS} evenly spaced versions." * (state.version >= MOST_POINTS)
    return _drawable(
        Plot(
            title="Budget used",
            caption=f"The bound on all change since the baseline, as a share of tau.{thinned}",
            x=Axis("version"),
            y=Axis("% of tau"),
            series=[
                Series("tau", np.array([0, max(state.version, 1)]), np.full(2, 100), "reference"),
                Series("bound", versions, 100 * (bounds / (tau or 1)), "points"),
            ],
        )
    )


def curve(state: SplineState) -> Plot | None:
    x = np.linspace(state.grid.lo, state.grid.hi, _CURVE_POINTS)
    try:
        y = state.predict(x)
    except InvalidInputError:
        # The carrier has a pole at one of these points.
        return None
    return _drawable(
        Plot(
            title="Curve",
            caption="The carrier plus the spline. Shaded ranges are protected; the rest is open.",
            x=Axis("x"),
            y=Axis("f(x)"),
            series=[Series("curve", x, y)],
            spans={"protected": _protected(state)},
        )
    )


def _protected(state: SplineState) -> list[tuple[float, float]]:
    """Joined where no gap would show, so that any number of intervals is quick to draw."""
    pixel = (state.grid.hi - state.grid.lo) / (2 * MOST_POINTS)
    spans: list[tuple[float, float]] = []
    for a, b in sorted(entry.interval for entry in state.protection.intervals):
        if spans and a - spans[-1][1] < pixel:
            spans[-1] = spans[-1][0], max(spans[-1][1], b)
        else:
            spans.append((a, b))
    return spans


def _drawable(plot: Plot) -> Plot | None:
    largest = max(np.abs([series.x, series.y]).max() for series in plot.series)
    return plot if largest < _LARGEST else None
