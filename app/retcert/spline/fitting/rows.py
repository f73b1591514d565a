"""Observations as rows of a least-squares problem in the change to the coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import norm

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.grid import ORDER, combine

PAIRS = tuple(combinations_with_replacement(range(ORDER), 2))
ALONE = 1e-10


class Score(NamedTuple):
    """The errors are RMSE in the unit of y, the mean being weighted by 1/sigma^2."""

    gain: float
    error_before: float
    error_after: float


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i asks that `design[:, i]` @ change[cell[i] : cell[i] + 4] be `residual[i]`.

    Both sides are already multiplied by `weight`, which is 1/sigma. It stands for `count[i]` of the
    rows that were sent: one, unless its cell was crowded.
    """

    cell: Indices
    design: Floats
    residual: Floats
    weight: Floats
    count: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(column, axis=-1) for column in columns))

    @property
    def total(self) -> int:
        return round(float(self.count.sum()))

    def __len__(self) -> int:
        return self.cell.size

    def __getitem__(self, which: Mask | Indices | slice) -> Self:
        return type(self)(*(column[..., which] for column in vars(self).values()))

    def where(self, kept: Mask) -> Self:
        return self if kept.all() else self[kept]

    def scaled(self, factors: Floats) -> Self:
        weighted = (column * factors for column in (self.design, self.residual, self.weight))
        design, residual, weight = weighted
        return replace(self, design=design, residual=residual, weight=weight)

    def mean(self, terms: Floats) -> float:
        """Over the rows that were sent, of `terms` such as the squares of residuals."""
        return float(terms.sum() / self.count.sum())

    def after(self, change: Floats) -> Self:
        return replace(self, residual=self.residual - combine(change, self.cell, self.design))

    def reached_by(self, coefficients: Mask) -> Mask:
        reached = np.zeros(len(self), bool)
        for offset in range(ORDER):
            reached |= coefficients[offset:][self.cell] & (self.design[offset] != 0)
        return reached

    def held_out(self, change: Floats, covariance: Floats, fitted: Mask) -> tuple[Floats, Floats]:
        """Each row's residual under a linear fit made without it, and its variance in noise units.

        That is leave-one-out cross-validation in closed form, given the band of the fit's
        `covariance`. The rows that one stands for share its leverage.
        """
        leverage = np.zeros(len(self))
        for i, j in PAIRS:
            entries = covariance[j - i, i:][self.cell]
            leverage += (1 if i == j else 2) * entries * self.design[i] * self.design[j]
        leverage /= self.count
        inflation = 1 / np.maximum(1 - leverage, ALONE)
        residual = self.after(change).residual
        np.multiply(residual, inflation, out=residual, where=fitted)
        # Without a row that alone determines part of the fit, the curve there stays as it is.
        np.copyto(residual, self.residual, where=fitted & (1 - leverage < ALONE))
        return residual, np.where(fitted, inflation, 1 + np.abs(leverage))

    def statistics(self, size: int, earlier: Statistics | None = None) -> Statistics:
        """Their sums. `earlier` ones of the same rows lend the band, which no change alters."""
        sums = Statistics.empty(size)
        cells = size - ORDER + 1

        def by_cell(terms: Floats) -> Floats:
            return np.bincount(self.cell, terms, cells).astype(float, copy=False)

        if earlier is None:
            for i, j in PAIRS:
                sums.band[j - i, i : i + cells] += by_cell(self.design[i] * self.design[j])
            sums.counts[:cells] = np.rint(by_cell(self.count))
        else:
            sums = replace(sums, band=earlier.band, counts=earlier.counts)
        for i in range(ORDER):
            sums.pull[i : i + cells] += by_cell(self.design[i] * self.residual)
        sums.squares[:cells] = by_cell(self.residual**2)
        return sums

    def score(self, residual_after: Floats) -> Score:
        """How much better `residual_after` is than the present residual."""
        if not len(self):
            return Score(0.0, 0.0, 0.0)
        # BLAS scales as it sums, so these norms neither overflow nor underflow.
        before, after, total = (
            float(norm(column, check_finite=False))
            for column in (self.residual, residual_after, self.weight)
        )
        ratio = after / before if before else 1.0 if after == 0 else np.inf
        gain, error_after = np.nan_to_num([1 - ratio * ratio, after / total], nan=np.inf)
        return Score(float(np.nan_to_num(gain)), before / total, float(np.nan_to_num(error_after)))
