"""The singular value decomposition that ranks, fits and metrics are all read from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import EPSILON


def rank_tolerance(matrix: Floats, norm: float) -> float:
    """Singular values up to this may be rounding in a matrix computed from one of size `norm`."""
    return max(*matrix.shape, 8) * EPSILON * float(norm)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A matrix as `left` [n, rank] @ diag(`values`) @ `right` [rank, p], rounding left out."""

    left: Floats
    values: Floats
    right: Floats

    @classmethod
    def of(cls, matrix: Floats, source_norm: float = 0.0) -> Self:
        """`source_norm` is the size of what `matrix` was computed from, if that cancelled."""
        # The matrices here are wide, and LAPACK is quicker on tall ones.
        right, values, left = np.linalg.svd(matrix.T, full_matrices=False)
        tolerance = rank_tolerance(matrix, values.max(initial=source_norm))
        rank = np.count_nonzero(values > tolerance)
        return cls(left[:rank].T, values[:rank], right[:, :rank].T)

    @property
    def rank(self) -> int:
        return len(self.values)
