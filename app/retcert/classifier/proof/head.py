"""A classifier head, holding exactly the numbers that its dtype stores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import SMALLEST

Dtype: TypeAlias = Literal["float64", "float32", "float16", "bfloat16"]
Arithmetic: TypeAlias = Literal["float64", "float32"]


def arithmetic_of(dtype: Dtype) -> Arithmetic:
    """Return the type in which inference must be computed for a certificate to cover it."""
    return "float64" if dtype == "float64" else "float32"


class Limits(NamedTuple):
    """A binary format with `nmant` bits of fraction and exponents from `minexp` to 1 - `minexp`."""

    nmant: int
    minexp: int

    @property
    def eps(self) -> float:
        return 2.0**-self.nmant

    @property
    def max(self) -> float:
        return (2 - self.eps) * 2.0 ** (1 - self.minexp)

    @property
    def smallest_normal(self) -> float:
        return 2.0**self.minexp

    @property
    def smallest_subnormal(self) -> float:
        return self.smallest_normal * self.eps


LIMITS = {
    "float64": Limits(52, -1022),
    "float32": Limits(23, -126),
    "float16": Limits(10, -14),
    "bfloat16": Limits(7, -126),
}


def round_to(values: Floats, dtype: Dtype) -> Floats:
    """Return the nearest numbers of `dtype`, ties to even, and infinity beyond its range.

    A cast may round twice, by way of float32, and end on the wrong neighbour.
    """
    limits = LIMITS[dtype]
    last_place = np.maximum(np.frexp(values)[1] - 1, limits.minexp) - limits.nmant
    with np.errstate(over="ignore"):
        rounded = np.ldexp(np.rint(np.ldexp(values, -last_place)), last_place)
    return np.where(np.abs(rounded) > limits.max, np.copysign(np.inf, values), rounded)


def norms(values: Floats, axis: int) -> Floats:
    """Return Euclidean norms of n entries to n/2 + 3 roundings. No square under- or overflows."""
    largest = np.abs(values).max(axis, keepdims=True, initial=SMALLEST)
    scaled = values / largest
    found: Floats = np.sqrt(np.square(scaled, out=scaled).sum(axis)) * largest.squeeze(axis)
    return found


@dataclass(frozen=True, eq=False)
class Head:
    """The model argmax(weight @ x + bias), with `weight` [k, p] and `bias` [k] held as float64.

    One row is the two-class form: class 1 where its score is positive.
    """

    weight: Floats
    bias: Floats
    dtype: Dtype

    @classmethod
    def rounded(cls, matrix: Floats, dtype: Dtype) -> Self:
        """Return the head whose weight and bias are nearest to the columns [k, p + 1]."""
        return cls(round_to(matrix[:, :-1], dtype), round_to(matrix[:, -1], dtype), dtype)

    @property
    def matrix(self) -> Floats:
        """The weight with the bias as a last column, [k, p + 1]."""
        return np.column_stack([self.weight, self.bias])

    @property
    def classes(self) -> int:
        return max(len(self.weight), 2)

    @property
    def width(self) -> int:
        return int(self.weight.shape[1])

    @property
    def arithmetic(self) -> Arithmetic:
        return arithmetic_of(self.dtype)

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.weight).all() and np.isfinite(self.bias).all())

    @property
    def by_class(self) -> "Head":
        """The same model with a row for each class: a single row w becomes the rows 0 and w."""
        return self if len(self.weight) > 1 else self._with_zero_row

    @cached_property
    def _with_zero_row(self) -> "Head":
        return Head(np.pad(self.weight, ((1, 0), (0, 0))), np.pad(self.bias, (1, 0)), self.dtype)

    @cached_property
    def magnitudes(self) -> Floats:
        return np.abs(self.weight)

    @cached_property
    def row_sums(self) -> Floats:
        """||w||_1 for each row, [k]."""
        sums: Floats = self.magnitudes.sum(axis=1)
        return sums

    @cached_property
    def row_norms(self) -> Floats:
        return norms(self.weight, axis=1)

    @cached_property
    def row_distances(self) -> Floats:
        """||w_a - w_b|| for all pairs of rows, [k, k]."""
        from scipy.spatial.distance import cdist

        distances: Floats = cdist(self.weight, self.weight)
        # Beyond this range squares may have overflowed, or lost more than a rounding to underflow.
        doubtful = ~((distances > 2.0**-400) & (distances < 2.0**400))
        np.fill_diagonal(doubtful, False)
        for row in np.flatnonzero(doubtful.any(axis=1)):
            distances[row] = norms(self.weight - self.weight[row], axis=1)
        return distances

    def same_as(self, other: "Head") -> bool:
        return np.array_equal(self.weight, other.weight) and np.array_equal(self.bias, other.bias)
