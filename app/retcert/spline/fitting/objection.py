"""A reason not to learn from a batch, and the test of misfit that several reasons share."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.decision import Reason, Remedy

ROWS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Objection:
    """The `finding` gives the figures behind the `reason`, and `rows` those to blame, as sent."""

    reason: Reason
    finding: str
    remedies: tuple[Remedy, ...]
    rows: Indices | None = None


def misfits(squares: Floats) -> Mask:
    """Return which of these squared misses, in units of their variance, noise cannot explain.

    A run of k neighbours fails if its root mean square is above 2 + 8 / k^0.75: that is 10 for one
    row, 3.4 for ten, and never less than 2, since repeated runs of an instrument differ a little.
    """
    squares, failing = np.minimum(squares, 1e6), np.zeros(squares.size, bool)
    for length in {*(4**k for k in range(6) if 4**k < squares.size), max(squares.size, 1)}:
        means = uniform_filter1d(squares, length, mode="constant")
        failing |= maximum_filter1d(means > (2 + 8 / length**0.75) ** 2, length)
    return failing & (squares > 4)


def listed(rows: Indices) -> str:
    shown = ", ".join(map(str, rows[:ROWS_SHOWN]))
    more = f" and {rows.size - ROWS_SHOWN} more" if rows.size > ROWS_SHOWN else ""
    return f"Counting from 0, {'rows' if rows.size > 1 else 'row'} {shown}{more}"
