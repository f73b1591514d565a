"""Reduces a projection to the few coordinates on which the budget depends."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.factors import QR, Cholesky, qr_triangle
from retcert.linear.fitting.overflow import finite, peak
from retcert.rounding import EPSILON


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates u [q, k] for the points among which the nearest is.

    `parts`(u) [p, 2 k] is a point's two terms, side by side: one that uses no budget, and one that
    is linear in u. `locate` gives a point's u. The squared distance is
    sum_j `weights`_j ||e_j||^2 + ||`rows` e||^2, for e = u - `target`.
    """

    operators: Floats
    weights: Floats
    rows: Floats
    target: Floats
    parts: Callable[[Floats], Floats]
    locate: Callable[[Floats], Floats]


class RowSpace:
    """Orthonormal coordinates, of which `operators` [r, m + 1, p] read as few as can be.

    Only the `turned` features are mixed. Each of the others is a coordinate that counts as read.
    """

    def __init__(self, operators: Floats, turned: Mask) -> None:
        stack = finite(operators.reshape(-1, len(turned)))
        # With the largest features first, Householder's QR is accurate in each one's own unit.
        self._by_size = np.flatnonzero(turned)[np.argsort(-peak(stack, axis=0)[0, turned])]
        # Pivoting sorts the axes by gain, and Cholesky loses nothing to a merely graded matrix.
        self.factors = QR.revealing(stack.take(self._by_size, axis=1).T)
        triangle = self.factors.triangle
        sizes = np.abs(triangle)
        rounding = 4 * np.sqrt(len(turned)) * EPSILON * sizes.max(axis=0)
        used = np.flatnonzero((sizes > rounding).any(axis=1))
        self.turned, self.is_read = turned, ~turned
        self.is_read[np.flatnonzero(turned)[used]] = True

        reduced = np.empty((len(stack), np.count_nonzero(self.is_read)))
        reduced[:, ~turned[self.is_read]] = stack[:, ~turned]
        reduced[np.ix_(self.factors.order, turned[self.is_read])] = triangle[used].T
        self.operators = reduced.reshape(*operators.shape[:2], -1)

    def split(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the coordinates of `points` [p, n] that the operators read, and the others."""
        coordinates = points.copy()
        coordinates[self.turned] = self.factors.rotate(points[self._by_size])
        return coordinates[self.is_read], coordinates[~self.is_read]

    def join(self, read: Floats, unread: Floats) -> Floats:
        """Return the points that have these coordinates."""
        points = np.empty((len(self.turned), read.shape[1]))
        points[self.is_read], points[~self.is_read] = read, unread
        points[self._by_size] = self.factors.restore(points[self.turned])
        return points


def sparing_frame(space: RowSpace, rows: Floats, target: Floats) -> Frame:
    """Return the frame of the read coordinates, for the metric I + `rows`' `rows`.

    The others are free, so they take the best value for each u. With `rows` = [R F] in these
    coordinates, that leaves the metric I + R' inv(I + F F') R.
    """
    inside, outside = space.split(target)
    read, free = np.empty((0, len(inside))), np.empty((0, len(outside)))
    if len(rows):
        read, free = (part.T for part in space.split(rows.T))
        coupling = Cholesky(qr_triangle(np.vstack([free.T, np.eye(len(rows))])).T)
        read, free = coupling.half_solve(read), coupling.half_solve(free)

    def parts(point: Floats) -> Floats:
        offsetting = free.T.dot(read.dot(np.concatenate([inside, -point], axis=1)))
        offsetting[:, : point.shape[1]] += outside
        return space.join(np.concatenate([np.zeros(point.shape), point], axis=1), offsetting)

    return Frame(
        operators=space.operators,
        weights=np.ones((len(inside), 1)),
        rows=read,
        target=inside,
        parts=parts,
        locate=lambda drift: space.split(drift)[0],
    )


def charging_frame(space: RowSpace, units: Floats, rows: Floats, target: Floats) -> Frame:
    """Return the frame for a budget with eta, and the metric diag(`units`)^2 + `rows`' `rows`.

    Eta charges for every direction, so the frame also spans the `rows` and the `target`. The
    features that `space` turns must share one unit.
    """
    inside, outside = space.split(np.hstack([rows.T, target]))
    basis, outside = np.linalg.qr(outside)
    coordinates, known = np.vstack([inside, outside]), len(inside)
    units = np.append(units[space.is_read], units[~space.is_read][: len(outside)])

    def parts(point: Floats) -> Floats:
        return np.hstack([np.zeros_like(target), space.join(point[:known], basis @ point[known:])])

    def locate(drift: Floats) -> Floats:
        read, unread = space.split(drift)
        return np.vstack([read, basis.T @ unread])

    return Frame(
        operators=np.pad(space.operators, [(0, 0), (0, 0), (0, len(outside))]),
        weights=units[:, None] ** 2,
        rows=coordinates[:, : len(rows)].T,
        target=coordinates[:, len(rows) :],
        parts=parts,
        locate=locate,
    )
