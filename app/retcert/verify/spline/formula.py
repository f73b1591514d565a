"""Encloses the value and two derivatives of a formula carrier, in intervals that round outwards.

As in the service, a part that does not depend on x is the float64 that NumPy makes of it, and an
argument is held to its function's domain.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from retcert.verify.formats import decoding
from retcert.verify.refutation import MalformedError
from retcert.verify.spline.intervals import ANYTHING, FUNCTIONS, Range, held_to, iv

Jet: TypeAlias = tuple[Range, Range, Range]
"""The ranges of a value and of its first two derivatives."""
Term: TypeAlias = np.float64 | Callable[[Range], Jet]

MOST_CHARACTERS = 2000
MOST_OPERATIONS = 200

_ZERO, _ONE, _OVERFLOW = iv.mpf(0), iv.mpf(1), iv.mpf(2) ** 1100


def read_formula(text: str) -> Callable[[Range], Jet]:
    """Return the function that encloses the formula's jet on a range of x."""
    if len(text) > MOST_CHARACTERS:
        raise MalformedError("the carrier's formula is too long")
    with decoding("the carrier's formula"):
        tree = ast.parse(" ".join(text.split()), mode="eval").body
    steps = sum(isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call) for node in ast.walk(tree))
    if steps > MOST_OPERATIONS:
        raise MalformedError("the carrier's formula has too many operations")
    with np.errstate(all="ignore"):
        return _function_of(_translate(tree))


def _translate(node: ast.expr) -> Term:
    match node:
        case ast.Name("x"):
            return lambda x: (x, _ONE, _ZERO)
        case ast.Name("pi" | "e" as name):
            return np.float64(getattr(np, name))
        case ast.Constant(int(number) | float(number)) if number < 2**1024 - 2**970:
            return np.float64(number)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _translate(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return _combine(ast.Mult, np.float64(-1), _translate(operand))
        case ast.Call(ast.Name(name), [argument], []) if _plain(name) in FUNCTIONS:
            return _apply(_plain(name), _translate(argument))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _combine(type(sign), _translate(left), _translate(right))
    raise MalformedError(f"the carrier's formula has an unknown part: {ast.unparse(node)[:60]}")


def _plain(name: str) -> str:
    return "log" if name == "ln" else name.replace("arc", "a")


def _function_of(term: Term) -> Callable[[Range], Jet]:
    if not isinstance(term, np.float64):
        return term
    if not np.isfinite(term):
        raise MalformedError("the carrier's formula has a part that is not a finite number")
    constant = iv.mpf(float(term)), _ZERO, _ZERO
    return lambda _: constant


def _apply(name: str, argument: Term) -> Term:
    if isinstance(argument, np.float64):
        return np.float64(getattr(np, name)(argument))
    return lambda x: _call(name, argument(x))


def _combine(sign: type[ast.operator], left: Term, right: Term) -> Term:
    of_numbers, of_jets = _OPERATORS[sign]
    if isinstance(left, np.float64) and isinstance(right, np.float64):
        return np.float64(of_numbers(left, right))
    first, second = _function_of(left), _function_of(right)

    def combined(x: Range) -> Jet:
        value, slope, bend = of_jets(first(x), second(x))
        return _tamed(value), slope, bend

    return combined


def _tamed(u: Range) -> Range:
    """Give up on what float64 cannot hold: the exponential of that would never be finished."""
    return u if abs(u).b < _OVERFLOW else ANYTHING


def _call(name: str, u: Jet) -> Jet:
    function = FUNCTIONS[name]
    held = held_to(u[0], *function.domain)
    value = _tamed(function.value(held))
    slope = function.slope(held, value)
    return _chained((value, slope, function.bend(held, value, slope)), u)


def _chained(g: Jet, u: Jet) -> Jet:
    return g[0], g[1] * u[1], g[2] * u[1] ** 2 + g[1] * u[2]


def _product(u: Jet, v: Jet) -> Jet:
    return u[0] * v[0], u[1] * v[0] + u[0] * v[1], u[2] * v[0] + 2 * u[1] * v[1] + u[0] * v[2]


def _quotient(u: Jet, v: Jet) -> Jet:
    value = u[0] / v[0]
    slope = (u[1] - value * v[1]) / v[0]
    return value, slope, (u[2] - 2 * slope * v[1] - value * v[2]) / v[0]


def _power(u: Jet, v: Jet) -> Jet:
    p, is_constant = v[0], v[1] == v[2] == _ZERO
    base = u[0] if is_constant and p.a == p.b and iv.isint(p) else held_to(u[0], 0, iv.inf)
    if is_constant:
        return _chained((base**p, p * base ** (p - 1), p * (p - 1) * base ** (p - 2)), u)
    value = base**p
    return _chained((value, value, value), _product(v, _call("log", u)))


_OPERATORS: dict[type[ast.operator], tuple[Callable[..., Any], Callable[[Jet, Jet], Any]]] = {
    ast.Add: (np.add, lambda u, v: map(operator.add, u, v)),
    ast.Sub: (np.subtract, lambda u, v: map(operator.sub, u, v)),
    ast.Mult: (np.multiply, _product),
    ast.Div: (np.divide, _quotient),
    ast.Pow: (np.power, _power),
}
