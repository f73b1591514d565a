"""Bounds how far a formula is from its chords, by the chain rule on intervals.

Every step is widened as `Range.spanning` widens it, which covers the exact result as well as the
computed one. A step that cannot be bounded, as at a pole or a corner, gives the whole line.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats
from retcert.spline.proof.expression import Binary, Call, Expression, Variable, parse
from retcert.spline.proof.formula import Formula, blocks, enclose
from retcert.spline.proof.formula_functions import FUNCTIONS, NEGATION, OPERATORS, Function, Range

_DERIVATIVES = {
    "abs": ("x / abs(x)", "0 / x"),
    "sqrt": ("0.5 / sqrt(x)", "-0.25 / sqrt(x)**3"),
    "cbrt": ("1 / (3 * cbrt(x)**2)", "-2 / (9 * cbrt(x)**5)"),
    "exp": ("exp(x)", "exp(x)"),
    "expm1": ("exp(x)", "exp(x)"),
    "log": ("1 / x", "-1 / x**2"),
    "log2": ("log2(e) / x", "-log2(e) / x**2"),
    "log10": ("log10(e) / x", "-log10(e) / x**2"),
    "log1p": ("1 / (1 + x)", "-1 / (1 + x)**2"),
    "sin": ("cos(x)", "-sin(x)"),
    "cos": ("-sin(x)", "-cos(x)"),
    "tan": ("1 + tan(x)**2", "2 * tan(x) * (1 + tan(x)**2)"),
    "asin": ("1 / sqrt(1 - x**2)", "x / sqrt(1 - x**2)**3"),
    "acos": ("-1 / sqrt(1 - x**2)", "-x / sqrt(1 - x**2)**3"),
    "atan": ("1 / (1 + x**2)", "-2 * x / (1 + x**2)**2"),
    "sinh": ("cosh(x)", "sinh(x)"),
    "cosh": ("sinh(x)", "cosh(x)"),
    "tanh": ("1 - tanh(x)**2", "-2 * tanh(x) * (1 - tanh(x)**2)"),
    "asinh": ("1 / sqrt(x**2 + 1)", "-x / sqrt(x**2 + 1)**3"),
    "acosh": ("1 / sqrt(x**2 - 1)", "-x / sqrt(x**2 - 1)**3"),
    "atanh": ("1 / (1 - x**2)", "2 * x / (1 - x**2)**2"),
}
"""The first and the second of each function."""
_TREES = {FUNCTIONS[name]: [*map(parse, texts)] for name, texts in _DERIVATIVES.items()}

_ZERO = Range(np.float64(0), np.float64(0))
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _POWER = (
    OPERATORS[name] for name in ("Add", "Sub", "Mult", "Div", "Pow")
)
_minus, _times, _over = _SUBTRACT.enclose, _MULTIPLY.enclose, _DIVIDE.enclose


class Jet(NamedTuple):
    """The ranges of a value and of its first two derivatives."""

    value: Range
    slope: Range = _ZERO
    bend: Range = _ZERO


def value_spread(formula: Formula, x: Floats) -> Floats:
    """Return a bound on the distance between the computed and the exact value at each x."""
    spread = np.empty(x.shape)
    with np.errstate(all="ignore"):
        for rows in blocks(x.size):
            low, high = enclose(formula.tree, Range(x[rows], x[rows]))
            spread[rows] = high - low
    return spread


def formula_sag(formula: Formula, left: Floats, right: Floats) -> Floats:
    """Return a bound on the distance from the chord on each range, good to four roundings.

    That is an eighth of the second derivative by the place in the range, from 0 to 1. Where there
    is none, it is still no more than the spread of the values.
    """
    sag = np.empty(left.shape)
    with np.errstate(all="ignore"):
        for rows in blocks(left.size):
            length = right[rows] - left[rows]
            x = Jet(Range(left[rows], right[rows]), Range(length, length))
            value, _, bend = _jet(formula.tree, x)
            sag[rows] = np.fmin(np.maximum(-bend.low, bend.high) / 8, value.high - value.low)
    return sag


def _jet(tree: Expression, x: Jet) -> Jet:
    match tree:
        case Variable():
            return x
        case Call(function, argument):
            return _call(function, _jet(argument, x))
        case Binary(operator, left, np.float64() as exponent) if operator is _POWER:
            return _power(_jet(left, x), exponent)
        case Binary(operator, left, right):
            u, v = _jet(left, x), _jet(right, x)
            if operator is _MULTIPLY:
                return _product(u, v)
            if operator is _DIVIDE:
                return _quotient(u, v)
            if operator is _POWER:
                power = _call(FUNCTIONS["exp"], _product(v, _call(FUNCTIONS["log"], u)))
                return power._replace(value=_POWER.enclose(u.value, v.value))
            return Jet(*map(operator.enclose, u, v))
        case _:
            return Jet(Range(tree, tree))


def _call(function: Function, u: Jet) -> Jet:
    if function is NEGATION:
        return Jet(*map(function.enclose, u))
    first, second = (enclose(tree, u.value) for tree in _TREES[function])
    return _chained(Jet(function.enclose(u.value), first, second), u)


def _power(u: Jet, exponent: np.float64) -> Jet:
    # A whole exponent must stay whole, so these are not widened. The power's allowance covers them.
    v, less_one, less_two = (Range(exponent - k, exponent - k) for k in range(3))
    first = _times(v, _POWER.enclose(u.value, less_one))
    second = _times(_times(v, less_one), _POWER.enclose(u.value, less_two))
    return _chained(Jet(_POWER.enclose(u.value, v), first, second), u)


def _chained(g: Jet, u: Jet) -> Jet:
    """Return the jet of g(u), from g's derivatives by its own argument."""
    bend = _sum(_times(_times(g.bend, u.slope), u.slope), _times(g.slope, u.bend))
    return Jet(g.value, _times(g.slope, u.slope), bend)


def _product(u: Jet, v: Jet) -> Jet:
    slope, cross = (
        _sum(_times(u.slope, v.value), _times(u.value, v.slope)),
        _times(u.slope, v.slope),
    )
    bend = _sum(_times(u.bend, v.value), cross, cross, _times(u.value, v.bend))
    return Jet(_times(u.value, v.value), slope, bend)


def _quotient(u: Jet, v: Jet) -> Jet:
    value = _over(u.value, v.value)
    slope = _over(_minus(u.slope, _times(value, v.slope)), v.value)
    cross = _times(slope, v.slope)
    bend = _over(_minus(u.bend, _sum(cross, cross, _times(value, v.bend))), v.value)
    return Jet(value, slope, bend)


def _sum(*terms: Range) -> Range:
    return reduce(_ADD.enclose, terms)
