"""A singular value decomposition, truncated at the numerical rank."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import EPSILON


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
        # The matrices here are wide, and LAPACK is quicker on tall ones.
        right, values, left = np.linalg.svd(matrix.T, full_matrices=False)
        tolerance = rank_tolerance(matrix, values.max(initial=source_norm))
        rank = np.count_nonzero(values > tolerance)
        return cls(left[:rank].T, values[:rank], right[:, :rank].T)

    @property
    def rank(self) -> int:
        return len(self.values)
