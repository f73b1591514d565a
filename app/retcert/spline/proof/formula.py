"""A carrier given as text, interpreted with exact forward-mode derivatives."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.proof.expression import Binary, Call, Expression, Variable, parse
from retcert.spline.proof.formula_functions import Dual, Range

Ends: TypeAlias = float | Floats
"""One or more upper ends of a domain."""

BLOCK = 8192
"""Values worked on at once, so that memory does not grow with the batch times the depth."""
LANES = 64
"""A multiple of the width of every vector unit."""


class Formula:
    """An expression in x such as `x**2/2 + 0.04*exp(0.3*x)*sin(3.7*x)`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)

    def evaluate(self, x: Floats, derivative: bool | Mask = False, *, hi: Ends = np.inf) -> Floats:
        """Return values or slopes. A corner has its right-hand slope, unless it is in `hi`."""
        wanted = np.broadcast_to(derivative, x.shape)
        result = np.empty(x.shape)
        with np.errstate(all="ignore"):
            for rows in blocks(x.size):
                count = x[rows].size
                # NumPy picks a kernel by stride and length, and the kernels round differently.
                # A contiguous copy of whole vectors always meets the same one.
                block = np.full(count + -count % LANES, x[rows][0])
                block[:count] = x[rows]
                direction = np.where(np.isin(block, hi), -1.0, 1.0)
                seed = Dual(block, direction if wanted[rows].any() else None)
                value, slope = _differentiate(self.tree, seed)
                values = np.broadcast_to(value, block.shape)[:count]
                slopes = (direction * (0.0 if slope is None else slope))[:count]
                result[rows] = np.where(wanted[rows] & np.isfinite(values), slopes, values)
        return result

    def magnitude(self, left: Floats, right: Floats) -> Floats:
        """Return a bound on the size of the finite values in each range; inf if none is found."""
        result = np.empty(left.shape)
        with np.errstate(all="ignore"):
            for rows in blocks(left.size):
                low, high = enclose(self.tree, Range(left[rows], right[rows]))
                result[rows] = np.maximum(-low, high)
        return result


def blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, size, BLOCK))


def _differentiate(tree: Expression, x: Dual) -> Dual:
    match tree:
        case Variable():
            return x
        case Call(function, argument):
            return function.differentiate(_differentiate(argument, x))
        case Binary(operator, left, right):
            return operator.differentiate(_differentiate(left, x), _differentiate(right, x))
        case _:
            return Dual(tree)


def enclose(tree: Expression, x: Range) -> Range:
    match tree:
        case Variable():
            return x
        case Call(function, argument):
            return function.enclose(enclose(argument, x))
        case Binary(operator, left, right):
            return operator.enclose(enclose(left, x), enclose(right, x))
        case _:
            return Range(tree, tree)
