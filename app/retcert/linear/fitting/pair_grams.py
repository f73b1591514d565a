"""The products A_l' A_m of all pairs of operators, from which each Newton step sums its Hessian."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtpttr, dtrttp

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.factors import lapack_result
from retcert.linear.proof.budget import Budget

MOST_OPERATORS = 8
"""The products cost as much as one Hessian for each operator, and a solve takes about so many."""

MOST_NUMBERS = 2**25
MOST_TIMES_THE_OPERATORS = 3


def pair_numbers(budget: Budget) -> int:
    """Return how many numbers the products take at most, or 0 if they are not to be formed."""
    count, retained, features = budget.operators.shape
    order = min(count * retained, features)
    numbers = count * (count + 1) * order * (order + 1) // 4
    most = min(MOST_NUMBERS, MOST_TIMES_THE_OPERATORS * budget.operators.size)
    # With eta, the frame depends on the target, so products could not be used again.
    return numbers if count <= MOST_OPERATORS and numbers <= most and budget.eta == 0 else 0


@dataclass(frozen=True, eq=False)
class PairGrams:
    """A row for each l <= m: the packed lower triangle of A_l' A_m + A_m' A_l, halved if l = m."""

    packed: Floats
    order: int
    pairs: tuple[Indices, ...]
    """Each row's l and m."""

    @classmethod
    def of(cls, operators: Floats) -> Self:
        """Multiply out `operators` [r, m + 1, q]."""
        _, count, order = operators.shape
        pairs = np.triu_indices(count)
        packed = np.empty((len(pairs[0]), order * (order + 1) // 2))
        for row, left, right in zip(packed, *pairs, strict=True):
            product = operators[:, left].T @ operators[:, right]
            symmetric = product if left == right else product + product.T
            row[:] = lapack_result(*dtrttp(symmetric.T, uplo="L"))
        return cls(packed, order, pairs)

    def weighted(self, multiplier: Floats) -> Floats:
        """Return the upper triangle of the sum of multiplier[l, m] A_l' A_m."""
        total = multiplier[self.pairs].dot(self.packed)
        return lapack_result(*dtpttr(self.order, total, uplo="L")).T
