"""Compares rows with a curve, to check an instrument against its calibration."""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.errors import require_all
from retcert.spline.fitting.observations import Observations
from retcert.spline.state import SplineState


@dataclass(frozen=True, eq=False)
class Comparison:
    """`residuals` [n] are y - factor * f^(derivative)(x), in the unit of y whatever sigma is."""

    passed: bool
    residuals: Floats
    failed: Indices
    worst: float
    worst_row: int


def compare(state: SplineState, rows: Observations, tolerance: float) -> Comparison:
    """Return which rows are further from the curve than `tolerance`."""
    curve = state.predict(rows.x, rows.derivative)
    with np.errstate(over="ignore"):
        residuals = rows.y - (curve if rows.factor is None else rows.factor * curve)
    require_all(np.isfinite(residuals), rows.y, "y", "a value whose residual float64 can hold")
    sizes = np.abs(residuals)
    failed = np.flatnonzero(sizes > tolerance)
    return Comparison(not failed.size, residuals, failed, float(sizes.max()), int(sizes.argmax()))
