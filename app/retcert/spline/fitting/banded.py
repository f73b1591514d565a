"""Symmetric matrices in LAPACK's lower band form: `band[k, j]` is the entry at (j + k, j).

Entries that would lie past the end of the matrix are 0.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from retcert.arrays import Floats, Indices
from retcert.spline.proof.grid import ORDER


def summing_by(cell: Indices, cells: int) -> Callable[[Floats], Floats]:
    """Return a function that totals a term of each row, by the row's cell."""
    # Sorted rows come in runs, which `bincount` alone would add at a third of the speed.
    (first,) = np.nonzero(np.append(cell.size > 0, cell[1:] != cell[:-1]))
    runs = cell[first]
    return lambda terms: np.bincount(runs, np.add.reduceat(terms, first), cells).astype(float)


def gram(cell: Indices, design: Floats, size: int) -> Floats:
    """Return the band of Z'Z, where row i of Z has `design[:, i]` from column `cell[i]` on."""
    band, cells = np.zeros((ORDER, size)), size - ORDER + 1
    total = summing_by(cell, cells)
    for i in range(ORDER):
        for j in range(i, ORDER):
            band[j - i, i : i + cells] += total(design[i] * design[j])
    return band


def project(cell: Indices, design: Floats, vector: Floats, size: int) -> Floats:
    """Return Z'v, for Z as in `gram`."""
    product, cells = np.zeros(size), size - ORDER + 1
    total = summing_by(cell, cells)
    for i in range(ORDER):
        product[i : i + cells] += total(design[i] * vector)
    return product


def multiply(band: Floats, vector: Floats) -> Floats:
    product: Floats = band[0] * vector
    for offset in range(1, len(band)):
        diagonal = band[offset, :-offset]
        product[offset:] += diagonal * vector[:-offset]
        product[:-offset] += diagonal * vector[offset:]
    return product


def block(band: Floats, part: slice) -> Floats:
    """The matrix with only these rows and columns."""
    kept = band[:, part].copy()
    for offset in range(1, len(band)):
        kept[offset, -offset:] = 0
    return kept


def solve(band: Floats, rhs: Floats) -> tuple[Floats, Floats] | None:
    """The Cholesky factor and the solution, or None if the matrix is not positive definite."""
    factor, solution, failed = lapack.dpbsv(band, rhs, lower=1)
    return None if failed else (factor, solution)


def inverse(factor: Floats) -> Floats:
    """The band of the inverse of LL', in linear time, from the Cholesky factor L.

    Takahashi's equations, L'S = inv(L) on and above the diagonal, involve no entry of S outside
    the band. Taken column by column, those entries solve one banded triangular system.
    """
    width, size = factor.shape
    reach = (width - 1) ** 2
    system = np.zeros((reach + 1, width * (size + width)), order="F")
    for offset in range(width):
        for k in range(width):
            unknown = width * min(k, offset) + abs(k - offset)
            system[reach + offset - unknown, unknown::width][:size] = factor[k]
    rhs = np.zeros((size, width))
    rhs[:, 0] = 1 / factor[0]
    entries, _ = lapack.dtbtrs(system[:, : rhs.size], rhs.reshape(-1, 1))
    return np.ascontiguousarray(entries.reshape(size, width).T)
