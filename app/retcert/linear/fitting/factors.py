"""QR and Cholesky factorisations from bare LAPACK, as wrappers are slow on small matrices."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dgemqrt, dgeqp3, dgeqrt, dormqr, dpotrf, dpotrs, dtrtrs, spotrf

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.overflow import finite, length, peak

PANEL = 64
"""How many columns a QR factorisation takes at a time."""

BAND = 256
"""How many columns of a Gram matrix are formed at a time, skipping the zeros above them."""

MILD = 1e4
"""A matrix is mild if its diagonal is at most this many times a bound below its eigenvalues.

Rounding it to float32 then changes no eigenvalue by more than a few per cent.
"""

LEAST_VARIANCE = 1e-5
"""A Gram matrix stands in for its columns if, at length 1, it shows no eigenvalue below this.

Rounding it then changes what is computed from it by about 1e-11 of itself. The eigenvalue is
estimated, and may be several times smaller.
"""


@dataclass(frozen=True, eq=False)
class QR:
    """matrix[:, `order`] = Q `triangle`. The square Q is never formed, only applied."""

    packed: Floats
    """As LAPACK leaves it: the triangle, and Q's reflectors below it."""
    blocks: Floats
    """What applies the reflectors a panel at a time."""
    order: Indices

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        packed, blocks, _ = dgeqrt(min(*matrix.shape, PANEL), matrix)
        return cls(packed, blocks, np.arange(matrix.shape[1]))

    @classmethod
    def revealing(cls, matrix: Floats) -> Self:
        """Factorise, pivoting (thrice as slow) only if a column is small or nearly dependent."""
        plain = cls.of(matrix)
        triangle = plain.triangle
        # The first axis may dwarf the others, as an intercept's does, and still be in its place.
        if np.abs(triangle.diagonal()).min() > 1e-4 * peak(triangle[1:]).item():
            return plain
        order = pivoted_triangle(triangle)[1]
        return replace(cls.of(matrix[:, order]), order=order)

    @property
    def triangle(self) -> Floats:
        return _upper_triangle(self.packed)

    def rotate(self, columns: Floats) -> Floats:
        """Return Q' @ columns."""
        return self._apply("T", columns)

    def restore(self, columns: Floats) -> Floats:
        """Return Q @ columns."""
        return self._apply("N", columns)

    def _apply(self, transposed: str, columns: Floats) -> Floats:
        reflectors = self.packed[:, : self.blocks.shape[1]]
        if columns.shape[1] > 4 or len(self.blocks) < PANEL:
            return lapack_result(*dgemqrt(reflectors, self.blocks, columns, trans=transposed))
        # For few columns, taking the reflectors one at a time reads each from memory only once.
        steps = np.arange(reflectors.shape[1])
        scales = self.blocks[steps % PANEL, steps]
        product, _, info = dormqr("L", transposed, reflectors, scales, columns, 4)
        return lapack_result(product, info)


def pivoted_triangle(matrix: Floats) -> tuple[Floats, Indices]:
    """Return R of the QR of matrix[:, order], and the order: the most independent columns first."""
    packed, order, *_ = dgeqp3(matrix, (PANEL + 2) * (matrix.shape[1] + 1))
    return _upper_triangle(packed), order.astype(np.intp) - 1


def _upper_triangle(packed: Floats) -> Floats:
    return np.tril(packed[: min(packed.shape)].T).T


@dataclass(frozen=True, eq=False)
class Cholesky:
    """`root` @ `root`.T is rows' rows + diag(diagonal). Only its lower triangle is meaningful."""

    root: Floats

    @classmethod
    def of(cls, rows: Floats, diagonal: Floats) -> Self:
        return cls.of_gram(upper_gram(rows), diagonal) or cls.by_qr(rows, diagonal)

    @classmethod
    def of_gram(cls, upper: Floats, diagonal: Floats, *, rough: bool = False) -> Self | None:
        """Use up the `upper` triangle of rows' rows. Return None if it drowns the diagonal.

        A `rough` factor may be off by a few per cent, which float32 can give in half the time.
        """
        on_diagonal = upper.reshape(-1)[:: len(upper) + 1]
        on_diagonal += diagonal
        least_pivots = 1e-12 * on_diagonal
        is_mild = rough and 1e-20 < on_diagonal.max() < min(MILD * diagonal.min(), 1e20)
        root, failed = (spotrf if is_mild else dpotrf)(upper.T, lower=1, clean=0, overwrite_a=1)
        root = root.astype(float, copy=False)
        if failed or np.count_nonzero(root.diagonal() ** 2 > least_pivots) < len(root):
            return None
        return cls(root)

    @classmethod
    def by_qr(cls, rows: Floats, diagonal: Floats) -> Self:
        """Factorise without forming the product, which is slower but rounds nothing away."""
        return cls(QR.of(np.vstack([rows, np.diag(np.sqrt(diagonal))])).triangle.T)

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


def qr_triangle(matrix: Floats) -> Floats:
    """Return R of the `matrix`'s QR. From a Gram matrix it takes a third of the time."""
    gram = _faithful_gram(matrix)
    return finite(QR.of(matrix).triangle) if gram is None else gram.root.T


def _faithful_gram(matrix: Floats) -> Cholesky | None:
    """Return the factor of matrix' matrix, or None if that would lose too many digits."""
    if len(matrix) < matrix.shape[1]:
        return None
    gram = lower_gram(matrix)
    sizes = np.sqrt(gram.diagonal())[:, None]
    if not 1e-100 < sizes.min() <= sizes.max() < 1e100:
        return None
    root, failed = dpotrf(gram, lower=1, overwrite_a=1)
    if failed:
        return None
    # Inverse iteration: the squared ratio of these lengths estimates the least eigenvalue.
    factor = Cholesky(root)
    once = factor.half_solve(sizes * probes(len(root), 4))
    twice = sizes * factor.half_solve(once, transposed=True)
    return factor if length(once) > LEAST_VARIANCE**0.5 * length(twice) else None


@lru_cache(maxsize=4)
def probes(size: int, count: int) -> Floats:
    """Return fixed random columns [size, count] whose outer product is I on average."""
    return np.random.default_rng(0).normal(scale=count**-0.5, size=(size, count))


def upper_gram(rows: Floats) -> Floats:
    """Return rows' rows, of which only the upper triangle is meaningful."""
    size = rows.shape[1]
    if size <= BAND:
        return lower_gram(rows).T
    upper = np.zeros((size, size))
    for start in range(0, size, BAND):
        stop = start + BAND
        below = rows[rows[:, start:stop].any(axis=1).argmax() :]
        np.matmul(below[:, :stop].T, below[:, start:stop], out=upper[:stop, start:stop])
    return upper


def lower_gram(rows: Floats) -> Floats:
    """Return the lower triangle of rows' rows, read in place. An overflow does not raise."""
    if rows.flags.c_contiguous:
        return np.asarray(dsyrk(1.0, rows.T, lower=1))
    return np.asarray(dsyrk(1.0, rows, trans=1, lower=1))


def lapack_result(result: Floats, info: int) -> Floats:
    """Return a LAPACK routine's `result`, or raise if its `info` reports a failure."""
    if info:
        raise np.linalg.LinAlgError
    return result
