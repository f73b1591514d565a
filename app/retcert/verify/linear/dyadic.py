"""Exact sums and matrix products of float64 arrays, and square roots with bounds.

Every number is cut into limbs: integers below 2^21 in size, each with a place. A product of two
limbs is below 2^42, and a sum of 2^11 such products below 2^53. So float64 holds every partial sum
exactly, and the BLAS multiplies matrices of limbs without rounding, in whatever order it adds.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from retcert.verify.metering import MICROSECOND, PASS, spend
from retcert.verify.schema import Floats

Integers: TypeAlias = NDArray[np.object_]
"""Python's own integers, of any size. NumPy only holds them."""
Places: TypeAlias = NDArray[np.int64]

LIMB_BITS = 21
LONGEST_SUM = 2 ** (53 - 2 * LIMB_BITS)
BLOCK = 2**17
"""About how many entries of a large matrix are cut into limbs at a time."""
ROOT_BITS = 128

# A carry out of an int64 comes to rest within so many places.
_CARRY_PLACES = np.arange(4)


@dataclass(frozen=True, eq=False)
class Dyadic:
    """The exact array sum_i limbs[i] 2^(21 places[i]).

    `places` rise, and leave out those whose limbs are all zero. So a few entries of a very
    different size cost only the limbs that they fill.
    """

    places: Places
    limbs: NDArray[np.int32]

    @classmethod
    def of(cls, floats: Floats, bits: int = 0) -> "Dyadic":
        """Return the `floats` times 2^`bits`."""
        places: list[int] = []
        limbs, rest = [], floats
        while largest := np.abs(rest).max(initial=0):
            spend(12 * PASS * rest.size + 20 * MICROSECOND, rest.size * (12 * len(places) + 48))
            place = (math.frexp(largest)[1] + bits - 1) // LIMB_BITS
            # What underflows here is below 1. The limb is some of the bits, so the rest is exact.
            with np.errstate(under="ignore"):
                limb = np.trunc(np.ldexp(rest, bits - LIMB_BITS * place))
                rest = rest - np.ldexp(limb, LIMB_BITS * place - bits)
            places.append(place)
            limbs.append(limb)
        stack = np.array(limbs[::-1], np.int32).reshape(len(limbs), *floats.shape)
        return cls(np.array(places[::-1], np.int64), stack)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.limbs.shape[1:]

    @property
    def T(self) -> "Dyadic":  # noqa: N802
        return Dyadic(self.places, self.limbs.swapaxes(1, 2))

    def reshape(self, *shape: int) -> "Dyadic":
        return Dyadic(self.places, self.limbs.reshape(len(self.places), *shape))

    def with_signs(self, signs: NDArray[Any]) -> "Dyadic":
        """Return the array with each entry multiplied by -1, 0 or 1."""
        return Dyadic(self.places, self.limbs * signs.astype(np.int32))

    def shifted(self, bits: int) -> "Dyadic":
        """Return the array times 2^`bits`."""
        whole, part = divmod(bits, LIMB_BITS)
        places = _with_room(self.places)
        limbs = len(places) * math.prod(self.shape)
        spend(12 * PASS * limbs, 24 * limbs)
        return _trimmed(places + whole, _carried(self._at(places).astype(np.int64) << part))

    def __getitem__(self, index: Any) -> "Dyadic":
        return Dyadic(self.places, self.limbs[:, index])

    def __sub__(self, other: "Dyadic") -> "Dyadic":
        places = _with_room(np.append(self.places, other.places))
        limbs = len(places) * math.prod(self.shape)
        spend(12 * PASS * limbs, 24 * limbs)
        sums = self._at(places).astype(np.int64) - other._at(places)
        return _trimmed(places, _carried(sums))

    def __matmul__(self, other: "Dyadic") -> "Dyadic":
        """Multiply two matrices."""
        pairs = np.add.outer(self.places, other.places)
        places = _with_room(pairs)
        _spend_on_product(self, other, len(places))
        sums = np.zeros((len(places), self.shape[0], other.shape[1]), np.int64)
        for start in range(0, self.shape[1], LONGEST_SUM):
            run = slice(start, start + LONGEST_SUM)
            rights = other.limbs[:, run].astype(np.float64)
            for left, rows in zip(self.limbs, np.searchsorted(places, pairs), strict=True):
                # A product of floats spans about 200 places, and an int64 holds 2^10 terms.
                sums[rows] += (left[:, run].astype(np.float64) @ rights).astype(np.int64)
            _carried(sums)
        return _trimmed(places, sums)

    @property
    def lowest(self) -> int:
        """A place, at most 0, of whose unit every entry is a whole multiple."""
        return int(self.places.min(initial=0))

    def integers(self, place: int) -> Integers:
        """Return the entries in units of 2^(21 place), for a place no higher than `lowest`."""
        size, longest = math.prod(self.shape), 3 * (int(self.places.max(initial=place)) - place)
        spend(
            size * len(self.limbs) * (MICROSECOND / 5 + PASS * longest), 3 * size * (44 + longest)
        )
        total = np.zeros(self.shape, dtype=object)
        for own, limb in zip(self.places.tolist(), self.limbs, strict=True):
            total += limb.astype(object) << LIMB_BITS * (own - place)
        return total

    @property
    def squared_norm(self) -> Fraction:
        row = self.reshape(1, math.prod(self.shape))
        square = row @ row.T
        return Fraction(square.integers(square.lowest).item(), 1 << -LIMB_BITS * square.lowest)

    def _at(self, places: Places) -> NDArray[np.int32]:
        """Return the limbs at these places, which include its own."""
        limbs = np.zeros((len(places), *self.shape), np.int32)
        limbs[np.searchsorted(places, self.places)] = self.limbs
        return limbs


def product(
    matrix: Floats, other: Dyadic, entrywise: Callable[[Floats], Floats] = np.asarray
) -> Dyadic:
    """Return entrywise(matrix) @ other. Only a block of the matrix's rows is in limbs at a time."""
    # Both factors are shifted to fill their top limb, which mostly saves each a limb.
    bits = -math.frexp(max(matrix.max(), -matrix.min()))[1]
    other_bits = LIMB_BITS - 1 - int(np.abs(other.limbs[-1:]).max(initial=0) + 1).bit_length()
    other, step = other.shifted(other_bits), max(BLOCK // max(other.shape), 1)
    blocks, held = [], 0
    for start in range(0, len(matrix), step):
        block = Dyadic.of(entrywise(matrix[start : start + step]), bits)
        blocks.append((block @ other).shifted(-bits - other_bits))
        spend(peak_bytes=(held := held + blocks[-1].limbs.nbytes))
    places = _distinct(np.concatenate([block.places for block in blocks]))
    spend(peak_bytes=held + 8 * len(places) * len(matrix) * other.shape[1])
    return Dyadic(places, np.concatenate([block._at(places) for block in blocks], axis=1))


def _spend_on_product(left: Dyadic, right: Dyadic, places: int) -> None:
    (lefts, rows, inner), (rights, _, columns) = left.limbs.shape, right.limbs.shape
    runs, entries = -(-inner // LONGEST_SUM), rows * columns
    passes = runs * entries * (4 * lefts * rights + 6 * places) + left.limbs.size
    passes += lefts * right.limbs.size
    calls = runs * 10 * (lefts + places)
    spend(
        2 * left.limbs.size * rights * columns + PASS * passes + MICROSECOND * calls,
        entries * (20 * places + 24 * rights)
        + 8 * min(inner, LONGEST_SUM) * (rows + rights * columns),
    )


def _with_room(places: Places) -> Places:
    """Return these places and those that their carries can reach, in rising order."""
    return _distinct(np.add.outer(places, _CARRY_PLACES))


def _distinct(places: Places) -> Places:
    # The first call of np.unique imports numpy.ma, which takes longer than most checks.
    return np.array(sorted(set(places.ravel().tolist())), np.int64)


def _carried(sums: NDArray[np.int64]) -> NDArray[np.int64]:
    """Bring the sums back to the size of limbs, in place. No carry leaves a run of places."""
    for place in range(len(sums) - 1):
        carry = (sums[place] + (1 << LIMB_BITS - 1)) >> LIMB_BITS
        sums[place] -= carry << LIMB_BITS
        sums[place + 1] += carry
    return sums


def _trimmed(places: Places, limbs: NDArray[np.int64]) -> Dyadic:
    used = limbs.any(axis=tuple(range(1, limbs.ndim)))
    return Dyadic(places[used], limbs[used].astype(np.int32))


def root_bounds(square: Fraction) -> tuple[Fraction, Fraction]:
    """Return bounds below and above the root: equal if it is rational, else good to 128 bits."""
    scaled = (square.numerator * square.denominator) << (2 * ROOT_BITS)
    root, unit = math.isqrt(scaled), square.denominator << ROOT_BITS
    return Fraction(root, unit), Fraction(root + (root * root < scaled), unit)
