"""Computes singular values from a Gram matrix, in half the time of an SVD or less.

Squaring drowns the small ones, so those come from an SVD of the matrix along their own axes.
"""

import numpy as np
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, solve_banded
from scipy.linalg.lapack import dormqr, dsytrd

from retcert.arrays import Floats
from retcert.linear.fitting.factors import PANEL, QR, lapack_result, lower_gram

LEAST_SQUARE = 1e-6
"""An eigenvalue above this share of the largest gives its singular value to about 1e-10."""

MOST_SMALL = 0.3
"""If a larger share of the values are small, an SVD of the whole matrix is quicker."""


def singular_values(matrix: Floats) -> Floats:
    """Return them in falling order, for a `matrix` whose largest entries are about 1."""
    tall = matrix if len(matrix) > matrix.shape[1] else matrix.T
    gram = _Tridiagonal(lower_gram(tall))
    squares = eigvalsh_tridiagonal(gram.diagonal, gram.beside, lapack_driver="sterf")
    small = int(np.count_nonzero(squares <= LEAST_SQUARE * squares[-1]))
    if small > MOST_SMALL * len(squares):
        return _by_svd(tall)
    values = np.sqrt(squares[small:])
    if small:
        values = np.append(values, _by_svd(_along_least_axes(tall, gram, small, squares[-1])))
    return np.sort(values)[::-1]


def _by_svd(tall: Floats) -> Floats:
    if len(tall) > 1.3 * tall.shape[1]:
        # LAPACK would do this only for a taller matrix, and with a slower QR.
        tall = QR.of(tall).triangle
    return np.asarray(np.linalg.svd(tall, compute_uv=False), float)


class _Tridiagonal:
    """A symmetric matrix as Q T Q', where T has a `diagonal` and the entries `beside` it."""

    def __init__(self, lower: Floats) -> None:
        self._packed, self.diagonal, self.beside, self._scales, _ = dsytrd(
            lower, lower=1, lwork=PANEL * len(lower), overwrite_a=1
        )

    def least_axes(self, count: int) -> Floats:
        """Return the eigenvectors of T for its `count` least eigenvalues."""
        least = 0, count - 1
        _, axes = eigh_tridiagonal(self.diagonal, self.beside, select="i", select_range=least)
        return np.asarray(axes, float)

    def turn(self, transposed: str, columns: Floats) -> Floats:
        """Return Q @ columns for "N", and Q' @ columns for "T". Q leaves the first row alone."""
        reflectors, workspace = self._packed[1:, :-1], PANEL * (columns.shape[1] + PANEL + 1)
        rest, _, info = dormqr("L", transposed, reflectors, self._scales, columns[1:], workspace)
        return np.vstack([columns[:1], lapack_result(rest, info)])

    def solve(self, columns: Floats, shift: float) -> Floats:
        """Return inv(T + `shift` I) @ columns."""
        bands = [np.append(0, self.beside), self.diagonal + shift, np.append(self.beside, 0)]
        return np.asarray(solve_banded((1, 1), bands, columns))


def _along_least_axes(tall: Floats, gram: _Tridiagonal, count: int, top: float) -> Floats:
    """Return `tall` times the `count` least eigenvectors of its `gram`, whose norm is `top`.

    Rounding has leant them towards the others, by enough to pass a kernel off as rank. One step of
    refinement, with the residual taken from `tall` itself, takes that out.
    """
    axes = gram.least_axes(count)
    images: Floats = tall @ gram.turn("N", axes)
    residual = gram.turn("T", tall.T @ images)
    residual -= axes @ (axes.T @ residual)
    # The shift is far below the other eigenvalues, and far above their rounding.
    lean = gram.solve(residual, 1e-4 * LEAST_SQUARE * top)
    refined: Floats = images - tall @ gram.turn("N", lean)
    return refined
