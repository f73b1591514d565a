"""Cuts the protected intervals at the knots, keeping only the pieces that can have changed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.proof.carrier import Carrier
from retcert.spline.proof.grid import ORDER, Grid
from retcert.spline.proof.pieces import Pieces
from retcert.spline.proof.protection import Protection


@dataclass(frozen=True, eq=False)
class Partition:
    """The `pieces` of the intervals whose positions are in `moving`. No other has changed.

    The n-th of those has pieces 2n and 2n + 1 in the cells of its ends, and between them the whole
    cells from `inner[n, 0]` up to `inner[n, 1]`. Intervals that are measured from the same
    coefficients share their whole cells, so overlap does not multiply the work.
    """

    pieces: Pieces
    moving: Indices
    inner: Indices

    @classmethod
    def of(
        cls, protection: Protection, coefficients: Floats, touched: Mask, carrier: Carrier | None
    ) -> Self:
        """Return the pieces that have drifted, or that a `touched` coefficient reaches."""
        grid = protection.grid
        index, reference, offset = _concatenate_references(protection, coefficients)
        unsettled = touched[index] | (reference != coefficients[index])
        seen = np.append(0, np.cumsum(unsettled))
        first, stop = offset + protection.first, offset + protection.stop
        moving = np.flatnonzero(seen[stop] > seen[first])
        first, stop, offset = first[moving], stop[moving], offset[moving]
        tolerances = protection.tolerances[moving]

        end_cells, end_x = _end_pieces(grid, protection, moving)
        end_rows = end_cells + offset[:, None]
        inner = np.column_stack([end_rows[:, 0] + 1, end_rows[:, 1]])
        strictest = np.full(index.size - ORDER + 1, np.inf)
        for (start, end), tolerance in zip(inner.tolist(), tolerances.tolist(), strict=True):
            np.minimum(strictest[start:end], tolerance, out=strictest[start:end])
        inner_rows = np.flatnonzero((strictest < np.inf) & (seen[ORDER:] > seen[:-ORDER]))

        reach = np.arange(ORDER)[:, None]
        # A single point on a knot has three coefficients. Any can fill the fourth, weightless seat.
        end_reach = np.clip(end_rows.ravel() + reach, first.repeat(2), stop.repeat(2) - 1)
        rows = np.hstack([end_reach, inner_rows + reach])
        cell = np.append(end_cells, index[inner_rows])
        left, right = grid.edges[cell], grid.edges[cell + 1]
        x = np.array([left, right])
        x[:, : end_cells.size] = end_x
        is_end = np.zeros(x.shape, bool)
        is_end[0, 0 : end_cells.size : 2] = is_end[1, 1 : end_cells.size : 2] = True
        pieces = Pieces(
            cell=cell,
            index=index[rows],
            reference=reference[rows],
            x=x,
            place=(x - left) / (right - left),
            is_end=is_end,
            tolerance=np.append(tolerances.repeat(2), strictest[inner_rows]),
            carrier_size=_carrier_size(grid, carrier, cell, x),
        )
        return cls(pieces, moving, np.searchsorted(inner_rows, inner) + end_cells.size)

    def largest(self, values: Floats) -> Indices:
        """Return for each moving interval its piece with the largest of `values`."""
        ends = np.arange(self.moving.size) * 2
        best = ends + (values[ends + 1] > values[ends])
        for n, cells in self._whole_cells():
            rival = cells.start + values[cells].argmax()
            if values[rival] > values[best[n]]:
                best[n] = rival
        return best

    def total(self, values: Floats) -> Floats:
        """Return for each moving interval the sum of `values` over its pieces."""
        sums: Floats = values[: 2 * self.moving.size].reshape(-1, 2).sum(axis=1)
        for n, cells in self._whole_cells():
            sums[n] += values[cells].sum()
        return sums

    def _whole_cells(self) -> list[tuple[int, slice]]:
        spans = enumerate(self.inner.tolist())
        return [(n, slice(start, stop)) for n, (start, stop) in spans if start < stop]


def _concatenate_references(
    protection: Protection, coefficients: Floats
) -> tuple[Indices, Floats, Indices]:
    """Lay the present coefficients and every stored reference end to end.

    Return which coefficient each entry is, its value, and an offset for each interval, which
    measures coefficient j from entry `offset + j`.
    """
    indices, values = [np.arange(coefficients.size)], [coefficients]
    offset = np.zeros(len(protection.intervals), np.intp)
    length = coefficients.size
    for position, entry in enumerate(protection.intervals):
        if entry.reference is not None:
            first = protection.first[position]
            indices.append(np.arange(first, protection.stop[position]))
            values.append(entry.reference)
            offset[position] = length - first
            length += entry.reference.size
    return np.concatenate(indices), np.concatenate(values), offset


def _end_pieces(grid: Grid, protection: Protection, chosen: Indices) -> tuple[Indices, Floats]:
    """Return the first and last cell [n, 2] of each interval, and its part [2, 2n] of each.

    If the two are one cell, the first part is the whole interval and the last is just its end.
    """
    a, b = protection.starts[chosen], protection.ends[chosen]
    head = grid.cell_of(a)
    tail = np.maximum(protection.stop[chosen] - ORDER, head)
    head_end = np.minimum(b, grid.edges[head + 1])
    tail_start = np.maximum(head_end, grid.edges[tail])
    x = np.array([np.column_stack([a, tail_start]).ravel(), np.column_stack([head_end, b]).ravel()])
    return np.column_stack([head, tail]), x


def _carrier_size(grid: Grid, carrier: Carrier | None, cell: Indices, x: Floats) -> Floats:
    if carrier is None:
        return np.zeros(cell.size)
    left, right = grid.carrier_ranges(cell, x)
    # As complex numbers, the ranges are sorted and their repeats dropped in one step.
    ranges, which = np.unique(left + 1j * right, return_inverse=True)
    return carrier.magnitude(ranges.real, ranges.imag)[which]
