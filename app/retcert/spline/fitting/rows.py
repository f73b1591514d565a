"""Observations as rows of a least-squares problem in the change to the coefficients."""

from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.grid import combine


class Score(NamedTuple):
    """The errors are RMSE in the unit of y, the mean being weighted by 1/sigma^2."""

    gain: float
    error_before: float
    error_after: float

    @classmethod
    def of(cls, before: float, after: float, weight: float) -> Self:
        """Return the score for these weighted sums of squares, and this sum of weights."""
        before, after, weight = float(before), float(after), float(weight) or 1.0
        ratio = after / before if before else 1.0 if after == 0 else inf
        figures = 1 - ratio, sqrt(before / weight), sqrt(after / weight)
        return cls(*np.nan_to_num(np.where(np.isnan(figures), [-inf, inf, inf], figures)).tolist())


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i asks that `design[:, i]` @ change[cell[i] : cell[i] + 4] be `residual[i]`.

    Both sides are already multiplied by `weight`, which is 1/sigma.
    """

    cell: Indices
    design: Floats
    residual: Floats
    weight: Floats

    def __len__(self) -> int:
        return self.cell.size

    def __getitem__(self, which: Mask | Indices) -> Self:
        return type(self)(*(column[..., which] for column in vars(self).values()))

    def after(self, change: Floats) -> Self:
        return replace(self, residual=self.residual - combine(change, self.cell, self.design))

    def reached_by(self, coefficients: Mask) -> Mask:
        return combine(coefficients.astype(float), self.cell, np.abs(self.design)) > 0

    def statistics(self, size: int) -> Statistics:
        total = banded.summing_by(self.cell, size)
        return Statistics(
            band=banded.gram(self.cell, self.design, size),
            pull=banded.project(self.cell, self.design, self.residual, size),
            squares=total(self.residual**2),
            counts=total(np.ones(len(self))).astype(np.intp),
            learned=np.zeros(size),
        )

    def score(self, residual_after: Floats) -> Score:
        """Return how much better `residual_after` is than the present residual."""
        return Score.of(*(float(c @ c) for c in (self.residual, residual_after, self.weight)))
