"""Finds the ranges of x that rows cover: the holes between them, and how far past their ends."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from retcert.arrays import Floats, Mask

BEYOND_NEIGHBOURS, BEYOND_USUAL = 7.0, 4.0
"""A gap may be a hole if it is so many times the two on either side, and the usual one."""
LESS_CERTAIN = 3.0
"""An uncertainty this many times that between ordinary neighbours is materially larger."""
IMMATERIAL = 1e-4
"""Of the curve's range: an uncertainty that is not material, however exact the rows."""
SPACINGS = 2.1
"""How many ordinary gaps beyond the last row count as nearby."""


def holes(x: Floats) -> Mask:
    """Return which gaps between these distinct ascending x are far wider than ordinary."""
    gaps = np.diff(x) if (ratios := _log_gaps(x)) is None else ratios
    if gaps.size < 2:
        return np.zeros(gaps.size, bool)
    beside = np.pad(gaps, 2)
    neighbours = np.max([beside[k : k + gaps.size] for k in (0, 1, 3, 4)], axis=0)
    usual = max(gaps.mean(), _least_gap(gaps))
    is_hole: Mask = gaps > np.maximum(BEYOND_NEIGHBOURS * neighbours, BEYOND_USUAL * usual)
    return is_hole


def overhangs(x: Floats) -> Floats:
    """Return how far below and above these distinct ascending x is still nearby."""
    is_ordinary = ~holes(x)

    def reach(gaps: Floats) -> Floats:
        gaps = gaps[is_ordinary]
        ends: Floats = np.array([gaps[:8].max(initial=0), gaps[-8:].max(initial=0)])
        is_clustered = gaps.size and _least_gap(gaps) > gaps.mean()
        return ends.clip(min=_least_gap(gaps) if is_clustered else 0)

    plain = SPACINGS * reach(np.diff(x))
    if (ratios := _log_gaps(x)) is None:
        return plain
    growth = np.expm1(np.minimum(SPACINGS * reach(ratios) * [-1, 1] * np.sign(x[0]), 10))
    return plain.clip(max=np.abs(x[[0, -1]] * growth))


def certainty_bar(deviation: Floats, is_ordinary: Mask, noise: Floats, size: float) -> Floats:
    """Return the deviation that is not materially above the noise, nor that at ordinary places.

    All are given along ascending x. `size` is the range of the curve.
    """
    places = np.flatnonzero(is_ordinary)
    usual = np.interp(np.arange(deviation.size), places, maximum_filter1d(deviation[places], 17))
    return np.maximum(np.maximum(LESS_CERTAIN * usual, noise), IMMATERIAL * size)


def _log_gaps(x: Floats) -> Floats | None:
    """Return the gaps in log x, if that spaces the rows more evenly than x does."""
    if x.size < 3 or x[0] < 0 < x[-1]:
        return None
    logs = np.log(np.abs(x), out=np.zeros(x.size), where=x != 0)
    for end, inward in ((0, 1), (-1, -1)):
        if x[end] == 0:
            # A blank counts as one more step in a series of standards.
            logs[end] = 2 * logs[end + inward] - logs[end + 2 * inward]
    both = np.diff(x), np.maximum(np.abs(np.diff(logs)), np.finfo(float).tiny)
    plain, logarithmic = (np.log(gaps.mean()) - np.log(gaps).mean() for gaps in both)
    return both[1] if logarithmic < plain else None


def _least_gap(gaps: Floats) -> float:
    """Return the least gap but for those within tight clusters, which add up to next to nothing."""
    ordered = np.sort(gaps)
    return float(ordered[np.searchsorted(np.cumsum(ordered), gaps.sum() / 50)])
