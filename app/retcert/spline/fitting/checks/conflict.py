"""Whether a batch contradicts the accepted ones, so that pooling would fit neither."""

from math import sqrt

import numpy as np

from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.fitting.proposals.problem import Fit, LeastSquares
from retcert.spline.proof.grid import ORDER

LEAST_OVERLAP = 4
APART = 2.0
"""How far apart the two must be, in standard deviations of the difference of two rows."""
FEW_ROWS = 32
"""Fewer may scatter far less than their noise by luck."""
SIGNIFICANT = 25.0
"""What pooling must cost in all, in variances of that difference."""
LEAST_SHARE = 0.01
"""Of the batch's departure. Exact rows have no scatter, and pooling always costs them a little."""


def check_conflict(
    batch: Batch, problem: LeastSquares, alone: Fit, pooled: Fit
) -> Objection | None:
    """Compares, where both have rows, what pooling costs with the scatter of each."""
    cells, accepted = problem.rows.cell, np.flatnonzero(problem.history.counts)
    if not accepted.size:
        return None
    first, last = max(cells.min(), accepted[0]), min(cells.max(), accepted[-1])
    shared = (cells >= first) & (cells <= last)
    rows = problem.rows[shared]
    new, old = rows.total, int(problem.history.counts[first : last + 1].sum())
    if new < LEAST_OVERLAP or not old:
        return None
    history = problem.history.within(slice(first, last + ORDER))

    departure, own, compromise = (
        rows.mean(residual[shared] ** 2)
        for residual in (problem.rows.residual, alone.held_out, pooled.held_out)
    )
    theirs = max(history.squares.sum(), 0) / history.rows
    noise = own + theirs + batch.resolution**2
    cost = new * (compromise - own) + history.harm(pooled.change[first : last + ORDER])
    # Two samples whose means are d apart pay d^2 / (1/new + 1/old) for sharing one.
    apart = cost * (1 / new + 1 / old)
    # Each must also miss the other's curve, or it is the pooled fit that is at fault.
    own_change = alone.change[first - cells.min() : last - cells.min() + ORDER]
    apart = min(apart, departure, history.harm(own_change) / old)
    bar = APART**2 * noise * (1 + FEW_ROWS / new)
    if cost <= SIGNIFICANT * noise or apart <= max(bar, LEAST_SHARE * departure):
        return None
    a, b = batch.state.grid.edges[problem.span.start + np.array([first, last + 1])]
    unit = " sigma" if batch.observations.sigma is not None else ""
    return Objection(
        Reason.CONFLICTS_WITH_HISTORY,
        f"Between {a:.10g} and {b:.10g}, these {new} rows lie about {sqrt(apart):.3g}{unit} from"
        f" the {old} accepted ones, while they scatter by {sqrt(own):.3g} and those by"
        f" {sqrt(theirs):.3g}, so one curve would fit neither.",
        (Remedy.FORGET,),
    )
