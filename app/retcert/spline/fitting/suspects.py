"""Picks the rows that may be outliers. Suspicion costs only time: `outliers.py` judges them.

Most are found from the values alone, since a fit would follow a wild row and so hide it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import maximum_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.model.problem import ENOUGH_ROWS

SUSPECT = 6.0
"""In standard deviations of the miss."""
CLEAR_GAP = 3.0
"""Heavy tails thin out gradually, but an outlier is this many times the worst of the others."""
GROSS = 1000.0
"""A miss of so many ranges of the other rows is never a feature."""
FEW = 12
"""So few other rows double the distance, as they may scatter far less than their noise by luck."""
NEARBY = 31
"""How many rows show the scatter around one."""
LEAST_OTHERS = 3
"""So many rows must be left to judge the suspects by."""


def wild_rows(values: Floats) -> Mask:
    """Return the rows that are gross, or else codes, or else spikes, or else steep ends."""
    steps = np.diff(values)
    sizes = np.abs(steps)
    if (is_gross := _gross(values)).any():
        return is_gross
    if (is_code := _codes(values, steps, sizes)).any():
        return is_code
    if (is_spike := _spikes(steps, sizes)).any():
        return is_spike
    return _steep_ends(values, sizes)


def standing_out(sizes: Floats) -> Indices:
    """Return the rows that miss a fit more than their neighbours and far too much, worst first."""
    usual, root = 1.4826 * np.median(_sample(sizes)), sizes.size**0.5
    # No row of n can miss by over root n. Among many, one that is no outlier hides none either.
    bar = min(root, np.clip(root / CLEAR_GAP, SUSPECT, 2 * SUSPECT))
    is_large = sizes > bar * usual
    if is_large.any():
        is_large &= sizes == maximum_filter1d(sizes, 5)
        nearby = sliding_window_view(np.pad(sizes, NEARBY // 2, "symmetric"), NEARBY)[is_large]
        is_large[is_large] = sizes[is_large] > bar * np.median(nearby, axis=1)
    # One row may be nearly all of a short table's misfit, and yet spread it over its neighbours.
    worst = sizes.argmax()
    is_most = sizes[worst] ** 2 > sizes @ sizes / 4
    is_large[worst] |= is_most and sizes[worst] > usual * (sizes.size - FEW) / CLEAR_GAP
    # An end is predicted so loosely that its neighbour takes the blame for it.
    is_large[[0, -1]] |= is_large[[1, -2]]
    chosen = np.flatnonzero(is_large)
    return chosen[np.argsort(-sizes[chosen])]


def reversing_rows(values: Floats) -> Indices:
    """Return the rows of a short table without any one of which it would hardly turn back."""

    def way_back(tables: Floats) -> Floats:
        steps = np.diff(tables)
        rise: Floats = steps.clip(min=0).sum(axis=-1)
        fall: Floats = -steps.clip(max=0).sum(axis=-1)
        return np.minimum(rise, fall)

    count = values.size
    without_each = np.tile(values, (count, 1))[~np.eye(count, dtype=bool)].reshape(count, -1)
    least = np.maximum(CLEAR_GAP**2 * way_back(without_each), np.ptp(values) / GROSS)
    return np.flatnonzero(way_back(values) > least)


def _gross(values: Floats) -> Mask:
    """Return the rows beyond a gap in the values that dwarfs the range of the majority."""
    middle = np.median(_sample(values))
    usual = np.median(np.abs(_sample(values) - middle)) or abs(middle)
    if not usual or max(values.max() - middle, middle - values.min()) <= GROSS * usual:
        return np.zeros(values.size, bool)
    distance = np.abs(values - middle)
    ladder = np.sort(np.append(distance[distance > usual], usual))
    rungs = np.flatnonzero(ladder[1:] > GROSS * ladder[:-1])
    is_gross: Mask = distance > (ladder[rungs[0]] if rungs.size else np.inf)
    is_gross &= values.size - is_gross.sum() >= LEAST_OTHERS
    return is_gross


def _codes(values: Floats, steps: Floats, sizes: Floats) -> Mask:
    """Return the rows with a value that recurs, and that the curve jumps to and back from."""
    moves = sizes[sizes > 0]
    usual = np.quantile(_sample(moves), 0.25) if moves.size >= LEAST_OTHERS else np.inf
    if not (jumps := np.flatnonzero(sizes > 2 * SUSPECT * usual)).size:
        return np.zeros(values.size, bool)
    # The jumps cut the rows into stretches. A stretch at an end needs only its one jump.
    first, ways = np.append(0, jumps + 1), np.sign(steps[jumps])
    level, length = np.maximum.reduceat(values, first), np.diff(first, append=values.size)
    is_code: Mask = level == np.minimum.reduceat(values, first)
    is_code[1:-1] &= ways[1:] != ways[:-1]
    which = np.unique(level[is_code], return_inverse=True)[1]
    is_code[is_code] = np.bincount(which, length[is_code])[which] > 1
    is_code &= values.size - length[is_code].sum() >= LEAST_OTHERS
    return is_code.repeat(length)


def _spikes(steps: Floats, sizes: Floats) -> Mask:
    """Return the rows that the curve jumps to and back from, which a fit to log y would follow."""
    is_jump = sizes > 2 * SUSPECT * np.median(_sample(sizes))
    is_spike = np.zeros(sizes.size + 1, bool)
    (at,) = np.nonzero(is_jump[:-1] & is_jump[1:])
    before = sizes[at - 1] * (at > 0)
    after = sizes.take(at + 2, mode="clip") * (at + 2 < sizes.size)
    is_alone = np.minimum(sizes[at], sizes[at + 1]) > CLEAR_GAP * np.maximum(before, after)
    is_spike[at + 1] = is_alone & (np.sign(steps[at]) != np.sign(steps[at + 1]))
    is_spike &= is_spike.size - np.count_nonzero(is_spike) >= ENOUGH_ROWS - 1
    return is_spike


def _steep_ends(values: Floats, sizes: Floats) -> Mask:
    """Return the first and last row if either jumps, which an axis with a pole could follow."""
    is_steep, span = np.zeros(values.size, bool), np.ptp(values[1:-1])
    for end, inward in ((0, sizes[:3]), (-1, sizes[:-4:-1])):
        is_steep[end] = inward[0] > max(CLEAR_GAP * inward[1:].max(), span / 4)
    is_steep &= values.size >= ENOUGH_ROWS
    return is_steep


def _sample(values: Floats) -> Floats:
    """Return at most 1,000 evenly spread values, which is enough for a quantile."""
    return values[:: values.size // 1000 + 1]
