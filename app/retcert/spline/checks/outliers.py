"""A few isolated rows far outside the scatter of the rest.

One such row drags a fit towards itself and hides the next, so suspects are set aside round by
round and judged by the fit to the others. A real peak or a steep end gives itself away by its
neighbours, which the fit without it predicts badly too.
"""

from math import sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.batch import ENOUGH_ROWS, Batch
from retcert.spline.checks import Objection
from retcert.spline.proposals.problem import Fit, Problem
from retcert.spline.proposals.smooth import fit_smooth

# In standard deviations of the other rows.
ORDINARY = 4.0
SUSPECT = 6.0
FAR = 10.0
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
    count, sizes = len(batch.rows), _sizes(fit)
    threshold = min(SUSPECT, 0.75 * sqrt(count))
    if count < ENOUGH_ROWS or sizes.max() <= threshold * _scatter(sizes) + batch.resolution:
        return None
    order = np.argsort(batch.observations.x[batch.positions], kind="stable")
    sizes, suspects = sizes[order], np.zeros(count, bool)
    for _ in range(ROUNDS):
        others = np.where(suspects, 0, sizes)
        peaks = others == sliding_window_view(np.pad(others, 2), 5).max(axis=1)
        fresh = np.flatnonzero(peaks & (others > threshold * _scatter(sizes[~suspects])))
        fresh = fresh[np.argsort(-sizes[fresh])][: count // 8 + 1 - suspects.sum()]
        if not fresh.size:
            break
        suspects[fresh] = True
        ignored = np.zeros(count, bool)
        ignored[order[suspects]] = True
        if (batch.fitted & ~ignored).sum() < ENOUGH_ROWS // 2:
            return None
        refit = fit_smooth(Problem(batch, span, pooled=False, ignored=ignored))
        if refit is None:
            return None
        fit, sizes = refit, _sizes(refit)[order]
    found = order[_isolated(np.maximum(sizes, batch.resolution), suspects)]
    return _objection(batch, fit, found) if found.size else None


def _sizes(fit: Fit) -> Floats:
    return np.abs(fit.held_out) / np.sqrt(fit.spread)


def _scatter(sizes: Floats) -> float:
    return MEDIAN_TO_SIGMA * float(np.median(sizes))


def _isolated(sizes: Floats, suspects: Mask) -> Indices:
    """Which suspects are outliers, given the size of every row's residual in the order of x."""
    overall = sqrt(np.mean(sizes[~suspects] ** 2))
    high = suspects & (sizes > ORDINARY * overall)
    where, rest = np.flatnonzero(high), sizes[~high]
    windows = sliding_window_view(np.pad(rest, NEIGHBOURS, "reflect"), 2 * NEIGHBOURS)
    around = windows[where - np.arange(where.size)]
    beside = around[:, NEIGHBOURS - 2 : NEIGHBOURS + 2].max(axis=1)
    scatter = np.maximum(np.sqrt(np.mean(around**2, axis=1)), overall)
    usual = np.maximum(MEDIAN_TO_SIGMA * np.median(around, axis=1), _scatter(rest))

    runs = np.cumsum(~high)[where]
    lengths = np.bincount(runs)[runs]
    lone = (lengths == 1) & (where > 0) & (where < sizes.size - 1) & (beside <= ORDINARY * usual)
    bar = np.where(lone, FAR * scatter, UNMISTAKABLE * np.maximum(scatter, beside))
    far: Mask = (lengths <= 2) & (sizes[where] > bar)
    outlying, others = sizes[where[far]], np.append(rest, sizes[where[lone & ~far]])
    if outlying @ outlying > others @ others:
        return where[far]
    # They do not outweigh the rest, so they count only above a clear gap in the sizes.
    ladder = np.sort(np.append(outlying, others.max()))
    gaps = np.flatnonzero((ladder[1:] > CLEAR_GAP * ladder[:-1]) & (ladder[1:] > others.max()))
    return where[far & (sizes[where] > ladder[gaps[0]])] if gaps.size else where[:0]


def _objection(batch: Batch, fit: Fit, found: Indices) -> Objection | None:
    misses = np.abs(fit.held_out / batch.rows.weight)
    others = np.ones(misses.size, bool)
    others[found] = False
    # Exact or coarsely rounded rows have no scatter, yet a count or two off is no outlier.
    levels = np.unique(batch.observations.y[batch.positions[others]])
    quantum = np.diff(levels).min() if levels.size > 1 else 0.0
    found = found[misses[found] > max(2.5 * quantum, 1e-4 * np.ptp(levels))]
    if not found.size:
        return None
    rows = np.sort(batch.positions[found])
    shown = ", ".join(map(str, rows[:ROWS_SHOWN]))
    more = f" and {rows.size - ROWS_SHOWN} more" if rows.size > ROWS_SHOWN else ""
    return Objection(
        "outliers",
        f"Counting from 0, {'rows' if rows.size > 1 else 'row'} {shown}{more} missed the fit to the"
        f" others by up to {misses[found].max():.3g}, where those scatter by"
        f" {sqrt(np.mean(misses[others] ** 2)):.3g}. Correct or drop what is listed in outliers,"
        " or give max_error to fit every row as it is.",
        rows,
    )
