"""Proves that the whole curve, carrier included, never goes against its direction.

Floats settle a cell whose slope is plainly of the right sign. Any other is decided in rational
arithmetic. docs/spline-certificates.md has the argument.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import comb
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError
from retcert.rounding import SMALLEST_NORMAL, UNIT, require_standard_thread
from retcert.spline.proof.carrier import Carrier, Formula, Polynomial, Table
from retcert.spline.proof.grid import ORDER, Grid

Direction: TypeAlias = Literal["increasing", "decreasing"]
SIGNS: dict[Direction, int] = {"increasing": 1, "decreasing": -1}

MOST_TERMS = 24
"""The most terms of a polynomial carrier: exact arithmetic grows with the degree cubed."""
MOST_HALVINGS = 40
"""A slope of degree 3 or more that is still in doubt on 2^-40 of a cell is not proved."""
HALVINGS_A_CELL, SPARE_HALVINGS = 4, 256
"""Nor is one that needs more halvings than these allow in all, which bounds the work."""


def require_provable(carrier: Carrier | None) -> Polynomial | Table | None:
    """Return the carrier, or refuse one whose slope cannot be bounded exactly."""
    if isinstance(carrier, Formula):
        found = "a formula"
    elif isinstance(carrier, Polynomial) and carrier.coefficients.size > MOST_TERMS:
        found = f"{carrier.coefficients.size} coefficients"
    else:
        return carrier
    raise InvalidInputError.at(
        "carrier",
        f"found {found}, expected a table or a polynomial of at most {MOST_TERMS} coefficients:"
        " only those can be proved monotone",
    )


def find_reversal(
    grid: Grid, coefficients: Floats, carrier: Carrier | None, direction: Direction, cells: Indices
) -> float | None:
    """Return an x in one of `cells` where the curve is not proved monotone, or None if it is."""
    require_standard_thread()
    carrier, sign = require_provable(carrier), SIGNS[direction]
    cells = cells[(grid.edges[cells] < grid.hi) & (grid.edges[cells + 1] > grid.lo)]
    left, right = np.clip([grid.edges[cells], grid.edges[cells + 1]], grid.lo, grid.hi)
    local = coefficients[cells + np.arange(ORDER)[:, None]]
    floor = np.zeros(cells.size) if carrier is None else carrier.least_slope(left, right, sign)
    proved, least = _prove_in_floats(sign * local, grid.slope_runs(cells), floor)
    doubtful = np.flatnonzero(~proved)
    allowance = iter(range(HALVINGS_A_CELL * cells.size + SPARE_HALVINGS))
    for n in doubtful[np.argsort(least[doubtful])].tolist():
        knots = grid.exact_knots(int(cells[n]))
        spline = _exact_slope(local[:, n].tolist(), knots)
        for a, b, known in _carrier_slopes(carrier, left[n], right[n]):
            slope = _add(_on_range(spline, a - knots[2], b - a), _on_range(known, a, b - a))
            place = _find_negative([sign * power for power in slope], allowance)
            if place is not None:
                return float(a + place * (b - a))
    return None


def _prove_in_floats(coefficients: Floats, runs: Floats, floor: Floats) -> tuple[Mask, Floats]:
    """Return which cells surely rise, and an estimate from below of the slope on each."""
    with np.errstate(over="ignore", invalid="ignore"):
        rises = np.diff(coefficients, axis=0)
        slopes = rises / runs
        spline = slopes.min(axis=0)
        doubt = 8 * UNIT * (np.abs(spline) + np.abs(floor)) + SMALLEST_NORMAL
        outweighs = np.isfinite(slopes).all(axis=0) & (spline + floor > doubt)
        return outweighs | ((rises >= 0).all(axis=0) & (floor >= 0)), spline + floor


def _exact_slope(coefficients: list[float], knots: list[Fraction]) -> list[Fraction]:
    """Return the spline's slope on a cell, in powers of the distance from its left edge."""
    _, t2, t3, t4, t5, _ = knots
    first, middle, last = (
        3 * (Fraction(after) - Fraction(before)) / (knots[k + 3] - knots[k])
        for k, (before, after) in enumerate(pairwise(coefficients))
    )
    width = t4 - t3
    start = middle + (first - middle) * width / (t4 - t2)
    end = middle + (last - middle) * width / (t5 - t3)
    return [start, 2 * (middle - start) / width, (start - 2 * middle + end) / width**2]


def _carrier_slopes(
    carrier: Polynomial | Table | None, left: float, right: float
) -> list[tuple[Fraction, Fraction, list[Fraction]]]:
    """Cut [left, right] into ranges, and return each with the carrier's slope in powers of x."""
    a, b = Fraction(left), Fraction(right)
    if isinstance(carrier, Table):
        lines = slice(
            np.searchsorted(carrier.x, left, "right") - 1, np.searchsorted(carrier.x, right) + 1
        )
        x, y = (map(Fraction, column[lines].tolist()) for column in (carrier.x, carrier.y))
        return [
            (max(x0, a), min(x1, b), [(y1 - y0) / (x1 - x0)])
            for (x0, y0), (x1, y1) in pairwise(zip(x, y, strict=True))
        ]
    terms = [] if carrier is None else carrier.coefficients.tolist()
    slope = [k * Fraction(term) for k, term in enumerate(terms)][1:]
    # Halving never lands on 0, where the slope of an odd power vanishes.
    cuts = [a, Fraction(0), b] if a < 0 < b else [a, b]
    return [(start, end, slope) for start, end in pairwise(cuts)]


def _on_range(powers: list[Fraction], start: Fraction, length: Fraction) -> list[Fraction]:
    """Return p(start + length u) in powers of u."""
    shifted = list(powers)
    for done in range(len(shifted)):
        for k in range(len(shifted) - 2, done - 1, -1):
            shifted[k] += start * shifted[k + 1]
    return [power * length**k for k, power in enumerate(shifted)]


def _add(one: list[Fraction], other: list[Fraction]) -> list[Fraction]:
    short, long = sorted((one, other), key=len)
    return [power + (short[k] if k < len(short) else 0) for k, power in enumerate(long)]


def _find_negative(
    powers: list[Fraction], allowance: Iterator[int], halvings: int = MOST_HALVINGS
) -> Fraction | None:
    """Return a u in [0, 1] where a polynomial is negative or in doubt, or None if there is none."""
    if powers[0] < 0 or sum(powers) < 0:
        return Fraction(powers[0] >= 0)
    if not any(powers[3:]):
        p0, p1, p2 = powers[:3]
        return -p1 / (2 * p2) if 0 < -p1 < 2 * p2 and p1 * p1 > 4 * p0 * p2 else None
    # A polynomial is a convex combination of its Bernstein coefficients.
    degree = len(powers) - 1
    scaled = [power / comb(degree, k) for k, power in enumerate(powers)]
    if all(sum(comb(j, k) * scaled[k] for k in range(j + 1)) >= 0 for j in range(1, degree)):
        return None
    half = Fraction(1, 2)
    if not halvings or next(allowance, None) is None:
        return half
    for start in (Fraction(0), half):
        place = _find_negative(_on_range(powers, start, half), allowance, halvings - 1)
        if place is not None:
            return start + place * half
    return None
