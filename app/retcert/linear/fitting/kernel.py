"""Computes the operators' rank, their common null space, and a sparse update within it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dgetrf, dgetri, dlaswp

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.factors import PANEL, QR, lapack_result, pivoted_triangle
from retcert.linear.fitting.overflow import column_lengths, peak, unit_rows
from retcert.linear.fitting.spectrum import rank_tolerance, singular_values

LEAST_COLUMN = 2.0**-10
"""A column with no entry above this, in rows of length 1, is raised to it."""


@dataclass(frozen=True, eq=False)
class Circuit:
    """A minimal set of dependent columns, and the unit kernel `update` on them."""

    support: Indices
    update: Floats


@dataclass(frozen=True, eq=False)
class Analysis:
    """`singular_values` and `tolerance` are those of the equilibrated `Kernel.stack`."""

    rank: int
    nullity: int
    exhausted: bool
    singular_values: Floats
    tolerance: float
    circuit: Circuit | None
    kernel: Floats | None


class Kernel:
    """The common kernel of `operators` [..., r, p], whatever the units of rows and columns.

    The `stack` is equilibrated: each row is brought to length 1, and then each column is
    divided by its entry of `column_scales`.
    """

    def __init__(self, operators: Floats) -> None:
        self.stack = unit_rows(operators.reshape(-1, operators.shape[-1]))
        self.column_scales = np.minimum(peak(self.stack, axis=0)[0] / LEAST_COLUMN, 1.0)
        self.stack /= self.column_scales
        self.singular_values = singular_values(self.stack)
        self.tolerance = rank_tolerance(self.stack, self.singular_values[0])
        self.rank = int(np.count_nonzero(self.singular_values > self.tolerance))
        self.nullity = len(self.column_scales) - self.rank

    def coordinates(self, columns: Floats) -> Floats:
        """Return the coordinates of `columns` [p, n] in an orthonormal basis of the kernel."""
        return self._factors.rotate(columns)[self.rank :]

    def updates(self, coordinates: Floats) -> Floats:
        """Return the updates [p, n] that have these `coordinates` [nullity, n]."""
        padded = np.zeros((self.rank + self.nullity, coordinates.shape[1]), order="F")
        padded[self.rank :] = coordinates
        return self._factors.restore(padded)

    @cached_property
    def _factors(self) -> QR:
        """A QR factorisation whose first `rank` columns of Q span the rows of the operators."""
        rows = self.stack
        if 0 < self.rank < len(rows):
            rows = np.linalg.svd(rows, full_matrices=False).Vh[: self.rank]
        return QR.of((rows * self.column_scales).T)


def analyze(operators: Floats, *, basis: bool) -> Analysis:
    """Return the numerical rank of `operators` [m + 1, r, p], and their common kernel."""
    kernel = Kernel(operators)
    nullity, columns = kernel.nullity, None
    if basis:
        columns = kernel.updates(np.eye(nullity)) if nullity else np.empty((kernel.rank, 0))
    return Analysis(
        rank=kernel.rank,
        nullity=nullity,
        exhausted=nullity == 0,
        singular_values=kernel.singular_values,
        tolerance=kernel.tolerance,
        circuit=_circuit(kernel) if nullity else None,
        kernel=None if columns is None else np.ascontiguousarray(columns),
    )


def _circuit(kernel: Kernel) -> Circuit:
    """Return the smallest of the circuits that one column forms with a basis of the columns.

    A column is a combination of the basis in only one way, so those that it needs are minimal
    whether or not the columns are full spark. The smallest circuit of all is NP-hard to find.
    """
    stack, rank = kernel.stack, kernel.rank
    update = np.zeros(stack.shape[1])
    untouched = np.flatnonzero(~stack.any(axis=0))
    if untouched.size:
        update[untouched[0]] = 1.0
        return Circuit(untouched[:1], update)

    sizes = column_lengths(stack)
    rows = (stack if rank == len(stack) else _independent_rows(stack, rank)) / sizes
    order, shares, distances = _column_basis(rows)
    # Leaving a basis column out leaves its share of its distance from the other basis columns.
    lengths = np.hypot(1, column_lengths(shares))
    needed = np.abs(shares) * distances[:, None] > rank_tolerance(stack, 1.0) * lengths
    extra = int(needed.sum(axis=0).argmin())

    members = order[np.append(np.flatnonzero(needed[:, extra]), rank + extra)]
    weights: NDArray[np.floating] = shares[:, extra]
    if len(members) <= rank:
        weights = np.linalg.lstsq(rows[:, members[:-1]], rows[:, members[-1]])[0]
    sizes = (sizes * kernel.column_scales)[members]
    update[members] = np.append(-weights, 1.0) * (sizes.min() / sizes)
    update /= peak(update)
    return Circuit(np.sort(members), update / np.linalg.norm(update))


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
    inverse = lapack_result(*dgetri(square, np.arange(size), PANEL * size, overwrite_lu=1))
    return order, shares, 1 / column_lengths(inverse)
