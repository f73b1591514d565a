"""Curves to look up, and their values in many digits, by de Boor's algorithm and mpmath."""

from bisect import bisect_right
from itertools import pairwise

import mpmath
import numpy as np

from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.chords import Curve
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.formula_functions import FUNCTIONS
from retcert.spline.proof.uneven_grid import UnevenGrid

mp = mpmath.mp.clone()
mp.dps = 50

NAMES = {name: getattr(mp, name) for name in dir(mp) if not name.startswith("_")} | {
    "abs": abs,
    "cbrt": lambda u: mp.sign(u) * mp.cbrt(abs(u)),
    "log2": lambda u: mp.log(u, 2),
}
DOMAINS = [(0.0, 1.0), (-1.475, 2.3), (1.8e9, 1.8e9 + 9e5), (-3e-20, 1e-20)]
FORMULAS = [
    *(f"{name}({1.875 if name == 'acosh' else 0.875} - 0.75 * x**2)" for name in FUNCTIONS),
    *("abs(x**2 - 0.3125)", "cbrt(x - 0.5)", "sqrt(1 - x**2)", "asin(2 * x - 1)", "(x - 1)**3"),
    *("exp(x) * x**2", "x**3 / (2 - x**2)", "x**1.5", "(x**2 + 1)**exp(x)", "-2**x + +x * sqrt(4)"),
]
"""Every function and operator on [0, 1], with corners and vertical tangents."""
SHORT = (0.8, 0.8001)


def drawn(function, lo, hi, cells=64, carrier=None):
    """Return a spline that is close to `function`."""
    grid = EvenGrid(lo, hi, cells)
    return Curve(grid, function(grid.centres), carrier)


def carried(carrier, lo, hi):
    return drawn(np.zeros_like, lo, hi, 8, carrier)


def random_curve(rng, rising=False):
    """Return a curve of any grid, carrier, offset and scale; if `rising`, perhaps mirrored."""
    lo, hi = DOMAINS[rng.integers(len(DOMAINS))]
    cells = int(rng.integers(1, 9))
    grid = EvenGrid(lo, hi, cells)
    if rng.random() < 0.5:
        inner = np.sort(lo + (hi - lo) * rng.random(cells) ** 3)
        outer = (hi - lo) * np.arange(4)
        grid = UnevenGrid(((lo, hi),), np.concatenate([lo - outer[::-1], inner, hi + outer]))
    scale = float(rng.choice([-1, 1]) * 10.0 ** rng.integers(-6, 7))

    def values(count):
        return scale * (rng.random(count).cumsum() if rising else rng.normal(size=count))

    place = f"((x - {lo!r}) / {hi - lo!r})"
    carrier = [
        None,
        Table(np.linspace(lo, hi, 6), values(6)),
        Polynomial(np.abs(values(6)) * [1, 1, 0, 1, 0, 1] * np.sign(scale) / hi ** np.arange(6)),
        Formula(f"{scale!r} * (exp({place}) + sqrt({place} + 0.125) + sin(4 * {place}) / 4)"),
    ][rng.integers(4)]
    return Curve(grid, values(grid.size) + scale * rng.choice([0, 100]), carrier)


def exact(curve, x):
    return _spline(curve, mp.mpf(x)) + _carrier(curve.carrier, mp.mpf(x))


def exact_line(xs, ys, x):
    """Return the value of a table, which is held beyond its ends."""
    x = min(max(mp.mpf(x), mp.mpf(xs[0])), mp.mpf(xs[-1]))
    k = min(bisect_right(xs, x), len(xs) - 1)
    x0, x1, y0, y1 = map(mp.mpf, (xs[k - 1], xs[k], ys[k - 1], ys[k]))
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def exact_sag(curve, a, b):
    return abs(exact(curve, (mp.mpf(a) + b) / 2) - (exact(curve, a) + exact(curve, b)) / 2)


def exact_error(curve, table, places):
    """Return the table's largest error at these x of the curve."""
    pairs = ((x, exact(curve, x)) for x in places)
    pairs = (pair[::-1] for pair in pairs) if table.inverse else pairs
    return max(abs(exact_line(table.x, table.y, given) - wanted) for given, wanted in pairs)


def _spline(curve, x):
    grid = curve.grid
    cell = min(bisect_right(grid.edges, x), grid.cells) - 1
    if grid.refining:
        knots = [mp.mpf(knot) for knot in grid.knots[cell + 1 : cell + 7]]
    else:
        left, right = map(mp.mpf, grid.edges[cell : cell + 2])
        knots = [left + (right - left) * k for k in range(-2, 4)]
    values = [mp.mpf(value) for value in curve.coefficients[cell : cell + 4]]
    for level in range(3):
        values = [
            a + (b - a) * (x - knots[level + k]) / (knots[k + 3] - knots[level + k])
            for k, (a, b) in enumerate(pairwise(values))
        ]
    return values[0]


def _carrier(carrier, x):
    match carrier:
        case Table():
            return exact_line(carrier.x, carrier.y, x)
        case Polynomial():
            return sum(mp.mpf(term) * x**k for k, term in enumerate(carrier.coefficients))
        case Formula():
            return eval(carrier.text, NAMES, {"x": x})
    return 0
