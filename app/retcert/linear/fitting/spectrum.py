"""A singular value decomposition that is cut at the numerical rank."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats
from retcert.linear.fitting.factors import LEAST_VARIANCE
from retcert.rounding import EPSILON, lengths


def rank_tolerance(matrix: Floats, norm: float) -> float:
    """Return the largest singular value that may be rounding, in a matrix of this `norm`."""
    return max(*matrix.shape, 8) * EPSILON * float(norm)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A matrix as `left` [n, rank] @ diag(`values`) @ `right` [rank, p], rounding left out."""

    left: Floats
    values: Floats
    right: Floats

    @classmethod
    def of(cls, matrix: Floats, source_norm: float = 0.0) -> Self:
        """Decompose `matrix`. If cancellation made it, `source_norm` is the size before that."""
        if (spectrum := cls._from_gram(matrix, source_norm)) is not None:
            return spectrum
        # The matrices here are wide, and LAPACK is quicker on tall ones.
        right, values, left = np.linalg.svd(matrix.T, full_matrices=False)
        tolerance = rank_tolerance(matrix, values.max(initial=source_norm))
        rank = np.count_nonzero(values > tolerance)
        return cls(left[:rank].T, values[:rank], right[:, :rank].T)

    @classmethod
    def _from_gram(cls, matrix: Floats, source_norm: float) -> Self | None:
        """Return the SVD from `matrix` @ `matrix`.T, which takes a third of the time.

        Return None for a tall matrix, or if a value above rounding is too small to be squared.
        """
        if len(matrix) > 1.3 * matrix.shape[1]:
            return None
        left = np.linalg.eigh(matrix @ matrix.T).eigenvectors[:, ::-1]
        right = left.T @ matrix
        values = lengths(right)
        kept = values > rank_tolerance(matrix, values.max(initial=source_norm))
        if (values[kept] ** 2 < LEAST_VARIANCE * values[0] ** 2).any():
            return None
        return cls(left[:, kept], values[kept], right[kept] / values[kept, None])

    @property
    def rank(self) -> int:
        return len(self.values)
