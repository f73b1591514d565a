"""The rule of "Continuous-Domain Retention in Local Spline Adaptation": one B-spline a batch."""

from dataclasses import dataclass
from math import log

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.fitting.observations import Observations
from retcert.spline.fitting.rows import Rows, Score
from retcert.spline.proof.grid import ORDER, combine
from retcert.spline.sorting import rising_order
from retcert.spline.state import SplineState

LEAST_REACH = 0.3
"""An atom that no row sees at this height could fit its tail to them, at any size of its peak."""
RIDGE = 1e-8
"""As a share of the mean Gram diagonal of the eligible atoms."""


@dataclass(frozen=True, eq=False)
class Atom:
    """`ebic` is n ln(RSS after / RSS before) + ln n + 2 ln M, for n rows and M eligible atoms."""

    change: Floats
    ebic: float
    judging: Rows
    held_out: Floats
    """Each judging row's residual under the atom as fitted without it."""
    is_open: Mask

    def score(self, scale: float) -> Score:
        """Return the errors on all judging rows, and the gain on those that can be fitted."""
        after = scale * self.held_out + (1 - scale) * self.judging.residual
        gain = self.judging[self.is_open].score(after[self.is_open]).gain
        return self.judging.score(after)._replace(gain=gain)


def fit_one_atom(state: SplineState, observations: Observations, resolution: float) -> Atom | None:
    """Return the free atom that lowers the residual most, or None if the rows see none well."""
    every, free = observations.rows(state), ~state.protection.mask
    marked = np.broadcast_to(
        False if observations.validation is None else observations.validation, len(every)
    )
    # Sorted, so that the order in which they were sent cannot change a bit of any sum.
    order = rising_order(observations.x, every.residual, every.weight, every.design[1])
    every, marked = every[order], marked[order]
    rows = every[~marked]
    sums, heights = rows.statistics(free.size), np.abs(rows.design)
    seen = np.zeros(free.size, bool)
    well = heights >= LEAST_REACH * heights.sum(axis=0)
    for offset in range(ORDER):
        seen[rows.cell[well[offset]] + offset] = True
    eligible = np.flatnonzero(seen & free & (sums.band[0] > 0))
    if not eligible.size:
        return None
    norms, pull = sums.band[0, eligible], sums.pull[eligible]
    ridged = norms + RIDGE * norms.mean()
    values = pull / ridged
    best = np.argmax(values * (2 * pull - values * norms))
    unit = 1.0 * (np.arange(free.size) == eligible[best])
    change, after = unit * values[best], rows.after(unit * values[best]).residual

    floor = len(rows) * resolution**2 + np.finfo(float).tiny
    fall = log(after @ after + floor) - log(rows.residual @ rows.residual + floor)
    ebic = len(rows) * fall + log(len(rows)) + 2 * log(eligible.size)
    if marked.any():
        rows = every[marked]
        return Atom(change, ebic, rows, rows.after(change).residual, rows.reached_by(free))
    remainder = 1 - combine(unit, rows.cell, rows.design) ** 2 / ridged[best]
    return Atom(
        change, ebic, rows, after / np.maximum(remainder, RIDGE / free.size), rows.reached_by(free)
    )
