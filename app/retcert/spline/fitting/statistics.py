"""What a session remembers of the rows it has fitted, in space that does not grow with them.

With Z the weighted design and r the weighted residuals about the present coefficients, that is
Z'Z, Z'r and r'r. Sums of y itself would cancel away a small signal on a large offset. Residuals
also let a caller's update carry the evidence along with it: nothing here changes.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.errors import InvalidInputError, require_all
from retcert.spline.fitting import banded
from retcert.spline.proof.grid import ORDER

LARGEST_SUM = 1e250
"""Leaves the fits room to add and scale what is stored."""


class NormalEquations(NamedTuple):
    """Z'Z, Z'y and y'y over the fitted rows, carrier subtracted, weighted by 1/sigma^2."""

    rows: int
    band: Floats
    rhs: Floats
    yty: float


@dataclass(frozen=True, eq=False)
class Statistics:
    """Every array has one entry for each coefficient, so a local batch changes local entries."""

    band: Floats
    """Z'Z [4, size], in LAPACK's lower form."""
    pull: Floats
    """Z'r."""
    squares: Floats
    """Shares of r'r, each kept near its rows, so that a run of them tells the local scatter."""
    counts: Indices
    """The rows in each cell. The last three entries stay 0."""
    learned: Floats
    """The part of the coefficients that fits put there, and that a later fit may reshape."""
    has_sigma: bool = False
    has_values: bool = False
    has_slopes: bool = False

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(
            band=np.zeros((ORDER, size)),
            pull=np.zeros(size),
            squares=np.zeros(size),
            counts=np.zeros(size, np.intp),
            learned=np.zeros(size),
        )

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def __add__(self, other: Self) -> Self:
        """The evidence of both, which must be about the same coefficients."""
        return type(self)(
            band=self.band + other.band,
            pull=self.pull + other.pull,
            squares=self.squares + other.squares,
            counts=self.counts + other.counts,
            learned=self.learned + other.learned,
            has_sigma=self.has_sigma or other.has_sigma,
            has_values=self.has_values or other.has_values,
            has_slopes=self.has_slopes or other.has_slopes,
        )

    def padded(self, below: int, above: int) -> Self:
        """Return the same evidence on a grid with so many more cells below and above."""
        added = (below, above)
        return replace(
            self,
            band=np.pad(self.band, ((0, 0), added)),
            pull=np.pad(self.pull, added),
            squares=np.pad(self.squares, added),
            counts=np.pad(self.counts, added),
            learned=np.pad(self.learned, added),
        )

    def within(self, span: slice) -> Self:
        """The evidence on these coefficients, all others being held where they are."""
        squares, counts = self.squares[span].copy(), self.counts[span].copy()
        # The cells just before the span reach into it.
        before = slice(max(span.start - ORDER + 1, 0), span.start)
        squares[0] += self.squares[before].sum()
        counts[0] += self.counts[before].sum()
        return replace(
            self,
            band=banded.block(self.band, span),
            pull=self.pull[span],
            squares=squares,
            counts=counts,
            learned=self.learned[span],
        )

    def after_fit(self, change: Floats) -> Self:
        """The same evidence, about coefficients that a fit has moved by `change`."""
        explained = banded.multiply(self.band, change)
        return replace(
            self,
            pull=self.pull - explained,
            squares=self.squares + change * (explained - 2 * self.pull),
            learned=self.learned + change,
        )

    def normal_equations(self, coefficients: Floats) -> NormalEquations:
        """The sums in terms of y. One that is past the range of float64 reads as its largest."""
        with np.errstate(over="ignore", invalid="ignore"):
            rhs = self.pull + banded.multiply(self.band, coefficients)
            yty = self.squares.sum() + coefficients @ (self.pull + rhs)
        largest = np.finfo(float).max
        return NormalEquations(
            self.rows,
            self.band,
            np.nan_to_num(rhs, nan=largest),
            max(float(np.nan_to_num(yty, nan=largest)), 0.0),
        )

    def check(self, size: int) -> None:
        """Refuse statistics that no rows on a grid of `size` coefficients could have left."""
        for name, model in vars(self.empty(size)).items():
            found, expected = np.asarray(getattr(self, name)), np.asarray(model)
            argument = ("statistics", name)
            if (found.dtype, found.shape) != (expected.dtype, expected.shape):
                raise InvalidInputError.at(
                    argument,
                    f"found {found.dtype} of shape {list(found.shape)},"
                    f" expected {expected.dtype} of shape {list(expected.shape)}",
                )
            limit = np.finfo(float).max if name == "learned" else LARGEST_SUM
            require_all(np.abs(found * 1.0) <= limit, found, argument, f"a size of at most {limit}")
        self._check_counts()
        self._check_band()

    def _check_counts(self) -> None:
        most = np.full(self.counts.shape, np.iinfo(np.intp).max // (2 * self.counts.size))
        most[1 - ORDER :] = 0
        possible = (self.counts >= 0) & (self.counts <= most)
        require_all(possible, self.counts, ("statistics", "counts"), "the number of rows in a cell")

    def _check_band(self) -> None:
        norms = np.sqrt(np.abs(self.band[0]) + np.finfo(float).tiny)
        padded = np.append(norms, np.zeros(ORDER))
        cauchy_schwarz = np.array([norms * padded[k : k + norms.size] for k in range(ORDER)])
        possible = np.abs(self.band) <= cauchy_schwarz * (1 + 1e-6)
        possible[0] &= self.band[0] >= 0
        require_all(possible, self.band, ("statistics", "band"), "an entry of a Gram matrix")
