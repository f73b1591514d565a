"""The plot on a spline session's page: the curve, with its protected ranges shaded."""

import numpy as np

from retcert.errors import InvalidInputError
from retcert.spline.state import Labels, SplineState
from retcert.studies.charts import Axis, Plot, Series

_CURVE_POINTS = 2049
_PIXELS = 600


def curve(state: SplineState) -> Plot | None:
    x = np.linspace(state.grid.lo, state.grid.hi, _CURVE_POINTS)
    try:
        y = state.predict(x)
    except InvalidInputError:
        # The carrier has a pole at one of these points.
        return None
    labels = state.labels or Labels("x", "f(x)")
    return Plot(
        title="Curve",
        caption="The carrier plus the spline. Shaded ranges are protected; the rest is open.",
        x=Axis(labels.x),
        y=Axis(labels.y),
        series=[Series("curve", x, y)],
        spans={"protected": _protected(state)},
    )


def _protected(state: SplineState) -> list[tuple[float, float]]:
    """Join the intervals where no gap would show, so that any number of them is quick to draw."""
    pixel = (state.grid.hi - state.grid.lo) / _PIXELS
    spans: list[tuple[float, float]] = []
    for a, b in sorted(entry.interval for entry in state.protection.intervals):
        if spans and a - spans[-1][1] < pixel:
            spans[-1] = spans[-1][0], max(spans[-1][1], b)
        else:
            spans.append((a, b))
    return spans
