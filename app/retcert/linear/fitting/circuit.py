"""Finds a minimal set of dependent columns, and the combination of them that vanishes."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dgetrf, dgetrs, dlaswp

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.factors import QR, lapack_result, pivoted_triangle, probes
from retcert.linear.fitting.overflow import column_lengths
from retcert.linear.fitting.spectrum import rank_tolerance
from retcert.rounding import lengths

PROBES = 32
"""So many random vectors measure the rows of an inverse, to about an eighth of their lengths."""


def smallest_circuit(stack: Floats, rank: int) -> tuple[Indices, Floats]:
    """Return the columns and weights of the smallest circuit that one column forms with a basis.

    A column is a combination of the basis in only one way, so those that it needs are minimal
    whether or not the columns are full spark. The smallest circuit of all is NP-hard to find.
    """
    sizes = lengths(stack.T)
    if not sizes.all():
        return np.array([sizes.argmin()]), np.ones(1)
    rows = (stack if rank == len(stack) else _independent_rows(stack, rank)) / sizes
    order, shares, distances = _column_basis(rows)
    # Leaving a basis column out leaves its share of its distance from the other basis columns.
    losses = np.abs(shares) * distances[:, None]
    rounding = rank_tolerance(stack, 1.0) * np.hypot(1, lengths(shares.T))
    needed = np.count_nonzero(losses > rounding, axis=0)
    extra = needed.argmin()

    members, weights = np.append(order[:rank], order[rank + extra]), shares[:, extra]
    if needed[extra] < rank:
        members[:rank] = members[np.argsort(-losses[:, extra])]
        weights = _shortest_combination(rows[:, members], needed[extra], rounding[extra])
        members = np.append(members[: len(weights)], members[-1])
    return members, np.append(-weights, 1.0) / sizes[members]


def _shortest_combination(columns: Floats, least: int, rounding: float) -> Floats:
    """Return the weights of the fewest leading columns, `least` or more, that give the last.

    Nearly dependent columns can stand in for one another, so those that can be left out one at a
    time cannot always be left out together.
    """
    triangle = QR.of(columns).triangle
    misses = np.hypot.accumulate(triangle[::-1, -1])
    count = max(least, int(np.count_nonzero(misses > rounding)))
    return np.asarray(solve_triangular(triangle[:count, :count], triangle[:count, -1]))


def _independent_rows(stack: Floats, rank: int) -> Floats:
    """Return `rank` rows whose columns have the same lengths and angles as the `stack`'s."""
    triangle, order = pivoted_triangle(stack)
    return triangle[:rank, np.argsort(order)]


def _column_basis(rows: Floats) -> tuple[Indices, Floats, Floats]:
    """Choose a basis among the columns of independent `rows` [n, p], by a pivoted LU factorisation.

    Return an order of the columns that begins with the basis, the others' coordinates in it
    [n, p - n], and each basis column's distance from the span of the rest of the basis.
    """
    size = len(rows)
    factors, swaps, info = dgetrf(rows.T)
    square = np.asfortranarray(lapack_result(factors, info)[:size])
    order = dlaswp(np.arange(len(factors), dtype=float)[:, None], swaps)[:, 0].astype(np.intp)
    # The basis is (L U)', and the other columns are (M U)' for the rest M of the lower factor.
    shares = dtrsm(1.0, square, factors[size:], side=1, lower=1, diag=1).T
    images = lapack_result(*dgetrs(square, np.arange(size), probes(size, PROBES), trans=1))
    return order, shares, 1 / column_lengths(images.T)
