"""Finds the polyline with the fewest vertices that stays between two walls, in linear time.

The method is Imai and Iri's. Of all the lines that enter the corridor through a window, the
steepest and the shallowest are kept. When a wall cuts across both, the one that got furthest is the
next line of the path, and its last stretch from wall to wall is the next window.

A line can rest only on a vertex that juts into the corridor, so the others are merely looked at.
Where the walls bend alike, as around a smooth curve, that is one of each two.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from math import nextafter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.rounding import NEGLIGIBLE

Point: TypeAlias = tuple[float, float]


class Line(NamedTuple):
    x: float
    y: float
    slope: float

    def at(self, x: float) -> float:
        return self.y + (x - self.x) * self.slope


class _Wall:
    """One wall since the window, seen as a floor: the ceiling's y are negated.

    `hull` is the upper convex hull of the wall, and `edges` the falling slopes between its points.
    The steepest line rests on its first point, and passes under the other wall.
    """

    __slots__ = ("edges", "hull", "slope", "x", "y")

    def __init__(self, start: Point) -> None:
        self.hull = deque([start])
        self.edges: deque[float] = deque()
        self.x = self.y = self.slope = 0.0

    def pivot(self, x: float, y: float) -> None:
        """Make the line the steepest that passes through (x, y) and clears the wall."""
        hull, edges = self.hull, self.edges
        while True:
            self.x, self.y = x0, y0 = hull[0]
            self.slope = (y - y0) / (x - x0)
            if not edges or edges[0] < self.slope:
                return
            del hull[0], edges[0]

    def extend(self, x: float, y: float) -> None:
        hull, edges = self.hull, self.edges
        while True:
            x0, y0 = hull[-1]
            slope = (y - y0) / (x - x0)
            if not edges or edges[-1] > slope:
                break
            del hull[-1], edges[-1]
        hull.append((x, y))
        edges.append(slope)

    def rest(self, slope: float) -> float:
        """Drop the wall before the point that a line of this slope touches, and return that x."""
        hull, edges = self.hull, self.edges
        while edges and edges[0] >= slope:
            del hull[0], edges[0]
        return hull[0][0]


def fewest_lines(x: Floats, floor: Floats, ceiling: Floats) -> tuple[Floats, Floats]:
    """Return the vertices of the path from x[0] to x[-1]. The walls are straight between the x."""
    # Powers of two change no digit, and keep slopes from overflowing.
    x_unit, y_unit = (int(np.frexp(np.abs(v).max())[1]) for v in (x, [floor, ceiling]))
    x, floor, ceiling = np.ldexp(x, -x_unit), np.ldexp(floor, -y_unit), np.ldexp(ceiling, -y_unit)
    # Floats crowd around 0 so closely that they must count as one x, with the nearest walls.
    x, first = np.unique(np.where(np.abs(x) < NEGLIGIBLE, 0.0, x), return_index=True)
    lines, windows = _lines(
        x, np.maximum.reduceat(floor, first), np.minimum.reduceat(ceiling, first)
    )
    at, height, slope = np.fromiter(chain(*lines), float).reshape(-1, 3).T
    start, end = np.array(windows).T
    with np.errstate(all="ignore"):
        gap = height[1:] + (end[1:] - at[1:]) * slope[1:]
        gap -= height[:-1] + (end[1:] - at[:-1]) * slope[:-1]
        crossing = np.fmax(np.fmin(end[1:] - gap / np.diff(slope), end[1:]), start[1:])
    corners = np.append(x[0], np.append(crossing, x[-1]))
    earlier = np.append(0, np.arange(len(lines)))
    values = height[earlier] + (corners - at[earlier]) * slope[earlier]
    return np.ldexp(corners, x_unit), np.ldexp(values, y_unit)


def _lines(x: Floats, floor: Floats, ceiling: Floats) -> tuple[list[Line], list[Point]]:
    """Return each line of the path, and the range of x of the window that it enters through."""
    columns = x, floor, ceiling, _juts(x, floor), _juts(x, -ceiling)
    rows: Iterator[Any] = zip(*(column.data for column in columns), strict=True)
    before = x0, low, high, _, _ = next(rows)
    below, above = _Wall((x0, low)), _Wall((x0, -high))
    lines, windows, is_new = [], [(x0, x0)], True
    for row in rows:
        at, low, high, floor_juts, ceiling_juts = row
        steepest = below.y + (at - below.x) * below.slope
        shallowest = -(above.y + (at - above.x) * above.slope)
        if not is_new and (low > steepest or high < shallowest):
            if low > steepest:
                line = Line(below.x, below.y, below.slope)
                end = _leaving(line, before[0], before[1], at, low)
                below = _Wall((end, line.at(end)))
                start = above.rest(-line.slope)
            else:
                line = Line(above.x, -above.y, -above.slope)
                end = _leaving(line, before[0], before[2], at, high)
                above = _Wall((end, -line.at(end)))
                start = below.rest(line.slope)
            lines.append(line)
            windows.append((start, end))
            is_new = True
        if is_new or (ceiling_juts and high < steepest):
            below.pivot(at, high)
        if is_new or (floor_juts and low > shallowest):
            above.pivot(at, -low)
        if floor_juts:
            below.extend(at, low)
        if ceiling_juts:
            above.extend(at, -high)
        before, is_new = row, False
    middle = (floor + ceiling) / 2
    start = float(np.interp(windows[-1][0], x, middle))
    lines.append(_between(below, above, (middle[-1] - start) / (x[-1] - windows[-1][0])))
    return lines, windows


def _juts(x: Floats, floor: Floats) -> Mask:
    """Return which vertices of a floor a line could rest on: its ends, and where it bends down."""
    slopes = np.concatenate([[np.inf], np.diff(floor) / np.diff(x), [-np.inf]])
    return slopes[1:] <= slopes[:-1]


def _leaving(line: Line, x0: float, y0: float, x1: float, y1: float) -> float:
    """Return the x, short of x1, at which the line crosses a wall from (x0, y0) to (x1, y1)."""
    inside, outside = abs(line.at(x0) - y0), abs(line.at(x1) - y1)
    return min(x0 + (x1 - x0) * (inside / (inside + outside)), nextafter(x1, x0))


def _between(below: _Wall, above: _Wall, slope: float) -> Line:
    """Return the blend of the steepest and the shallowest line that is nearest to this slope."""
    steepest, shallowest = (
        Line(below.x, below.y, below.slope),
        Line(above.x, -above.y, -above.slope),
    )
    slope = min(max(slope, shallowest.slope), steepest.slope)
    spread = steepest.slope - shallowest.slope
    share = (slope - shallowest.slope) / spread if spread > 0 else 0.5
    x = max(below.x, above.x)
    return Line(x, share * steepest.at(x) + (1 - share) * shallowest.at(x), slope)
