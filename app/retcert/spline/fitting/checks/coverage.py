"""Whether the interval to protect has been observed."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.proof.grid import ORDER, Interval

LONGEST_UNOBSERVED = 0.4


def check_coverage(batch: Batch, protect: Interval) -> Objection | None:
    state, (a, b) = batch.state, protect
    # Of accepted rows only the cell is known, so the whole cell counts as observed.
    settled = state.statistics.counts[: state.grid.cells] > 0
    settled |= sliding_window_view(state.protection.mask, ORDER).all(axis=1)
    edges = state.grid.edges
    x = batch.observations.x
    seen = x[np.broadcast_to(batch.observations.height, x.shape) != 0]
    marks = [seen, edges[:-1][settled], edges[1:][settled], np.array(protect)]
    points = np.sort(np.clip(np.concatenate(marks), a, b))
    lengths = np.diff(points)
    for gap in np.flatnonzero(lengths > LONGEST_UNOBSERVED * (b - a) * (1 + 1e-9)):
        if not settled[state.grid.locate(points[gap : gap + 1])[0][0]]:
            return Objection(
                Reason.PROTECT_UNOBSERVED,
                f"No row, new or accepted, lies between {points[gap]} and {points[gap + 1]}:"
                f" {lengths[gap] / (b - a):.0%} of the interval to protect, where"
                f" {LONGEST_UNOBSERVED:.0%} is the most.",
                (Remedy.NARROW_PROTECT, Remedy.PROTECT_UNMEASURED),
            )
    return None
