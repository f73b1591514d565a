"""Chooses the earlier rows that are refitted with a batch, and the range of x that may change."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.earlier_batches import accepted_sites
from retcert.spline.fitting.model.condensing import condensed
from retcert.spline.fitting.model.coverage import overhangs
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.proof.grid import Interval

NEIGHBOURS = 40
"""The accepted sites on either side that are fitted with a batch, however far off they are."""
FADE = 0.25
"""The length of the fade beyond the last row, as a share of the range of the rows."""


@dataclass(frozen=True, eq=False)
class Reach:
    """The `pooled` sites are fitted. The fit is drawn on `span`, and dies away over `fades`.

    `accepted` are those of them that were there before. `nearby` is their range with a spacing or
    two at each end beyond which there are no more.
    """

    accepted: Sites | None
    pooled: Sites
    nearby: Interval
    span: Interval
    fades: tuple[float, float]

    @classmethod
    def of(cls, batch: Batch, protect: Interval | None) -> Self:
        """Take in accepted rows for the batch's length on either side, and redraw half of them."""
        grid, (a, b) = batch.state.grid, batch.sites.x[[0, -1]]
        accepted, pooled, cuts = None, batch.fitted, [np.nan, np.nan]
        if parts := _poolable(batch):
            x = np.sort(np.concatenate([part.x for part in parts]))
            below, above = np.searchsorted(x, a), np.searchsorted(x, b, "right")
            first = max(min(np.searchsorted(x, 2 * a - b), below - NEIGHBOURS), 0)
            last = min(max(np.searchsorted(x, 2 * b - a), above + NEIGHBOURS), x.size - 1)
            near = (part.where((part.x >= x[first]) & (part.x <= x[last])) for part in parts)
            accepted = condensed(Sites.joined(list(near)).merged())
            pooled = condensed(Sites.joined([accepted, pooled]).merged())
            if x[first] > x[0]:
                cuts[0] = x[(first + below) // 2]
            if x[last] < x[-1]:
                cuts[1] = x[(above + last) // 2]
            a, b = min(a, x[first]), max(b, x[last])

        ends = np.array([min(a, batch.rows.x[0]), max(b, batch.rows.x[-1])])
        beyond = overhangs(np.union1d(pooled.x, ends)) * [-1, 1] * np.isnan(cuts)
        nearby = np.clip(ends + beyond, grid.lo, grid.hi)
        full = np.array([min(nearby[0], *protect), max(nearby[1], *protect)]) if protect else nearby
        length = FADE * (np.ptp(ends) or grid.hi - grid.lo)
        span = np.where(np.isnan(cuts), full, cuts)
        fades = np.where(np.isnan(cuts), length, np.abs(ends - span))
        return cls(accepted, pooled, *((float(p[0]), float(p[1])) for p in (nearby, span, fades)))


def _poolable(batch: Batch) -> list[Sites]:
    """Return the accepted sites, but for slopes alone not the protected ones.

    Each small error of slope in a gap up to those would add up to a step at the seam.
    """
    state, parts = batch.state, []
    only_slopes = batch.rows.slope.all() and not state.statistics.has_values
    for sites in accepted_sites(state):
        is_left_out = state.protection.covers(sites.x) if only_slopes else False
        parts.append(sites.where((sites.weight > 0) & np.logical_not(is_left_out)))
    return [part for part in parts if len(part)]
