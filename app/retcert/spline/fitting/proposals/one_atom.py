"""The rule of "Continuous-Domain Retention in Local Spline Adaptation": one B-spline a batch."""

from dataclasses import dataclass
from math import log

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.fitting.rows import Rows
from retcert.spline.proof.grid import ORDER

LEAST_REACH = 0.3
"""An atom that no row sees at this height could fit its tail to them, at any size of its peak."""
RIDGE = 1e-8
"""As a share of the mean Gram diagonal of the eligible atoms."""


@dataclass(frozen=True, eq=False)
class Atom:
    change: Floats
    covariance: Floats
    charge: float
    """ln n + 2 ln M, for n rows and M eligible atoms."""


def fit_one_atom(rows: Rows, free: Mask) -> Atom | None:
    """The free atom that lowers the residual most, or None if the rows see none well enough."""
    sums = rows.statistics(free.size)
    heights = np.abs(rows.design)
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
    change, covariance = np.zeros(free.size), np.zeros((ORDER, free.size))
    change[eligible[best]], covariance[0, eligible[best]] = values[best], 1 / ridged[best]
    return Atom(change, covariance, log(len(rows)) + 2 * log(eligible.size))
