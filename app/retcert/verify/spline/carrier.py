"""A carrier as straight lines: on any short range, its chord and how far it may be from that."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from retcert.verify.refutation import require


class Chord(NamedTuple):
    """The carrier is within `doubt` of the straight line from `first` to `last`."""

    first: Fraction
    last: Fraction
    doubt: Fraction


class Carrier(Protocol):
    corners: Sequence[float]

    def chord(self, left: Fraction, right: Fraction) -> Chord | None:
        """Return the chord on a range that holds no corner, or None if no bound is found."""


def table_points(
    table: Mapping[str, Any], domain: Sequence[float]
) -> tuple[list[float], list[float]]:
    """Return a table carrier's x and y, in the order of x."""
    require(len(table["x"]) == len(table["y"]) > 1, "The table is not a list of points.")
    points = sorted(zip(map(float, table["x"]), map(float, table["y"]), strict=True))
    x, y = [x for x, _ in points], [y for _, y in points]
    require(
        len(set(x)) == len(x) and x[0] <= domain[0] <= domain[1] <= x[-1],
        "The table does not have distinct x that cover the domain.",
    )
    return x, y


class Lines:
    """Straight lines through points, which are their own chords."""

    def __init__(self, x: Sequence[float], y: Sequence[float]) -> None:
        self.corners, self._y = x, y

    def chord(self, left: Fraction, right: Fraction) -> Chord:
        k = bisect_right(self.corners, left) - 1
        x0, x1, y0, y1 = map(Fraction, [*self.corners[k : k + 2], *self._y[k : k + 2]])
        slope = (y1 - y0) / (x1 - x0)
        return Chord(y0 + slope * (left - x0), y0 + slope * (right - x0), Fraction(0))
