"""The functions of a formula on mpmath's intervals, each with its first two derivatives."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from mpmath.ctx_iv import MPIntervalContext

iv = MPIntervalContext()
iv.prec = 192

Range: TypeAlias = Any
"""An interval of `iv`."""

ANYTHING = iv.mpf([-iv.inf, iv.inf])


class Function(NamedTuple):
    """`slope` takes the argument u and the value f. `bend` takes those and the slope d."""

    value: Callable[[Range], Range]
    slope: Callable[[Range, Range], Range]
    bend: Callable[[Range, Range, Range], Range]
    domain: tuple[Any, Any] = (-iv.inf, iv.inf)


def held_to(u: Range, low: Any, high: Any) -> Range:
    return iv.mpf([min(max(end, low), high) for end in (u.a, u.b)])


def _monotonic(at: Callable[[Range], Range]) -> Callable[[Range], Range]:
    """Return the enclosure by the two ends, which a repeated argument does not widen."""

    def enclose(u: Range) -> Range:
        first, last = at(u.a), at(u.b)
        return iv.mpf([min(first.a, last.a), max(first.b, last.b)])

    return enclose


def _odd(at: Callable[[Range], Range]) -> Callable[[Range], Range]:
    return _monotonic(lambda p: at(p) if p >= 0 else -at(-p))


def _logarithm(unit: Range) -> Function:
    return Function(
        lambda u: iv.log(u) / unit, lambda u, f: 1 / (u * unit), lambda u, f, d: -d / u, (0, iv.inf)
    )


_sinh = _monotonic(lambda p: (iv.exp(p) - iv.exp(-p)) / 2)
_cosh_of_size = _monotonic(lambda p: (iv.exp(p) + iv.exp(-p)) / 2)
_asin = _odd(lambda p: iv.atan2(p, iv.sqrt(1 - p**2)))

FUNCTIONS = {
    "abs": Function(
        abs,
        lambda u, f: iv.mpf([1 if u.a >= 0 else -1, -1 if u.b < 0 else 1]),
        lambda u, f, d: ANYTHING if u.a < 0 < u.b else iv.mpf(0),
    ),
    "sqrt": Function(iv.sqrt, lambda u, f: 1 / (2 * f), lambda u, f, d: -2 * d**3, (0, iv.inf)),
    "cbrt": Function(
        _odd(lambda p: p ** (iv.mpf(1) / 3)),
        lambda u, f: 1 / (3 * f**2),
        lambda u, f, d: -2 * d / (3 * u),
    ),
    "exp": Function(iv.exp, lambda u, f: f, lambda u, f, d: d),
    "expm1": Function(lambda u: iv.exp(u) - 1, lambda u, f: f + 1, lambda u, f, d: d),
    "log": _logarithm(1),
    "log2": _logarithm(iv.log(2)),
    "log10": _logarithm(iv.log(10)),
    "log1p": Function(
        lambda u: iv.log(1 + u), lambda u, f: 1 / (1 + u), lambda u, f, d: -(d**2), (-1, iv.inf)
    ),
    "sin": Function(iv.sin, lambda u, f: iv.cos(u), lambda u, f, d: -f),
    "cos": Function(iv.cos, lambda u, f: -iv.sin(u), lambda u, f, d: -f),
    "tan": Function(iv.tan, lambda u, f: 1 + f**2, lambda u, f, d: 2 * f * d),
    "asin": Function(_asin, lambda u, f: 1 / iv.sqrt(1 - u**2), lambda u, f, d: u * d**3, (-1, 1)),
    "acos": Function(
        lambda u: iv.pi / 2 - _asin(u),
        lambda u, f: -1 / iv.sqrt(1 - u**2),
        lambda u, f, d: u * d**3,
        (-1, 1),
    ),
    "atan": Function(
        lambda u: iv.atan2(u, 1), lambda u, f: 1 / (1 + u**2), lambda u, f, d: -2 * u * d**2
    ),
    "sinh": Function(_sinh, lambda u, f: _cosh_of_size(abs(u)), lambda u, f, d: f),
    "cosh": Function(lambda u: _cosh_of_size(abs(u)), lambda u, f: _sinh(u), lambda u, f, d: f),
    "tanh": Function(
        lambda u: 1 - 2 / (iv.exp(2 * u) + 1), lambda u, f: 1 - f**2, lambda u, f, d: -2 * f * d
    ),
    "asinh": Function(
        _odd(lambda p: iv.log(p + iv.sqrt(p**2 + 1))),
        lambda u, f: 1 / iv.sqrt(u**2 + 1),
        lambda u, f, d: -u * d**3,
    ),
    "acosh": Function(
        lambda u: iv.log(u + iv.sqrt(u**2 - 1)),
        lambda u, f: 1 / iv.sqrt(u**2 - 1),
        lambda u, f, d: -u * d**3,
        (1, iv.inf),
    ),
    "atanh": Function(
        lambda u: (iv.log(1 + u) - iv.log(1 - u)) / 2,
        lambda u, f: 1 / (1 - u**2),
        lambda u, f, d: 2 * u * d**2,
        (-1, 1),
    ),
}
