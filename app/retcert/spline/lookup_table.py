"""Makes the lookup table with the fewest points that keeps a stated error.

The search proposes points and rounds them to the dtype. Only `table_error`, on those very numbers,
decides whether they are served.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.spline.fitting.chord_splitting import (
    bounded_chords,
    require_bounded,
    split_chords,
)
from retcert.spline.fitting.fewest_lines import fewest_lines
from retcert.spline.proof.chords import Chords, Curve
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.table_error import (
    LINE_ERROR,
    Dtype,
    Enclosure,
    polyline,
    representable,
    table_error,
)

MOST_ADDED = 2**19
"""How many points may be added to the corners. This bounds the time and the memory."""
SAG_SHARES = (1 / 128, 1 / 16)
"""The share of the error that the chords may take; the second serves a very long table."""
RESERVES = (2.0**-10, 2.0**-8, 2.0**-6, 2.0**-4, 2.0**-2, 1 / 2, 7 / 8)
"""The shares of the room that are held back, in turn, for roundings that depend on the points."""


@dataclass(frozen=True, eq=False)
class LookupTable:
    """Straight lines through `x` and `y`, held beyond their ends, which are numbers of `dtype`.

    They are within `bound` of the curve at every x of `interval`. With `inverse`, `x` has values
    of the curve, and the lines are within `bound` of every solution in `interval`.
    """

    x: Floats
    y: Floats
    bound: float
    interval: Interval
    inverse: bool
    dtype: Dtype


def make_table(
    curve: Curve,
    interval: Interval,
    max_error: float,
    *,
    inverse: bool = False,
    dtype: Dtype = "float64",
) -> LookupTable:
    """Return the table of `interval`, or refuse an error that cannot be reached or proved."""
    curve.grid.require_interval(interval, "interval")
    if not inverse:
        interval = _widened_to_dtype(interval, curve.grid, dtype)
    _require_two_numbers(interval, "x", "float64")
    chords = _close_chords(bounded_chords(curve, interval), max_error, inverse, dtype)
    function, inputs = Enclosure.of(chords), chords.y if inverse else chords.x
    ends = _require_two_numbers((inputs.min(), inputs.max()), "y" if inverse else "x", dtype)
    if inverse:
        function = function.inverted()
    x, low, high = _cropped(function, *ends)

    size = np.maximum(-low, high)
    rounding = _rounding(size, dtype)
    # An error far beyond the values themselves would only drown them.
    room = min(max_error, 4 * size.max() + 1024 * rounding.max()) - (high - low) / 2 - rounding
    if room.min() <= 0:
        worst = room.argmin()
        raise _too_wide(max_error, x[worst], (low[worst], high[worst]), inverse, dtype)
    middle, least = low / 2 + high / 2, np.inf
    for reserve in RESERVES:
        reach = (1 - reserve) * room
        points = _rounded(*fewest_lines(x, middle - reach, middle + reach), dtype)
        bound = table_error(function, *points, dtype)
        if bound <= max_error:
            return LookupTable(*points, bound, interval, inverse, dtype)
        least = min(least, bound)
    raise _unreachable(
        max_error, f"more: once rounded to {dtype}, the best table found errs by {least:.3g}"
    )


def _close_chords(chords: Chords, max_error: float, inverse: bool, dtype: Dtype) -> Chords:
    """Return chords that use up little of the error. Plain obstacles are reported first."""
    _require_in_range(chords, dtype)
    outputs = chords.x if inverse else chords.y
    floor = _rounding(np.abs(outputs), dtype) + (0.0 if inverse else chords.rounding)
    if max_error <= floor.max():
        where = f"at x = {chords.x[floor.argmax()]:.9g}"
        raise _unreachable(
            max_error, f"more than the {floor.max():.3g} that {dtype} can lose {where}"
        )
    if inverse:
        _require_one_way(chords, max_error)
    for share in SAG_SHARES:
        allowed = partial(_allowed_sag, share * max_error, inverse)
        if close := split_chords(chords, allowed, MOST_ADDED):
            _require_in_range(close, dtype)
            return close
    raise _unreachable(
        max_error, f"more, or a shorter interval: a proof would need over {MOST_ADDED:,} points"
    )


def _allowed_sag(error: float, inverse: bool, chords: Chords) -> Floats | float:
    """Return the sag that costs `error`. In x that is the sag over the slope, or the length."""
    if not inverse:
        return error
    length = np.diff(chords.x)
    return np.where(length > error, error * (np.abs(np.diff(chords.y)) / length), np.inf)


def _rounding(size: Floats, dtype: Dtype) -> Floats:
    """Estimate the cost of rounding a value, of one interpolation, and of the proof's own two."""
    limits = np.finfo(dtype)
    return (1.01 * float(limits.eps) + 2 * LINE_ERROR) * size + 8 * float(limits.tiny)


def _widened_to_dtype(interval: Interval, grid: Grid, dtype: Dtype) -> Interval:
    """Move each end out to a number of the dtype, if the domain has one."""
    a, b = -_at_least(-interval[0], dtype) + 0.0, _at_least(interval[1], dtype)
    return a if a >= grid.lo else interval[0], b if b <= grid.hi else interval[1]


def _at_least(value: float, dtype: Dtype) -> float:
    """Return the least number of the dtype, normal or 0, that is not below `value`."""
    nearest = float(representable(np.array(value), dtype))
    if nearest >= value:
        return nearest
    number = np.dtype(dtype).type
    with np.errstate(over="ignore"):
        following = float(np.nextafter(number(nearest), number(np.inf)))
    return following if nearest else float(np.finfo(dtype).tiny)


def _cropped(function: Enclosure, start: float, end: float) -> Enclosure:
    """Cut the enclosure at the table's ends. They are held, so they answer for what is beyond."""
    x = function.x
    ends = function.at(np.array([start, end]))
    before, inside, after = x <= start, (x > start) & (x < end), x >= end

    def wall(values: Floats, at_ends: Floats, outermost: np.ufunc) -> Floats:
        first = outermost.reduce(values[before], initial=at_ends[0])
        last = outermost.reduce(values[after], initial=at_ends[1])
        return np.concatenate([[first], values[inside], [last]])

    return Enclosure(
        np.concatenate([[start], x[inside], [end]]),
        wall(function.low, ends.low, np.minimum),
        wall(function.high, ends.high, np.maximum),
    )


def _rounded(x: Floats, y: Floats, dtype: Dtype) -> tuple[Floats, Floats]:
    """Round each vertex's x, slide the vertex there along the path, and round its y."""
    rounded = np.unique(representable(x, dtype))
    return rounded, representable(polyline(x, y, rounded), dtype)


def _require_two_numbers(span: Interval, name: str, dtype: Dtype) -> Interval:
    """Return the first and the last number of the dtype in `span`."""
    first, last = _at_least(span[0], dtype), -_at_least(-span[1], dtype) + 0.0
    if not first < last:
        raise InvalidInputError.at(
            "interval",
            f"found {name} from {span[0]} to {span[1]}, expected a range that holds at least two"
            f" numbers of {dtype}",
        )
    return first, last


def _require_in_range(chords: Chords, dtype: Dtype) -> None:
    require_bounded(chords)
    largest = np.abs([chords.x, chords.y, chords.radius]).max()
    if largest > (most := float(np.finfo(dtype).max) / 32):
        raise InvalidInputError.at(
            "dtype",
            f"found numbers as large as {largest:.3g}, expected at most {most:.3g}, so that"
            f" arithmetic in {dtype} cannot overflow",
        )


def _require_one_way(chords: Chords, max_error: float) -> None:
    """Refuse an inverse if the points at hand already show solutions that are too far apart."""
    y, first, last = Enclosure(chords.x, chords.y, chords.y).inverted()
    if (spread := last - first).max() > 2 * max_error:
        worst = spread.argmax()
        raise _too_wide(max_error, y[worst], (first[worst], last[worst]), True, "float64")


def _too_wide(
    max_error: float, x: float, outputs: Interval, inverse: bool, dtype: Dtype
) -> InvalidInputError:
    low, high = outputs
    least = (high - low) / 2 + float(_rounding(np.array(max(-low, high)), dtype))
    if inverse and high - low > least:
        return InvalidInputError.at(
            "interval",
            f"found the curve at y = {x:.9g}, as far as {dtype} can tell, both at x = {low:.9g} and"
            f" at x = {high:.9g}; expected an interval on which it only rises or only falls, or a"
            f" max_error above {least:.3g}",
        )
    return _unreachable(
        max_error, f"more than {least:.3g}, the least that is provable in {dtype} near {x:.9g}"
    )


def _unreachable(max_error: float, expected: str) -> InvalidInputError:
    return InvalidInputError.at("max_error", f"found {max_error}, expected {expected}")
