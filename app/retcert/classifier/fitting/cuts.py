"""Solves the projection's quadratic program: the shortest move that meets its cutting planes.

Cut i asks that (e_label - e_rival)' M z_i >= needs_i of the move M [k, q]. The move is a
non-negative combination of the cuts' own matrices, so it is found in the dual, where the Gram entry
of two cuts is z_i . z_j times the product of their class differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, cholesky, solve_triangular
from scipy.sparse import csr_array

from retcert.arrays import Floats, Indices, Mask

MOST_DENSE = 2500
"""Of more cuts than this, the Gram matrix is not formed."""

_RIDGE = 2.0**-44
"""Lets the Gram matrix be factored when cuts are parallel, or more than the dimensions."""
_PIVOTS = 12


@dataclass(frozen=True, eq=False)
class Cuts:
    points: Floats
    """[m, q]: the z_i, of length 1."""
    labels: Indices
    rivals: Indices

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: Mask) -> Self:
        return type(self)(self.points[rows], self.labels[rows], self.rivals[rows])

    def leads(self, matrix: Floats) -> Floats:
        """Return (e_label - e_rival)' matrix z for each cut."""
        found: Floats = np.vecdot(self.points, matrix[self.labels] - matrix[self.rivals])
        return found

    def combination(self, multipliers: Floats, classes: int) -> Floats:
        """Return the sum of multiplier (e_label - e_rival) z' over the cuts, [classes, q]."""
        found: Floats = self._differences(classes, multipliers).T @ self.points
        return found

    def solve(self, needs: Floats, start: Floats, classes: int) -> Floats:
        """Return the multipliers [m] of the shortest move, given those of a similar problem."""
        unit = float(needs.max())
        if len(self) > MOST_DENSE:
            return self._solve_iteratively(needs / unit, start / unit, classes) * unit
        differences = self._differences(classes, np.ones(len(self))).toarray()
        gram = (self.points @ self.points.T) * (differences @ differences.T)
        gram[np.diag_indices_from(gram)] += _RIDGE * len(self)
        try:
            return _pivot(gram, needs / unit) * unit
        except LinAlgError:
            return _lawson_hanson(gram, needs / unit) * unit

    def _differences(self, classes: int, factors: Floats) -> csr_array:
        entries = np.column_stack([factors, -factors]).ravel()
        columns = np.column_stack([self.labels, self.rivals]).ravel()
        starts = np.arange(0, len(entries) + 1, 2)
        return csr_array((entries, columns, starts), shape=(len(self), classes))

    def _solve_iteratively(self, needs: Floats, start: Floats, classes: int) -> Floats:
        from scipy.optimize import Bounds, minimize

        rows = np.arange(len(self))

        def dual(multipliers: Floats) -> tuple[float, Floats]:
            scores = self.points @ self.combination(multipliers, classes).T
            reached = scores[rows, self.labels] - scores[rows, self.rivals]
            return float(multipliers @ (reached / 2 - needs)), reached - needs

        options: Any = {"maxiter": 300, "ftol": 0, "gtol": 1e-5}
        found = minimize(
            dual, start, jac=True, method="L-BFGS-B", bounds=Bounds(0, np.inf), options=options
        )
        return np.asarray(found.x)


def _pivot(gram: Floats, needs: Floats) -> Floats:
    """Minimise m'Gm / 2 - needs'm over m >= 0 by exchanging all wrong cuts at once.

    This takes a few steps where it works. Where it cycles, it raises `LinAlgError`.
    """
    active = np.ones(len(needs), np.bool_)
    for _ in range(_PIVOTS):
        multipliers = np.zeros_like(needs)
        factor = cho_factor(gram[active][:, active], overwrite_a=True, check_finite=False)
        multipliers[active] = cho_solve(factor, needs[active], check_finite=False)
        wrong = np.where(active, multipliers < 0, gram @ multipliers < needs - _RIDGE)
        if not wrong.any():
            return multipliers
        active ^= wrong
    raise LinAlgError


def _lawson_hanson(gram: Floats, needs: Floats) -> Floats:
    """Solve the same problem one cut at a time, which always ends."""
    from scipy.optimize import nnls

    factor = cholesky(gram)
    target = solve_triangular(factor, needs, trans="T")
    multipliers: Floats = nnls(factor, target, maxiter=30 * len(needs))[0]
    return multipliers
