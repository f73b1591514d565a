"""Computes the operators' rank, their common null space, and a sparse update within it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.circuit import smallest_circuit
from retcert.linear.fitting.factors import QR
from retcert.linear.fitting.overflow import length, peak, unit_rows
from retcert.linear.fitting.singular_values import singular_values
from retcert.linear.fitting.spectrum import rank_tolerance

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
    members, weights = smallest_circuit(kernel.stack, kernel.rank)
    scales, update = kernel.column_scales[members], np.zeros(len(kernel.column_scales))
    update[members] = weights * (scales.min() / scales)
    return Circuit(np.sort(members), update / length(update))
