"""Confirms in exact arithmetic that a curve, carrier included, never goes against its direction."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, zip_longest
from math import comb
from typing import Any, TypeAlias

from retcert.verify.refutation import RefutedError, require
from retcert.verify.spline.carrier import table_points
from retcert.verify.spline.cells import Cells

Polynomial: TypeAlias = list[Fraction]
"""The coefficients of 1, u, u^2 and so on."""

MOST_TERMS = 24
MOST_HALVINGS = 80
"""Twice as many as the service tries, so whatever it has proved is confirmed."""


class Monotone:
    """That the spline plus a `carrier`, in its JSON form, is increasing or decreasing."""

    def __init__(
        self, direction: str, carrier: Mapping[str, Any] | None, domain: Sequence[float]
    ) -> None:
        self._direction, self._sign = direction, 1 if direction == "increasing" else -1
        carrier = carrier or {}
        require("formula" not in carrier, "A formula cannot be proved monotone.")
        terms = [Fraction(float(term)) for term in carrier.get("polynomial", ())]
        require(len(terms) <= MOST_TERMS, "The polynomial is too long to be proved monotone.")
        self._slope = [self._sign * k * term for k, term in enumerate(terms)][1:]
        self._x: list[float] = []
        if (table := carrier.get("table")) is not None:
            self._x, self._y = table_points(table, domain)
        self._least_slope = lru_cache(2**14)(self._find_least_slope)

    def confirm(self, cells: Cells, coefficients: Sequence[float], chosen: Iterable[int]) -> None:
        """Refute the curve unless it keeps its direction on the `chosen` cells."""
        for cell in chosen:
            left, right = max(cells.edge(cell), cells.lo), min(cells.edge(cell + 1), cells.hi)
            local = [self._sign * value for value in coefficients[cell : cell + 4]]
            if left < right and not self._rises(cells, cell, local, left, right):
                raise RefutedError(f"The curve is not {self._direction} on [{left}, {right}].")

    def _rises(self, cells: Cells, cell: int, local: list[float], a: float, b: float) -> bool:
        floor = self._least_slope(a, b) if self._slope or self._x else 0
        if floor >= 0 and local == sorted(local):
            return True
        # The spline's slope is a convex combination of these quotients.
        exact = [Fraction(value) for value in local]
        pairs = zip(pairwise(exact), cells.runs(cell), strict=True)
        if all(after - before + floor * run >= 0 for (before, after), run in pairs):
            return True
        cubic, width = cells.cubic(cell, exact), cells.width(cell)
        spline = [k * p / (cubic.denominator * width) for k, p in enumerate(cubic.powers)][1:]
        for start, end, known in self._carrier_pieces(a, b):
            place = (start - Fraction(cells.edge(cell))) / width
            own = _substitute(spline, place, (end - start) / width)
            slope = [p + q for p, q in zip_longest(own, known, fillvalue=Fraction(0))]
            if not _is_never_negative(_bernstein(slope), MOST_HALVINGS):
                return False
        return True

    def _find_least_slope(self, a: float, b: float) -> Fraction:
        return min(min(_bernstein(slope)) for _, _, slope in self._carrier_pieces(a, b))

    def _carrier_pieces(
        self, a: float, b: float
    ) -> Iterator[tuple[Fraction, Fraction, Polynomial]]:
        """Yield parts of [a, b], each with the carrier's slope as the place goes from 0 to 1."""
        if self._x:
            for line in range(bisect_right(self._x, a) - 1, bisect_left(self._x, b)):
                x0, x1, y0, y1 = map(Fraction, self._x[line : line + 2] + self._y[line : line + 2])
                slope = self._sign * (y1 - y0) / (x1 - x0)
                yield max(x0, Fraction(a)), min(x1, Fraction(b)), [slope]
            return
        for start, end in pairwise(map(Fraction, [a, 0.0, b] if a < 0 < b else [a, b])):
            yield start, end, _substitute(self._slope, start, end - start)


def _substitute(polynomial: Polynomial, start: Fraction, length: Fraction) -> Polynomial:
    """Return p(start + length u), by Horner's rule."""
    result: Polynomial = []
    for term in reversed(polynomial):
        pairs = zip([*result, Fraction(0)], [Fraction(0), *result], strict=True)
        result = [start * own + length * lower for own, lower in pairs]
        result[0] += term
    return result


def _bernstein(polynomial: Polynomial) -> list[Fraction]:
    """Return the coefficients in the Bernstein basis of the least degree, on [0, 1]."""
    degree = max((k for k, term in enumerate(polynomial) if term), default=0)
    row = [term / comb(degree, k) for k, term in enumerate(polynomial[: degree + 1])]
    points = []
    while row:
        points.append(row[0])
        row = [a + b for a, b in pairwise(row)]
    return points or [Fraction(0)]


def _is_never_negative(points: list[Fraction], halvings: int) -> bool:
    """Decide a quadratic outright, and halve a higher degree by de Casteljau's algorithm."""
    if min(points) >= 0:
        return True
    if points[0] < 0 or points[-1] < 0 or not halvings:
        return False
    if len(points) == 3:
        return points[1] ** 2 <= points[0] * points[2]
    left, right, row = [], [], points
    while row:
        left.append(row[0])
        right.append(row[-1])
        row = [(a + b) / 2 for a, b in pairwise(row)]
    return _is_never_negative(left, halvings - 1) and _is_never_negative(right, halvings - 1)
