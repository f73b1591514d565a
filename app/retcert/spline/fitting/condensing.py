"""Crowded cells, each condensed to five rows that have the same sums as all of its own.

On one cell the curve is a cubic, so its rows say four things about the curve and one about their
scatter. Fitting and cross-validating those five costs the same however many rows were sent.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from retcert.arrays import Floats, Mask
from retcert.spline.fitting.observations import LARGEST, Observations
from retcert.spline.fitting.rows import Rows
from retcert.spline.proof.grid import ORDER
from retcert.spline.state import SplineState

CROWD = 16
"""A cell with fewer rows keeps them as they are."""
CHUNK = 8192
"""Rows at a time, so that their columns stay in the processor's cache."""
CANCELLATION = 1e-6
"""A scatter that is less than this of the sum that it is left over from is summed again."""
DEGENERATE = 1e-12
"""A power of the place that the lower ones explain to within this share says nothing new."""

# Row k holds each B-spline's coefficient of place^k.
VALUE_POWERS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
SLOPE_POWERS = np.diag([1, 2, 3], 1) @ VALUE_POWERS

SHARES = ORDER + 1
_angles = 2 * np.pi * np.outer(range(SHARES), range(SHARES)) / SHARES
HARTLEY = (np.cos(_angles) + np.sin(_angles)) / np.sqrt(SHARES)
"""An orthogonal matrix, so it keeps every sum, that deals its first column out evenly."""


def condense(state: SplineState, observations: Observations) -> tuple[Rows, Mask] | None:
    """The rows, and which are fitted. None if their size is extreme, or a square overflowed."""
    observations.require_suiting(state)
    parts, fitted = [], []
    with np.errstate(all="ignore"):
        for alike in _kinds(observations):
            rows, crowded = _condense_alike(state, alike)
            if rows.total < alike.x.size:
                thin = ~crowded[state.grid.locate(alike.x)[0]]
                rows = Rows.joined([rows, alike[thin].unchecked_rows(state)])
            parts.append(rows)
            is_marked = alike.validation is not None and alike.validation[0]
            fitted.append(np.full(len(rows), not is_marked))
    rows = Rows.joined(parts)
    # Near the limits, each row has to be checked by itself.
    sizes = np.abs(rows.design).max(), np.abs(rows.residual).max() or 1
    moderate = all(observations.x.size / LARGEST <= size <= LARGEST / 10 for size in sizes)
    return (rows, np.concatenate(fitted)) if moderate else None


def _kinds(observations: Observations) -> Iterator[Observations]:
    """Values and slopes, fitted or marked validation, and apart from those the rows of factor 0."""
    marked, factor = observations.validation, observations.factor
    kind = np.asarray(observations.derivative, np.int8)
    if marked is not None:
        kind = kind + 2 * marked.astype(np.int8)
    if factor is not None:
        kind = kind + 4 * np.equal(factor, 0).astype(np.int8)
    present = np.unique(kind)
    for each in present:
        yield observations if present.size == 1 else observations[kind == each]


def _condense_alike(state: SplineState, observations: Observations) -> tuple[Rows, Mask]:
    """The rows that stand for the crowded cells, and which cells those are."""
    step = np.ptp(state.grid.edges) / state.grid.cells
    powers = SLOPE_POWERS / step if np.any(observations.derivative) else VALUE_POWERS
    cubics = sliding_window_view(state.coefficients, ORDER) @ powers.T
    sums = _Sums(state, observations, cubics)
    crowded = sums.counts >= CROWD
    triangle, explained, scatter = sums.factorised(crowded)
    if (scatter < CANCELLATION * sums.squares[crowded]).any():
        # An offset has drowned the scatter, which shows about each cell's own cubic.
        fits = _solve(triangle, explained)
        cubics[crowded] += fits.T
        _, explained, scatter = _Sums(state, observations, cubics).factorised(crowded)
        explained += np.einsum("ijc,jc->ic", triangle, fits)

    cells = np.flatnonzero(crowded)
    design = np.einsum("si,ijc,jk->kcs", HARTLEY[:, 1:], triangle, powers, optimize=True)
    # Rows on a knot do not reach the B-spline that ends there, whatever the rounding says.
    design[np.abs(design) < 1e-14 * np.abs(design).max(axis=(0, 2), keepdims=True, initial=0)] = 0
    residual = np.vstack([np.sqrt(np.maximum(scatter, 0)), explained]).T @ HARTLEY
    rows = Rows(
        cell=cells.repeat(SHARES),
        design=design.reshape(ORDER, -1),
        residual=residual.ravel(),
        weight=np.sqrt(sums.weights[cells] / SHARES).repeat(SHARES),
        count=(sums.counts[cells] / SHARES).repeat(SHARES),
    )
    return rows, crowded


class _Sums:
    """By cell: the normal equations, in powers of the place, of the residuals about `cubics`."""

    def __init__(self, state: SplineState, observations: Observations, cubics: Floats) -> None:
        cells = state.grid.cells
        self.moments, self.pulls = np.zeros((2 * ORDER - 1, cells)), np.zeros((ORDER, cells))
        self.counts, self.weights, self.squares = np.zeros((3, cells))
        for start in range(0, observations.x.size, CHUNK):
            self._add(state, observations[start : start + CHUNK], cubics)
        if observations.sigma is None:
            self.weights = self.counts

    def _add(self, state: SplineState, chunk: Observations, cubics: Floats) -> None:
        cell, place = state.grid.locate(chunk.x)
        c0, c1, c2, c3 = cubics.take(cell, axis=0).T
        residual = chunk.residual(state, ((c3 * place + c2) * place + c1) * place + c0)
        np.add.at(self.counts, cell, 1.0)
        np.add.at(self.squares, cell, residual * residual)
        if chunk.sigma is not None:
            np.add.at(self.weights, cell, chunk.weight**2)
        height = chunk.height
        for sums, term in ((self.moments, height * height), (self.pulls, height * residual)):
            for total in sums:
                np.add.at(total, cell, term)
                term = term * place

    def factorised(self, cells: Mask) -> tuple[Floats, Floats, Floats]:
        """Of each cell's rows, as QR would give them: R [4, 4, n], Q'r [4, n], and the rest of r'r.

        Rows at fewer than four places leave rows of R that are 0.
        """
        moments, pulls = self.moments[:, cells], self.pulls[:, cells]
        work = np.array([[*moments[k : k + ORDER], pulls[k]] for k in range(ORDER)])
        for k in range(ORDER):
            pivot = np.where(work[k, k] > DEGENERATE * moments[2 * k], work[k, k], np.inf)
            work[k, :k] = 0
            work[k] /= np.sqrt(pivot)
            work[k + 1 :] -= work[k, k + 1 : ORDER, None] * work[k]
        explained = work[:, ORDER]
        return work[:, :ORDER], explained, self.squares[cells] - (explained**2).sum(axis=0)


def _solve(triangle: Floats, explained: Floats) -> Floats:
    """Back substitution, which leaves at 0 what the rows do not determine."""
    solution = np.zeros(explained.shape)
    for k in reversed(range(ORDER)):
        left = explained[k] - (triangle[k] * solution).sum(axis=0)
        np.divide(left, triangle[k, k], out=solution[k], where=triangle[k, k] > 0)
    return solution
