"""The largest size and the squared integral of cubic pieces, many at once.

A piece is four B-spline coefficients on even knots (a column of a [4, n] array) between two places
in their cell (a column of `span` [2, n]). `Grid.cubics` puts any cell into this form.
docs/spline-certificates.md has the error analysis.
"""

import numpy as np

from retcert.arrays import Floats, Indices

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


def value_weights(place: Floats) -> Floats:
    """Return the four uniform B-splines [4, n]. The last is exactly 0 at 0, and the first at 1."""
    u, v = place, 1 - place
    uu, vv = u * u, v * v
    return np.array([vv * v / 6, uu * (u / 2 - 1) + 2 / 3, vv * (v / 2 - 1) + 2 / 3, uu * u / 6])


def slope_weights(place: Floats) -> Floats:
    """Return the derivatives of `value_weights` with respect to the place."""
    u, v = place, 1 - place
    return np.array([-v * v / 2, u * (1.5 * u - 2), v * (2 - 1.5 * v), u * u / 2])


def peak(coefficients: Floats, span: Floats) -> tuple[Floats, Floats]:
    """Return the largest size of each piece, and the place where it has it."""
    start, end = span
    unit, exponent = normalised(coefficients)
    inner = np.fmin(np.fmax(_critical_places(unit), start), end)
    places = np.concatenate([[start], inner, [end]])
    sizes = np.abs(_values(unit, places))
    best = sizes.argmax(axis=0), np.arange(start.size)
    return np.ldexp(sizes[best], exponent), places[best]


def size_near(coefficients: Floats, place: Floats, skew: float | Floats) -> Floats:
    """Return the size at `place`, allowing the knots and the place each to be `skew` cells off."""
    unit, exponent = normalised(coefficients)
    left, middle, right = np.abs(np.diff(unit, axis=0))
    rest = 1 - place
    steepness = (left * rest * rest + right * place * place) / 2 + middle * (0.5 + place * rest)
    # Over the shift itself, the steepness grows by less than 8 skews.
    size: Floats = np.abs(_values(unit, place)) + 2 * skew * (steepness + 8 * skew)
    return np.ldexp(np.where(unit.any(axis=0), size, 0.0), exponent)


def squared_integral(coefficients: Floats, span: Floats, length: Floats) -> Floats:
    """Return the integral of each piece's square over its `length` of x, by Gauss's exact rule."""
    start, end = span
    unit, exponent = normalised(coefficients)
    values = _values(unit, start + (end - start) * (_NODES[:, None] + 1) / 2)
    mean: Floats = (_WEIGHTS[:, None] / 2 * values * values).sum(axis=0)
    fraction, length_exponent = np.frexp(length)
    return np.ldexp(mean * fraction, 2 * exponent + length_exponent)


def normalised(coefficients: Floats) -> tuple[Floats, Indices]:
    """Return each piece scaled by a power of two to a size near 1, and the exponents."""
    exponent = np.frexp(np.abs(coefficients).max(axis=0))[1]
    return np.ldexp(coefficients, -exponent), exponent


def _values(coefficients: Floats, places: Floats) -> Floats:
    w0, w1, w2, w3 = value_weights(places)
    c0, c1, c2, c3 = coefficients
    values: Floats = w0 * c0 + w1 * c1 + w2 * c2 + w3 * c3
    return values


def _critical_places(coefficients: Floats) -> Floats:
    """Return the roots [2, n] of the slope a u^2 + b u + c. A missing one is any place, or NaN."""
    left, middle, right = np.diff(coefficients, axis=0)
    b = middle - left
    a, c = (right - middle - b) / 2, (coefficients[2] - coefficients[0]) / 2
    # The form of the quadratic formula in which nothing cancels.
    q = -(b + np.copysign(np.sqrt(np.maximum(b * b - 4 * a * c, 0)), b)) / 2
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.array([q / a, c / q])
