"""What a formula may do, each operation with its exact slope and a bound on its computed values.

All of it runs with NumPy's floating-point warnings off: infinities and NaN flow through, and the
caller refuses a result that is not finite.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from retcert.arrays import Floats

Values: TypeAlias = Floats | np.float64

LIBRARY_ERROR = 2.0**-40
"""Far more than the relative error of NumPy's elementary functions, which is a few ulps."""


class Dual(NamedTuple):
    """A value and its rate of change. That is None for a constant, and when nobody asks."""

    value: Values
    slope: Values | None = None


class Range(NamedTuple):
    """Ends between which a value lies, as float64 computes it, unless it is NaN."""

    low: Values
    high: Values

    @classmethod
    def spanning(cls, *values: Values, unless: np.typing.ArrayLike = False) -> Self:
        """Return a range just around `values`: the whole line where one is NaN, or `unless`."""
        stack = np.array(np.broadcast_arrays(*values))
        low, high = stack.min(axis=0), stack.max(axis=0)
        low, high = low - np.abs(low) * LIBRARY_ERROR, high + np.abs(high) * LIBRARY_ERROR
        unknown = np.isnan(low) | np.isnan(high) | np.asarray(unless)
        tiny = np.finfo(float).tiny
        return cls(np.where(unknown, -np.inf, low - tiny), np.where(unknown, np.inf, high + tiny))

    @property
    def nearest_zero(self) -> Values:
        return np.minimum(np.maximum(self.low, 0.0), self.high)


@dataclass(frozen=True)
class Function:
    """A function of one argument, monotonic on each side of 0 within its domain."""

    value: Callable[[Values], Values]
    slope: Callable[[Values], Values]
    domain: tuple[float, float] = (-np.inf, np.inf)

    def differentiate(self, u: Dual) -> Dual:
        return Dual(self.value(u.value), None if u.slope is None else self.slope(u.value) * u.slope)

    def enclose(self, u: Range) -> Range:
        points = (u.low, u.nearest_zero, u.high)
        return Range.spanning(*(self.value(np.clip(point, *self.domain)) for point in points))


class Wave(Function):
    """The sine or the cosine: neither its value nor its slope exceeds 1."""

    def enclose(self, u: Range) -> Range:
        start, reach = self.value(u.low), u.high - u.low + LIBRARY_ERROR
        return Range.spanning(np.fmax(start - reach, -1), np.fmin(start + reach, 1))


class Tangent(Function):
    def enclose(self, u: Range) -> Range:
        low, high = self.value(u.low), self.value(u.high)
        return Range.spanning(low, high, unless=~(u.high - u.low < 1) | (low > high))


class Absolute(Function):
    def differentiate(self, u: Dual) -> Dual:
        value, slope = super().differentiate(u)
        if slope is None or u.slope is None:
            return Dual(value)
        # Whichever way the argument leaves the corner, the value rises.
        return Dual(value, np.where(value == 0, np.abs(u.slope), slope))


@dataclass(frozen=True)
class Operator:
    """A function of two arguments, with its partial derivatives, monotonic in each."""

    value: Callable[[Values, Values], Values]
    by_left: Callable[[Values, Values], Values | float]
    by_right: Callable[[Values, Values], Values | float]

    def differentiate(self, u: Dual, v: Dual) -> Dual:
        terms = [
            partial(u.value, v.value) * slope
            for partial, slope in ((self.by_left, u.slope), (self.by_right, v.slope))
            if slope is not None
        ]
        return Dual(self.value(u.value, v.value), reduce(np.add, terms) if terms else None)

    def enclose(self, u: Range, v: Range) -> Range:
        return Range.spanning(*(self.value(a, b) for a in u for b in v))


class Product(Operator):
    def differentiate(self, u: Dual, v: Dual) -> Dual:
        value, slope = super().differentiate(u, v)
        if slope is None or u.slope is None or v.slope is None:
            return Dual(value, slope)
        # Where a smooth factor vanishes, the other's slope does not count: x * sqrt(x) at 0.
        slope = np.where((u.value == 0) & np.isfinite(u.slope), u.slope * v.value, slope)
        return Dual(
            value, np.where((v.value == 0) & np.isfinite(v.slope), v.slope * u.value, slope)
        )


class Quotient(Operator):
    def enclose(self, u: Range, v: Range) -> Range:
        return Range.spanning(*super().enclose(u, v), unless=v.nearest_zero == 0)


class Power(Operator):
    def enclose(self, u: Range, v: Range) -> Range:
        # A negative base has a power only at whole exponents, so an end of it may be NaN.
        zero = u.nearest_zero
        bases = (u.low, u.high, zero, np.where(zero == 0, -zero, zero))
        powers = np.broadcast_arrays(*(self.value(base, end) for base in bases for end in v))
        low, high = np.fmin.reduce(powers), np.fmax.reduce(powers)
        return Range.spanning(low, high, unless=(u.low < 0) & (v.low < v.high))


def _power_by_base(base: Values, exponent: Values) -> Values:
    return np.where(exponent == 0, 0.0, exponent * np.power(base, exponent - 1))


def _power_by_exponent(base: Values, exponent: Values) -> Values:
    return np.where((base == 0) & (exponent > 0), 0.0, np.power(base, exponent) * np.log(base))


def _arcsine_slope(u: Values) -> Values:
    return 1 / np.sqrt((1 - u) * (1 + u))


OPERATORS: dict[str, Operator] = {
    "Add": Operator(np.add, lambda u, v: 1.0, lambda u, v: 1.0),
    "Sub": Operator(np.subtract, lambda u, v: 1.0, lambda u, v: -1.0),
    "Mult": Product(np.multiply, lambda u, v: v, lambda u, v: u),
    "Div": Quotient(np.divide, lambda u, v: 1 / v, lambda u, v: -(u / v) / v),
    "Pow": Power(np.power, _power_by_base, _power_by_exponent),
}
"""By the names that Python's `ast` gives them."""

NEGATION = Function(np.negative, lambda u: np.float64(-1))

FUNCTIONS: dict[str, Function] = {
    "abs": Absolute(np.abs, np.sign),
    "sqrt": Function(np.sqrt, lambda u: 0.5 / np.sqrt(u), (0, np.inf)),
    "cbrt": Function(np.cbrt, lambda u: 1 / (3 * np.square(np.cbrt(u)))),
    "exp": Function(np.exp, np.exp),
    "expm1": Function(np.expm1, np.exp),
    "log": Function(np.log, lambda u: 1 / u, (0, np.inf)),
    "log2": Function(np.log2, lambda u: np.log2(np.e) / u, (0, np.inf)),
    "log10": Function(np.log10, lambda u: np.log10(np.e) / u, (0, np.inf)),
    "log1p": Function(np.log1p, lambda u: 1 / (1 + u), (-1, np.inf)),
    "sin": Wave(np.sin, np.cos),
    "cos": Wave(np.cos, lambda u: -np.sin(u)),
    "tan": Tangent(np.tan, lambda u: 1 / np.square(np.cos(u))),
    "asin": Function(np.arcsin, _arcsine_slope, (-1, 1)),
    "acos": Function(np.arccos, lambda u: -_arcsine_slope(u), (-1, 1)),
    "atan": Function(np.arctan, lambda u: 1 / (1 + u * u)),
    "sinh": Function(np.sinh, np.cosh),
    "cosh": Function(np.cosh, np.sinh),
    "tanh": Function(np.tanh, lambda u: 1 / np.square(np.cosh(u))),
    "asinh": Function(np.arcsinh, lambda u: 1 / np.hypot(1, u)),
    "acosh": Function(np.arccosh, lambda u: 1 / (np.sqrt(u - 1) * np.sqrt(u + 1)), (1, np.inf)),
    "atanh": Function(np.arctanh, lambda u: 1 / ((1 - u) * (1 + u)), (-1, 1)),
}

SYNONYMS = {"ln": "log"} | {
    f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
