"""QR and Cholesky factorisations from bare LAPACK, as wrappers are slow on small matrices."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dgeqp3, dgeqrt, dormqr, dpotrf, dpotrs, dtrtrs

from retcert.arrays import Floats, Indices

PANEL = 64
"""How many columns a QR factorisation takes at a time."""

BAND = 256
"""How many columns of a Gram matrix are formed at a time, skipping the zeros above them."""


@dataclass(frozen=True, eq=False)
class QR:
    """matrix[:, `order`] = Q `triangle`. The square Q is never formed, only applied."""

    reflectors: Floats
    scales: Floats
    triangle: Floats
    order: Indices

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        size = min(matrix.shape)
        panel, steps = min(size, PANEL), np.arange(size)
        reflectors, blocks, _ = dgeqrt(panel, matrix)
        return cls._of(reflectors, blocks[steps % panel, steps], np.arange(matrix.shape[1]))

    @classmethod
    def revealing(cls, matrix: Floats) -> Self:
        """Factorise, pivoting (thrice as slow) only if a column is small or nearly dependent."""
        plain = cls.of(matrix)
        if np.abs(plain.triangle.diagonal()).min() > 1e-4 * np.abs(plain.triangle).max():
            return plain
        return cls.pivoted(matrix)

    @classmethod
    def pivoted(cls, matrix: Floats) -> Self:
        workspace = (PANEL + 2) * (matrix.shape[1] + 1)
        reflectors, order, scales, _, _ = dgeqp3(matrix, workspace)
        return cls._of(reflectors, scales, order.astype(np.intp) - 1)

    @classmethod
    def _of(cls, reflectors: Floats, scales: Floats, order: Indices) -> Self:
        size = len(scales)
        return cls(reflectors[:, :size], scales, np.tril(reflectors[:size].T).T, order)

    def rotate(self, columns: Floats) -> Floats:
        """Return Q' @ columns."""
        return self._apply("T", columns)

    def restore(self, columns: Floats) -> Floats:
        """Return Q @ columns."""
        return self._apply("N", columns)

    def _apply(self, transposed: str, columns: Floats) -> Floats:
        workspace = PANEL * (columns.shape[1] + PANEL + 1) if columns.shape[1] > 4 else 4
        product, _, info = dormqr("L", transposed, self.reflectors, self.scales, columns, workspace)
        return lapack_result(product, info)


@dataclass(frozen=True, eq=False)
class Cholesky:
    """`root` @ `root`.T is rows' rows + diag(diagonal). Only its lower triangle is meaningful."""

    root: Floats

    @classmethod
    def of(cls, rows: Floats, diagonal: Floats) -> Self:
        upper = _upper_gram(rows)
        on_diagonal = upper.reshape(-1)[:: len(upper) + 1]
        on_diagonal += diagonal
        least_pivots = 1e-12 * on_diagonal
        root, failed = dpotrf(upper.T, lower=1, clean=0, overwrite_a=1)
        if failed or np.count_nonzero(root.diagonal() ** 2 < least_pivots):
            # The product has rounded the diagonal away. QR is slower, but never forms it.
            return cls(QR.of(np.vstack([rows, np.diag(np.sqrt(diagonal))])).triangle.T)
        return cls(root)

    def solve(self, columns: Floats) -> Floats:
        return lapack_result(*dpotrs(self.root, columns, lower=1))

    def half_solve(self, columns: Floats, *, transposed: bool = False) -> Floats:
        return lapack_result(*dtrtrs(self.root, columns, lower=1, trans=int(transposed)))


class WoodburySolver:
    """Solves with I + G G', by factorising the smaller of that and I + G'G (Woodbury)."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.tall = matrix, len(matrix) > matrix.shape[1]
        self.smaller = Cholesky.of(matrix if self.tall else matrix.T, np.ones(min(matrix.shape)))

    def solve(self, vector: Floats) -> Floats:
        if not self.tall:
            return self.smaller.solve(vector)
        # The subtraction cancels, and one round of refinement wins the digits back.
        first = self._complement(vector)
        return first + self._complement(vector - first - self.matrix.dot(first.dot(self.matrix)))

    def _complement(self, vector: Floats) -> Floats:
        explained: Floats = self.matrix.dot(self.smaller.solve(vector.dot(self.matrix)))
        return vector - explained


def _upper_gram(rows: Floats) -> Floats:
    size = rows.shape[1]
    if size <= BAND:
        return np.asarray(rows.T.dot(rows))
    upper = np.zeros((size, size))
    for start in range(0, size, BAND):
        stop = start + BAND
        below = rows[rows[:, start:stop].any(axis=1).argmax() :]
        np.matmul(below[:, :stop].T, below[:, start:stop], out=upper[:stop, start:stop])
    return upper


def lapack_result(result: Floats, info: int) -> Floats:
    """Return a LAPACK routine's `result`, or raise if its `info` reports a failure."""
    if info:
        raise np.linalg.LinAlgError
    return result
