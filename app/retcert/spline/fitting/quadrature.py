"""Replaces the many rows in a cell by four sites that give a cubic spline the same sums.

They are the nodes and weights of Gauss's rule for the rows' x, which is exact up to degree seven,
with the values of the rows' own least-squares cubic.
"""

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.rounding import SMALLEST_NORMAL
from retcert.spline.fitting.model.sites import Sites, run_ends
from retcert.spline.proof.grid import ORDER, Grid

CROWDED = 256
"""Fewer rows in a cell are quicker to sum as they are."""
LEAST_SPREAD = 1e-4
"""The least eigenvalue of a cell's moments, as a share of the largest. Rows that huddle at three x
or fewer have less, and stay as they are."""
LEAST_FLOATS = 2.0**30
"""The nodes are rounded, so the rows must span this many floats. Close timestamps do not."""
HANKEL = np.add.outer(np.arange(ORDER), np.arange(ORDER))
"""Indexes the sums of t^0..7 as the Gram matrix of 1, t, t^2 and t^3."""


def within_cells(rows: Sites, grid: Grid) -> Sites:
    """Return sites with the same statistics on `grid` as these rows of one kind, by rising x."""
    length = np.diff(np.searchsorted(rows.x, grid.starts))
    length = length[length > 0]
    first, last = run_ends(length)
    low, high = rows.x[first], rows.x[last]
    is_crowded = (length >= CROWDED) & (high - low > LEAST_FLOATS * np.spacing(np.abs(high)))
    if not is_crowded.any():
        return rows
    sums = rows.by_runs(length, _sums).T[is_crowded]
    sizes, axes = np.linalg.eigh(sums[:, HANKEL])
    is_spread = sizes[:, 0] > LEAST_SPREAD * sizes[:, -1]
    is_crowded[is_crowded] = is_spread
    moments, pulls, squares, start, end, level = np.split(sums[is_spread], [8, 12, 13, 14, 15], 1)

    # The columns of `cubics` are orthonormal over the rows. In them, multiplying by the place is a
    # symmetric matrix, whose eigenvalues are the nodes (Golub and Welsch).
    cubics = axes[is_spread] / np.sqrt(sizes[is_spread, None])
    nodes, turn = np.linalg.eigh(cubics.mT @ moments[:, HANKEL + 1] @ cubics)
    roots, heights = (np.vecmat(each, cubics @ turn) for each in (moments[:, :ORDER], pulls))
    scatter = np.maximum(squares - (heights**2).sum(axis=1, keepdims=True), 0)
    counts = (length[is_crowded, None] + np.arange(ORDER, dtype=float)).ravel() // ORDER
    sites = Sites(
        x=np.clip(start + (end - start) * (1 + nodes) / 2, start, end).ravel(),
        value=(level + heights / roots).ravel(),
        weight=(roots**2).ravel(),
        slope=np.full(nodes.size, rows.slope[0]),
        scatter=(scatter / ORDER).repeat(ORDER),
        repeats=counts - 1,
        rows=counts,
    )
    return Sites.joined([sites, rows[np.flatnonzero(~is_crowded.repeat(length))]])


def _sums(rows: Sites, length: Indices) -> Floats:
    """Return each run's weighted sums of t^0..7, y t^0..3 and y^2, its first and last x, and level.

    t is the place in the run, from -1 to 1, and y is the value less the level, the run's mean.
    """
    first, last = run_ends(length)
    start, end = rows.x[first], rows.x[last]
    level = np.add.reduceat(rows.weight * rows.value, first) / np.add.reduceat(rows.weight, first)
    half = np.maximum((end - start) / 2, SMALLEST_NORMAL)
    t = (rows.x - start.repeat(length)) / half.repeat(length) - 1
    y = rows.value - level.repeat(length)
    weighted, sums = rows.weight * y, []
    squares = np.add.reduceat(weighted * y, first)
    for terms, powers in ((rows.weight.copy(), 2 * ORDER), (weighted, ORDER)):
        for _ in range(powers):
            sums.append(np.add.reduceat(terms, first))
            terms *= t
    return np.array([*sums, squares, start, end, level])
