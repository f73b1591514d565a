"""Chooses the knots that a drawing needs: in cells that are too coarse, and close beside ends."""

from collections.abc import Sequence

import numpy as np
from numpy.polynomial.polynomial import polyval

from retcert.arrays import Floats, Indices, Mask
from retcert.rounding import SMALLEST_NORMAL
from retcert.spline.fitting.samples import PLACES, Sampler, Samples
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.protection import Protection
from retcert.spline.proof.refinement import may_insert

NARROWEST = 256
"""In ulps of x: a narrower cell is not halved."""
FOURTH_DIFFERENCE = np.array([1.0, -4.0, 6.0, -4.0, 1.0])
"""On `PLACES`, this is 2.8 times what a spline misses a smooth function by on such cells."""
TO_POWERS = np.linalg.inv(np.vander(PLACES, increasing=True))
GUARD_SHARE = 1 / 64
"""The spacing of the knots beside a protected end, as a share of the cells inside it."""
STEP_UP = 8
"""Cells outside an end may be this much wider than their ideal before knots are put into them."""


def pieces_of(edges: Floats, span: Interval) -> tuple[Floats, Floats]:
    """Return the left and the right ends of the parts into which `edges` cut `span`."""
    a, b = span
    cuts = np.concatenate([[a], edges[(edges > a) & (edges < b)], [b]])
    return cuts[:-1], cuts[1:]


def halve_until_cubic(
    sampler: Sampler, points: Floats, protection: Protection, most: int
) -> tuple[Floats, list[Samples]]:
    """Return up to `most` knots between which the change is nearly cubic, and the samples taken.

    Each piece is judged by itself, so one that is far too coarse misleads none of its neighbours.
    It must also predict the change at those of `points` that it holds.
    """
    left, right = pieces_of(protection.grid.edges, sampler.span)
    knots, taken = np.empty(0), [sampler.at(points)] if points.size else []
    while left.size:
        taken.append(sampler.on_pieces(left, right))
        change, tolerance = (column.reshape(-1, PLACES.size).T for column in taken[-1][1:])
        with np.errstate(all="ignore"):
            # Far from the origin, the places themselves are rounded.
            jitter = 16 * _ulp(left, right) / (right - left) * np.abs(change[-1] - change[0])
            miss = np.abs(FOURTH_DIFFERENCE @ change) / (tolerance.min(axis=0) + jitter)
            if points.size:
                np.maximum.at(miss, *_misses_at(taken[0], left, right, change, jitter))
        left, middle, right = halves(left, right, miss, protection, most - knots.size)
        knots = np.append(knots, middle)
        left, right = np.sort(np.append(left, middle)), np.sort(np.append(middle, right))
    return np.sort(knots), taken


def _misses_at(
    points: Samples, left: Floats, right: Floats, change: Floats, jitter: Floats
) -> tuple[Indices, Floats]:
    """Return the pieces that hold points, and by how much their samples mispredict each."""
    piece = np.searchsorted(left, points.x, "right") - 1
    is_held = (piece >= 0) & (points.x < right[piece])
    piece, (x, wanted, tolerance) = piece[is_held], (column[is_held] for column in points)
    place = (x - left[piece]) / (right - left)[piece]
    predicted = polyval(place, TO_POWERS @ (change - change[0])[:, piece], tensor=False)
    return piece, np.abs(predicted + change[0, piece] - wanted) / (tolerance + jitter[piece])


def halves(
    left: Floats, right: Floats, miss: Floats, protection: Protection, most: int
) -> tuple[Floats, Floats, Floats]:
    """Return the ends and the middles of the `most` pieces that `miss` worst and can be halved."""
    failing = np.flatnonzero(miss > 1)
    left, right, miss = left[failing], right[failing], miss[failing]
    middle = left / 2 + right / 2
    possible = np.flatnonzero(_is_wide(left, right) & may_insert(middle, protection))
    chosen = possible[np.argsort(-miss[possible], kind="stable")[: max(most, 0)]]
    return left[chosen], middle[chosen], right[chosen]


def close_knots(
    protection: Protection, inserted: Floats, span: Interval, guarded: Sequence[Interval]
) -> Floats:
    """Return knots at and just outside the ends of `span` and of the `guarded` intervals.

    The B-splines at an end reach three cells past it. If those are much wider than the cells
    inside, the curve swings far out on them, and protecting the end freezes a wide strip.
    """
    grid = protection.grid
    knots = np.sort(np.append(grid.knots, inserted))
    added = np.empty(0)
    for (a, b), is_guarded in [*((interval, True) for interval in guarded), (span, False)]:
        for end, side in ((a, -1), (b, 1)):
            share = GUARD_SHARE if is_guarded and grid.lo < end < grid.hi else 1.0
            outward = side * knots[::side]
            length = (b - a if is_guarded and b > a else np.inf) * GUARD_SHARE
            close = side * _knots_past(side * end, outward, share, length if share < 1 else np.inf)
            if not close.size:
                continue
            close = close[may_insert(close, protection) & _is_apart(close, knots)]
            knots, added = np.sort(np.append(knots, close)), np.append(added, close)
    return added


def _knots_past(end: float, knots: Floats, share: float, widest: float) -> Floats:
    """Return `end` and three knots above it, or none if `knots` are close enough already."""
    above = int(np.searchsorted(knots, end))
    inside = np.diff(knots[max(above - 3, 0) : above], append=end).max()
    spacing = max(min(share * inside, widest), NARROWEST * float(np.spacing(abs(end))))
    if knots[above + 3] - end <= 3 * STEP_UP * spacing:
        return np.empty(0)
    return end + spacing * np.arange(4.0)


def _is_apart(new: Floats, knots: Floats) -> Mask:
    above = np.searchsorted(knots, new).clip(1, knots.size - 1)
    gaps: Floats = np.minimum(knots[above] - new, new - knots[above - 1])
    is_apart: Mask = np.minimum(gaps, np.abs(np.diff(new, prepend=np.inf))) >= SMALLEST_NORMAL
    return is_apart


def _is_wide(left: Floats, right: Floats) -> Mask:
    least: Floats = NARROWEST * np.maximum(_ulp(left, right), SMALLEST_NORMAL)
    return right - left >= least


def _ulp(left: Floats, right: Floats) -> Floats:
    return np.spacing(np.maximum(np.abs(left), np.abs(right)))


def pieces_beside(grid: Grid, span: Interval, knots: Floats) -> tuple[Floats, Floats]:
    """Return the pieces of `span` that end at one of these `knots` of the grid."""
    left, right = pieces_of(grid.edges, span)
    beside = np.isin(left, knots) | np.isin(right, knots)
    return left[beside], right[beside]
