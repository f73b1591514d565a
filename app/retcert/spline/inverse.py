"""Finds the one x at which a curve takes each given value, and refuses none or several.

Chords are split until the curve is plainly monotone along each, or turns within rounding. The
curve then meets a value where, and as often as, the chords do.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.rounding import EPSILON
from retcert.spline.fitting.chord_splitting import bounded_chords, split_chords
from retcert.spline.proof.chords import Chords, Curve
from retcert.spline.proof.grid import Interval
from retcert.spline.proof.uneven_grid import interpolate

RESOLUTION = 2.0**-30
"""Solutions closer together than this share of the searched span are one, parted by rounding."""
MOST_ADDED = 2**16
"""How many points may be added to the corners, which is enough for about 800 turns."""
MOST_STEPS = 100
NAMED = 4
"""How many solutions or ranges a refusal names."""


class _Stretch(NamedTuple):
    """Points of the curve on one range, and the values that it takes there, up to rounding."""

    x: Floats
    y: Floats
    least: float
    greatest: float

    @classmethod
    def of(cls, chords: Chords, interval: Interval) -> Self:
        start, stop = np.searchsorted(chords.x, interval)
        x, y, rounding = (v[start : stop + 1] for v in (chords.x, chords.y, chords.rounding))
        return cls(x, y, (y - rounding).min(), (y + rounding).max())

    def brackets(self, level: Floats) -> tuple[Floats, Indices, Indices]:
        """Return each level held to the values taken, and its first and its last chord."""
        level = level.clip(self.y.min(), self.y.max())
        last = max(self.x.size - 2, 0) - _first_chord(self.y[::-1], level)
        return level, _first_chord(self.y, level), last

    def ends(self, chord: Indices) -> tuple[Floats, Floats, Floats, Floats]:
        after = np.minimum(chord + 1, self.x.size - 1)
        return self.x[chord], self.x[after], self.y[chord], self.y[after]

    def solutions(self, curve: Curve, level: float) -> Floats:
        if not self.least <= level <= self.greatest:
            return np.empty(0)
        level = min(max(level, self.y.min()), self.y.max())
        side = np.sign(self.y - level)
        chord = np.flatnonzero(side[:-1] * side[1:] < 0)
        crossings = _polish(curve, np.full(chord.size, level), *self.ends(chord))
        return np.append(crossings, self.x[side == 0])


def solve(curve: Curve, y: Floats, ranges: Sequence[Interval]) -> Floats:
    """Return for each y the x in `ranges`, which are disjoint and in order, at which f(x) = y."""
    chords = _monotone_chords(curve, ranges)
    stretches = [_Stretch.of(chords, interval) for interval in ranges]
    resolution = RESOLUTION * (ranges[-1][1] - ranges[0][0])
    # In order, the values of one stretch are a slice, and the searches stay in the cache.
    order = np.argsort(y)
    levels, x = y[order], np.empty(y.size)
    spans = np.array([(s.least, s.greatest) for s in stretches]).T
    starts, stops = np.searchsorted(levels, spans[0]), np.searchsorted(levels, spans[1], "right")
    opened, closed = (np.bincount(ends, minlength=y.size + 1)[:-1] for ends in (starts, stops))
    unique = np.empty(y.size, np.bool_)
    unique[order] = np.cumsum(opened - closed) == 1
    if unique.all():
        for stretch, start, stop in zip(stretches, starts, stops, strict=True):
            rows = order[start:stop]
            x[rows], unique[rows] = _solve_on(curve, stretch, levels[start:stop], resolution)
    found = partial(_describe, curve, stretches, resolution)
    require_all(unique, y, "y", "a value that the curve takes just once", found)
    return x


def _monotone_chords(curve: Curve, ranges: Sequence[Interval]) -> Chords:
    """The slope differs from a chord's by at most 8 sag / length, so that much rise is enough."""
    chords = bounded_chords(curve, (ranges[0][0], ranges[-1][1])).split_at(np.ravel(ranges))
    if split := split_chords(chords, lambda found: np.abs(np.diff(found.y)) / 16, MOST_ADDED):
        return split
    raise InvalidInputError.at(
        "interval",
        "found a curve that turns too often for its solutions to be told apart, expected an"
        " interval on which it is simpler",
    )


def _first_chord(y: Floats, level: Floats) -> Indices:
    """Return the first chord of the points `y` that reaches each level."""
    reached: Indices = np.where(
        level >= y[0],
        np.searchsorted(np.maximum.accumulate(y), level),
        np.searchsorted(-np.minimum.accumulate(y), -level),
    )
    return np.maximum(reached - 1, 0)


def _solve_on(curve: Curve, stretch: _Stretch, y: Floats, resolution: float) -> tuple[Floats, Mask]:
    """Return the first solution for each y, and whether it is also the last."""
    level, first, last = stretch.brackets(y)
    x = _polish(curve, level, *stretch.ends(first))
    left, right, y_left, y_right = stretch.ends(last)
    other = (first != last) | (y_left == y_right)
    unique = ~other
    if other.any():
        final = _polish(curve, *(v[other] for v in (level, right, left, y_right, y_left)))
        unique[other] = np.abs(final - x[other]) <= resolution
    return x, unique


def _polish(
    curve: Curve, level: Floats, near: Floats, far: Floats, y_near: Floats, y_far: Floats
) -> Floats:
    """Return where the curve meets each level between `near` and `far`; `near`, if it does there.

    This is the secant method, which bisects whenever it would leave its bracket.
    """
    rises = y_far > y_near
    under, over = np.where(rises, near, far), np.where(rises, far, near)
    with np.errstate(all="ignore"):
        x = interpolate(under, over, np.minimum(y_near, y_far), np.maximum(y_near, y_far), level)
        result = np.where(y_near == level, near, x)
        rows = np.flatnonzero((y_near != level) & (y_far != level))
        x, under, over, level = x[rows], under[rows], over[rows], level[rows]
        before, miss_before = near[rows], y_near[rows] - level
        for _ in range(MOST_STEPS):
            result[rows], miss = x, curve.at(x) - level
            under, over = np.where(miss < 0, x, under), np.where(miss > 0, x, over)
            guess = x - (x - before) * (miss / (miss - miss_before))
            done = (np.abs(miss) <= EPSILON * np.abs(level)) | (guess == x)
            inside = (guess > np.minimum(under, over)) & (guess < np.maximum(under, over))
            guess = np.where(inside, guess, under / 2 + over / 2)
            going = np.flatnonzero(~done & (guess != under) & (guess != over))
            if not going.size:
                break
            rows, level, under, over = rows[going], level[going], under[going], over[going]
            before, miss_before, x = x[going], miss[going], guess[going]
    return result


def _describe(curve: Curve, stretches: list[_Stretch], resolution: float, level: float) -> str:
    x = np.sort(np.concatenate([stretch.solutions(curve, level) for stretch in stretches]))
    if not x.size:
        taken = [
            f"{s.y.min():.9g} to {s.y.max():.9g} on [{s.x[0]:.9g}, {s.x[-1]:.9g}]"
            for s in stretches
        ]
        return f"no solution for {level} (the curve takes {_listed(taken)})"
    distinct = x[np.append(True, np.diff(x) > resolution)]
    return f"several solutions for {level} (x = {_listed([f'{v:.9g}' for v in distinct])})"


def _listed(texts: list[str]) -> str:
    shown = texts if len(texts) <= NAMED else [*texts[: NAMED - 1], "...", texts[-1]]
    return ", ".join(shown)
