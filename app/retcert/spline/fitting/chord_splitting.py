"""Splits a curve's chords until each is as close to the curve as its user needs."""

from collections.abc import Callable

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.spline.proof.chords import Chords, Curve
from retcert.spline.proof.grid import Interval

MOST_FOR_BOUNDS = 2**13
"""How many points may be spent on finding any bound at all, as beside a formula's pole."""
MOST_PARTS = 32
MOST_ROUNDS = 16
"""These take a chord down to 2^-80 of its cell, beside a vertical tangent or a corner."""


def bounded_chords(curve: Curve, interval: Interval) -> Chords:
    """Return the chords between corners, split only until the sag of each is finite."""
    chords = Chords.between_corners(curve, interval)
    chords = split_chords(chords, lambda _: np.inf, MOST_FOR_BOUNDS) or chords
    require_bounded(chords)
    return chords


def require_bounded(chords: Chords) -> None:
    if (unbounded := np.isinf(chords.radius)).any():
        raise InvalidInputError.at(
            "interval",
            f"found no bound on the curve near x = {chords.x[unbounded.argmax()]:.9g}, where it"
            " overflows or its formula may have a pole; expected an interval without that point",
        )


def split_chords(
    chords: Chords, allowed_sag: Callable[[Chords], Floats | float], most_added: int
) -> Chords | None:
    """Return chords whose sag is as allowed wherever rounding lets it be, or None if too many."""
    most = chords.x.size + most_added
    for _ in range(MOST_ROUNDS):
        x, rounding = chords.x, chords.rounding
        with np.errstate(all="ignore"):
            allowed = np.fmax(allowed_sag(chords), 4 * (rounding[:-1] + rounding[1:]))
            # The sag falls with the square of the length.
            parts = np.fmin(np.ceil(np.sqrt(chords.sag / allowed)), MOST_PARTS)
        added = np.maximum(parts - 1, 0).astype(np.intp)
        if x.size + added.sum() > most:
            return None
        chord = np.repeat(np.arange(added.size), added)
        number = np.arange(chord.size) - (np.cumsum(added) - added)[chord] + 1
        points = x[chord] + (x[chord + 1] - x[chord]) * (number / parts[chord])
        points = points[(points > x[chord]) & (points < x[chord + 1])]
        if not points.size:
            break
        chords = chords.split_at(points)
    return chords
