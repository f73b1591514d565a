"""Which intervals must be retained, and so which coefficients are frozen."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.errors import InvalidInputError
from retcert.spline.proof.grid import ORDER, Grid, Interval


class Promise(NamedTuple):
    """A promise that the curve on `interval` will stay within `tolerance` of what it is now."""

    interval: Interval
    tolerance: float = 0.0


@dataclass(frozen=True, eq=False)
class ProtectedInterval:
    """A promise made at `version`.

    With a positive tolerance, `reference` holds the coefficients on `Grid.support` as they were
    then. With tolerance 0 it is None: those coefficients are frozen, so they are their own record.
    """

    interval: Interval
    tolerance: float
    version: int
    reference: Floats | None = None

    @classmethod
    def starting(
        cls, promise: Promise, grid: Grid, coefficients: Floats, version: int
    ) -> "ProtectedInterval":
        """Return the promise as it is made at `version`, on the curve of these coefficients."""
        (a, b), tolerance = promise
        reference = coefficients[grid.support(a, b)].copy() if tolerance > 0 else None
        return cls((float(a), float(b)), float(tolerance), version, reference)


class Protection:
    """The protected intervals, oldest first, and the same as arrays.

    Coefficients `first[i]` up to `stop[i]` reach interval i. `mask` marks the frozen coefficients,
    and `reached` those that reach any interval, whatever its tolerance.
    """

    def __init__(self, grid: Grid, intervals: Iterable[ProtectedInterval] = ()) -> None:
        self.grid = grid
        self.intervals = tuple(intervals)
        for position, entry in enumerate(self.intervals):
            grid.require_interval(entry.interval, ("protected", position, "interval"))
        ends = np.array([entry.interval for entry in self.intervals], float).reshape(-1, 2)
        self.starts, self.ends = ends[:, 0], ends[:, 1]
        self.tolerances = np.array([entry.tolerance for entry in self.intervals], float)
        self.first, self.stop = grid.supports(self.starts, self.ends)
        self._require_fitting_references()

        self.mask = self._supports_of(self.tolerances == 0)
        self.reached = self._supports_of(self.tolerances >= 0)

    def covers(self, x: Floats) -> Mask:
        """Return whether each x lies in a protected interval, of whatever tolerance."""
        order = np.argsort(self.starts)
        reach = np.maximum.accumulate(np.append(-np.inf, self.ends[order]))
        return x <= reach[np.searchsorted(self.starts[order], x, "right")]

    def open_ranges(self) -> list[Interval]:
        """Return the ranges of x that a free coefficient reaches, all but their inner ends."""
        turns = np.flatnonzero(np.diff(self.mask, prepend=True, append=True))
        starts = self.grid.edges[np.maximum(turns[::2] - (ORDER - 1), 0)]
        ends = self.grid.edges[np.minimum(turns[1::2], self.grid.cells)]
        starts, ends = np.clip([starts, ends], self.grid.lo, self.grid.hi).tolist()
        return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]

    def _supports_of(self, chosen: Mask) -> Mask:
        opened = np.bincount(self.first[chosen], minlength=self.grid.size + 1)
        closed = np.bincount(self.stop[chosen], minlength=self.grid.size + 1)
        mask: Mask = np.cumsum(opened - closed)[:-1] > 0
        mask.flags.writeable = False
        return mask

    def _require_fitting_references(self) -> None:
        sizes = (self.stop - self.first).tolist()
        for position, (entry, size) in enumerate(zip(self.intervals, sizes, strict=True)):
            if entry.reference is not None and entry.reference.shape != (size,):
                raise InvalidInputError.at(
                    ("protected", position, "reference"),
                    f"found shape {list(entry.reference.shape)}, expected [{size}]:"
                    " the coefficients that reach the interval",
                )
