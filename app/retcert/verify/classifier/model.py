"""Heads and examples as the checker reads them, with their shapes and their rounding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from retcert.verify.classifier.documents import Arithmetic, Dtype
from retcert.verify.linear.dyadic import BLOCK, Dyadic
from retcert.verify.refutation import require
from retcert.verify.schema import Floats

MOST_TERMS = 2**21

# The bits of a significand, the exponent of the smallest number, and that of the first too large.
FORMATS = {
    "float64": (53, -1074, 1024),
    "float32": (24, -149, 128),
    "float16": (11, -24, 16),
    "bfloat16": (8, -133, 128),
}


@dataclass(frozen=True, eq=False)
class Head:
    """`matrix` [k, p + 1] is the weight with the bias as its last column, exact in `dtype`."""

    matrix: Floats
    dtype: Dtype

    @classmethod
    @np.errstate(all="ignore")
    def rounded(cls, matrix: Floats, dtype: Dtype) -> Self:
        bits, lowest, too_large = FORMATS[dtype]
        fractions, exponents = np.frexp(matrix)
        kept = np.minimum(bits, exponents - lowest)
        nearest = np.ldexp(np.rint(np.ldexp(fractions, kept)), exponents - kept)
        in_range = np.isfinite(nearest) & (np.frexp(nearest)[1] <= too_large)
        require(bool(in_range.all()), f"A head does not fit {dtype}.")
        return cls(nearest, dtype)

    @classmethod
    def exact(cls, weight: Floats, bias: Floats, dtype: Dtype) -> Self:
        """Return the head with just these numbers, which `dtype` must hold."""
        head = cls.rounded(matrix := joined(weight, bias), dtype)
        require(np.array_equal(head.matrix, matrix), f"A head is not rounded to {dtype}.")
        return head

    @property
    def arithmetic(self) -> Arithmetic:
        return "float64" if self.dtype == "float64" else "float32"

    @cached_property
    def rows(self) -> Floats:
        """A row for each class: a single row w stands for 0 and w."""
        return np.pad(self.matrix, ((int(len(self.matrix) == 1), 0), (0, 0)))

    @cached_property
    def columns(self) -> Dyadic:
        return Dyadic.of(self.rows.T)

    @cached_property
    @np.errstate(all="ignore")
    def distances(self) -> Floats:
        """An estimate of ||w_a - w_b|| for all pairs of classes."""
        weight = self.rows[:, :-1]
        return np.array([np.hypot.reduce(weight - row, axis=1, initial=0) for row in weight])

    def require_follows(self, earlier: "Head") -> None:
        (rows, width), (fewest, due) = self.matrix.shape, earlier.matrix.shape
        fits = rows >= fewest and width == due and self.dtype == earlier.dtype
        require(fits, "The new head has another width or dtype than the one before, or fewer rows.")


def joined(weight: Floats, bias: Floats | None) -> Floats:
    require(weight.ndim == 2 and weight.size > 0, "A weight is not a matrix.")
    require(bias is None or bias.shape == weight.shape[:1], "A bias does not fit its weight.")
    return np.column_stack([weight, np.zeros(len(weight)) if bias is None else bias])


@dataclass(frozen=True, eq=False)
class Examples:
    """`features` [r, p] and `views` [v, r, p]. All other fields are [r]."""

    features: NDArray[Any]
    views: NDArray[Any]
    labels: NDArray[np.int64]
    retained: NDArray[np.bool_]
    radius: Floats
    etas: Floats
    floors: Floats

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: Any) -> Self:
        taken = {name: array[rows] for name, array in vars(self).items() if name != "views"}
        return replace(self, views=self.views[:, rows], **taken)

    def on_ball(self, radius: float, eta: float) -> Self:
        return replace(self, radius=np.full(len(self), radius), etas=np.full(len(self), eta))

    def spans(self, head: Head) -> Iterator[slice]:
        """Yield slices of so few examples that their limbs take little memory."""
        step = max(BLOCK // (max(head.rows.shape) * (len(self.views) + 1)), 1)
        return (slice(start, start + step) for start in range(0, len(self), step))

    def require_fit(self, head: Head) -> None:
        classes, width = len(head.rows), head.rows.shape[1] - 1
        each = (self.labels, self.retained, self.radius, self.etas, self.floors)
        require(
            self.features.shape[1:] == (width,)
            and self.views.shape[1:] == self.features.shape
            and all(array.shape == (len(self),) for array in each)
            and width + len(self.views) <= MOST_TERMS,
            "The examples' shapes do not fit one another or the head.",
        )
        require(bool(((self.labels >= 0) & (self.labels < classes)).all()), "A label is no class.")
