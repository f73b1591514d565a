"""Encloses a polynomial or a formula around its chords, in interval arithmetic."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Self

from retcert.verify.refutation import require
from retcert.verify.schema import Floats
from retcert.verify.spline.carrier import Chord
from retcert.verify.spline.formula import Jet, read_formula
from retcert.verify.spline.intervals import Range, iv


class Smooth:
    """A polynomial or a formula, given by enclosures of its value and of its sag from a chord."""

    corners: Sequence[float] = ()

    def __init__(self, value: Callable[[Range], Range], sag: Callable[[Range], Range]) -> None:
        self._value, self._sag = lru_cache(2**8)(lambda x: _ends(value(_range(x, x)))), sag

    @classmethod
    def of_formula(cls, text: str) -> Self:
        enclose = read_formula(text)
        return cls(lambda x: enclose(x)[0], partial(_formula_sag, enclose))

    @classmethod
    def of_polynomial(cls, powers: Floats) -> Self:
        require(powers.ndim == 1, "The polynomial is not a vector.")
        terms = [iv.mpf(term) for term in powers.tolist()]
        bends = [k * (k - 1) * term for k, term in enumerate(terms)][2:]
        return cls(partial(_horner, terms), lambda x: _sag(_horner(bends, x), x))

    def chord(self, left: Fraction, right: Fraction) -> Chord | None:
        first, last = self._value(left), self._value(right)
        sag = _ends(self._sag(_range(left, right)))
        if first is None or last is None or sag is None:
            return None
        return Chord(first[0], last[0], sag[1] + max(first[1] - first[0], last[1] - last[0]))


def _formula_sag(enclose: Callable[[Range], Jet], x: Range) -> Range:
    """Where there is no second derivative, the sag is still within the spread of the values."""
    value, _, bend = enclose(x)
    return min(_sag(bend, x).b, value.delta.b)


def _sag(bend: Range, x: Range) -> Range:
    return abs(bend) * x.delta**2 / 8


def _horner(terms: Sequence[Range], x: Range) -> Range:
    total = iv.mpf(0)
    for term in reversed(terms):
        total = total * x + term
    return total


def _range(left: Fraction, right: Fraction) -> Range:
    low, high = (iv.mpf(end.numerator) / end.denominator for end in (left, right))
    return iv.mpf([low.a, high.b])


def _ends(found: Range) -> tuple[Fraction, Fraction] | None:
    """Return floats just outside the range, or None if there are none."""
    low, high = math.nextafter(float(found.a), -math.inf), math.nextafter(float(found.b), math.inf)
    return (Fraction(low), Fraction(high)) if math.isfinite(high - low) else None
