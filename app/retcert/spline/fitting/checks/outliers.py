"""A few isolated rows far outside the scatter of the rest.

One such row drags a fit towards itself and hides the next, so suspects are set aside round by
round and judged by the fit to the others. A real peak or a steep end gives itself away by its
neighbours, which the fit without it predicts badly too.
"""

from math import sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from retcert.arrays import Floats, Indices, Mask
from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import ENOUGH_ROWS, Batch
from retcert.spline.fitting.checks import Objection
from retcert.spline.fitting.proposals.problem import Fit, LeastSquares
from retcert.spline.fitting.proposals.smooth import fit_smooth
from retcert.spline.fitting.rows import Rows

# In standard deviations of the other rows.
ORDINARY = 4.0
SUSPECT = 6.0
FAR = 12.0
UNMISTAKABLE = 100.0
"""Asked of a row that could be a feature: at an end, one of a pair, or among restless rows."""
CLEAR_GAP = 5.0
"""Heavy tails thin out gradually; an outlier is this many times the largest of the others."""
ROUNDS = 4
NEIGHBOURS = 15
ROWS_SHOWN = 5
MEDIAN_TO_SIGMA = 1.4826


def check_outliers(batch: Batch, span: slice, fit: Fit) -> Objection | None:
    """`fit` is the smooth fit to the batch alone."""
    if batch.positions is None:
        if not _some_cell_stands_out(batch.rows, _sizes(fit), batch.resolution):
            return None
        batch = Batch.row_by_row(batch.state, batch.observations)
        refit = fit_smooth(LeastSquares(batch, span, pooled=False))
        return check_outliers(batch, span, refit) if refit else None
    if len(batch.rows) < ENOUGH_ROWS:
        return None
    suspects, fit = _set_aside(batch, span, fit)
    if not suspects.any():
        return None
    # A suspect has the benefit of the fit's doubt where it lies; the others do not.
    sizes = np.where(suspects, _sizes(fit), np.abs(fit.held_out))
    found = _isolated(np.maximum(sizes, batch.resolution), suspects)
    misses = np.abs(fit.held_out / batch.rows.weight)
    found = found[misses[found] > _least_miss(batch.observations.y[batch.positions], found)]
    if not found.size:
        return None
    rows = np.sort(batch.positions[found])
    shown = ", ".join(map(str, rows[:ROWS_SHOWN]))
    more = f" and {rows.size - ROWS_SHOWN} more" if rows.size > ROWS_SHOWN else ""
    return Objection(
        Reason.OUTLIERS,
        f"Counting from 0, {'rows' if rows.size > 1 else 'row'} {shown}{more} missed the fit to the"
        f" others by up to {misses[found].max():.3g}, where those scatter by"
        f" {sqrt(np.mean(np.delete(misses, found) ** 2)):.3g}.",
        (Remedy.CORRECT_ROWS, Remedy.KEEP_OUTLIERS),
        rows,
    )


def _some_cell_stands_out(rows: Rows, sizes: Floats, resolution: float) -> bool:
    """Whether a condensed cell scatters so much more than its neighbours that it may hide one."""
    _, cell = np.unique(rows.cell, return_inverse=True)
    squares, counts = np.bincount(cell, sizes**2), np.bincount(cell, rows.count)
    nearby = sliding_window_view(np.pad(squares / counts, 2, "reflect"), 5)
    usual = np.maximum(np.median(nearby, axis=1), np.median(squares / counts)) + resolution**2
    excess = np.sqrt(np.sort(np.maximum(squares - usual * counts, usual)))
    far = excess[1:] > FAR * sqrt(np.median(usual))
    return counts.size < ENOUGH_ROWS or bool((far & (excess[1:] > 2 * excess[:-1])).any())


def _set_aside(batch: Batch, span: slice, fit: Fit) -> tuple[Mask, Fit]:
    """The suspects, and the fit made without them."""
    count = len(batch.rows)
    threshold, suspects = min(SUSPECT, 0.75 * sqrt(count)), np.zeros(count, bool)
    for _ in range(ROUNDS):
        sizes = np.where(suspects, 0, _sizes(fit))
        bar = threshold * _scatter(sizes[~suspects]) + batch.resolution
        fresh = np.flatnonzero(sizes > bar)
        fresh = fresh[sizes[fresh] == _within(sizes, 2)[fresh].max(axis=1)]
        fresh = fresh[np.argsort(-sizes[fresh])][: count // 8 + 1 - suspects.sum()]
        more = suspects.copy()
        more[fresh] = True
        if not fresh.size or (batch.fitted & ~more).sum() < ENOUGH_ROWS // 2:
            break
        refit = fit_smooth(LeastSquares(batch, span, pooled=False, ignored=more))
        if refit is None:
            break
        suspects, fit = more, refit
    return suspects, fit


def _isolated(sizes: Floats, suspects: Mask) -> Indices:
    """Which suspects are outliers, given the size of every row's residual in the order of x."""
    far = suspects & (CLEAR_GAP * sizes > _within(sizes, 1).max(axis=1))
    far &= sizes > ORDINARY * _scatter(sizes)
    # Each suspect that is cleared adds to the scatter that the others are judged by.
    while (cleared := _cleared(sizes, far)).size:
        far[cleared] = False
    where, others = np.flatnonzero(far), sizes[~far]
    if sizes[far] @ sizes[far] > others @ others:
        return where
    # They do not outweigh the rest, so they count only above a clear gap in the sizes.
    ladder = np.sort(np.append(sizes[far], others.max()))
    gaps = np.flatnonzero((ladder[1:] > CLEAR_GAP * ladder[:-1]) & (ladder[1:] > others.max()))
    return where[sizes[far] > ladder[gaps[0]]] if gaps.size else where[:0]


def _cleared(sizes: Floats, suspects: Mask) -> Indices:
    """The suspects that do not stand out enough from the other rows around them."""
    where, rest = np.flatnonzero(suspects), sizes[~suspects]
    windows = sliding_window_view(np.pad(rest, NEIGHBOURS, "reflect"), 2 * NEIGHBOURS)
    around = windows[where - np.arange(where.size)]
    beside = around[:, NEIGHBOURS - 2 : NEIGHBOURS + 2].max(axis=1)
    scatter = np.sqrt(np.maximum(np.mean(around**2, axis=1), np.mean(rest**2)))
    usual = np.maximum(MEDIAN_TO_SIGMA * np.median(around, axis=1), _scatter(rest))

    runs = np.cumsum(~suspects)[where]
    lengths = np.bincount(runs)[runs]
    lone = (lengths == 1) & (where > 0) & (where < sizes.size - 1) & (beside <= ORDINARY * usual)
    # Few rows may scatter far less than their noise by luck.
    far = FAR * (1 + NEIGHBOURS / rest.size)
    bar = np.where(lone, far * scatter, UNMISTAKABLE * np.maximum(scatter, beside))
    cleared: Mask = (lengths > 2) | (sizes[where] <= bar)
    return where[cleared]


def _least_miss(y: Floats, found: Indices) -> Floats:
    """What an outlier needs beside exact or coarsely rounded rows, which have no scatter.

    A count or two off is none. Nor is an end, which is extrapolated to, by under half the range.
    """
    values, repeats = np.unique(y[found], return_counts=True)
    others = np.delete(y, found)
    levels = np.union1d(others, values[repeats > 1])
    count = np.diff(levels).min() if levels.size > 1 else abs(levels[0]) / 100
    kept = np.delete(np.arange(y.size), found)
    is_end = (found < kept[0]) | (found > kept[-1])
    least: Floats = np.maximum(2.5 * count, np.where(is_end, 0.5, 1e-4) * np.ptp(others))
    return least


def _sizes(fit: Fit) -> Floats:
    """The misses, less what they owe to lying where the fit is less sure than usual."""
    return np.abs(fit.held_out) * np.sqrt(fit.sureness)


def _scatter(sizes: Floats) -> float:
    return MEDIAN_TO_SIGMA * float(np.median(sizes))


def _within(sizes: Floats, rows: int) -> Floats:
    """Each row's size, with those of the `rows` on either side."""
    return sliding_window_view(np.pad(sizes, rows), 2 * rows + 1)
