"""Whether rows that no fit improves on really show that the present curve is right.

Failing to find a departure is not the same: the rows may be too few, or the departure too sharp.
"""

from math import sqrt

import numpy as np

from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import ENOUGH_ROWS, Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.proof.grid import ORDER

AGREEMENT = 4.0
"""Rows agree while their mean square is within this factor of what noise explains."""
DOMINANCE = 12.0
LARGEST_GAIN = 0.5


def check_agreement(batch: Batch, gain: float, *, trust_every_row: bool) -> Objection | None:
    """`gain` is that of the best fit. With `trust_every_row`, a few large residuals are noise."""
    rows = batch.rows
    squares = np.sort(np.maximum(rows.residual**2, batch.resolution**2))
    count, variance, noise = rows.total, rows.mean(squares), _known_noise(batch)
    beyond_noise = noise is not None and variance > noise * max(AGREEMENT, 9 / count)
    if count < ENOUGH_ROWS:
        if noise is not None and not beyond_noise:
            return None
        return Objection(
            Reason.TOO_LITTLE_DATA,
            f"A free coefficient reaches only {count} of the rows, too few to tell a departure"
            f" from noise. That takes {ENOUGH_ROWS}.",
            (Remedy.MORE_ROWS,),
        )

    few = min(3, count // 4)
    if gain > max(LARGEST_GAIN, 6 / count):
        doubt = f"a smooth fit would gain {gain:.3g}"
    elif beyond_noise and batch.observations.sigma is not None:
        doubt = f"they lie {sqrt(variance):.3g} sigma from it"
    elif not trust_every_row and squares[-1] > max(
        DOMINANCE**2 * squares[:-few].mean(), squares[:-few].sum()
    ):
        x = batch.state.grid.edges[rows.cell[np.argmax(np.abs(rows.residual))]]
        doubt = f"a few rows, as in the cell from x = {x:.10g}, lie far from it"
    elif _validation_departs(batch):
        doubt = "the validation rows lie much further from it than the others"
    else:
        return None
    return Objection(
        Reason.EBIC_NOT_NEGATIVE,
        f"No fit stands out from noise, yet the rows do not confirm the present curve: {doubt}.",
        (Remedy.MORE_ROWS, Remedy.MORE_CELLS, Remedy.METHOD_AUTO),
    )


def _known_noise(batch: Batch) -> float | None:
    """The variance of a weighted row, by its sigma or by the accepted rows in the same range."""
    cells = batch.rows.cell
    margin = batch.state.grid.cells // 50
    span = slice(max(cells.min() - margin, 0), cells.max() + ORDER + margin)
    history = batch.state.statistics.within(span)
    variances = [1.0] if batch.observations.sigma is not None else []
    if history.rows >= ENOUGH_ROWS:
        variances.append(max(history.squares.sum() / history.rows, batch.resolution**2))
    return max(variances, default=None)


def _validation_departs(batch: Batch) -> bool:
    fitted, marked = batch.rows[batch.fitted], batch.rows[~batch.fitted]
    if not len(marked):
        return False
    factor = AGREEMENT * (1 + ENOUGH_ROWS / min(marked.total, fitted.total))
    usual = fitted.mean(fitted.residual**2)
    return marked.mean(marked.residual**2) > factor * usual + batch.resolution**2
