"""What an update does to the protected intervals, and how much of it they allow.

The support condition and the restricted Gram integral are those of "Continuous-Domain Retention in
Local Spline Adaptation: Guarantees, Counterexamples, and Sparse Updates".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.errors import InvalidInputError
from retcert.rounding import require_standard_thread
from retcert.spline.proof import cubics
from retcert.spline.proof.carrier import Carrier
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.partition import Partition
from retcert.spline.proof.pieces import Change, Pieces
from retcert.spline.proof.protection import ProtectedInterval, Protection
from retcert.spline.proof.update import Update

SCALE_RESOLUTION = 2**16
"""In ulps: `scale` is found to about 1e-11 of itself."""
SCALE_ATTEMPTS = 40
TRIALS = 128
"""How many pieces one round of the search judges. Judging fewer would be no quicker."""


@dataclass(frozen=True, slots=True)
class IntervalChange:
    """The change on one interval: a bound on its size, where it peaks, and its squared integral."""

    interval: Interval
    tolerance: float
    max_change: float
    at: float
    l2_squared: float


@dataclass(frozen=True, eq=False)
class Certificate:
    """`certified` says that nothing is `blocked` and no `max_change` exceeds its `tolerance`."""

    certified: bool
    blocked: Indices
    intervals: list[IntervalChange]


def certify_and_scale(
    grid: Grid, update: Update, protected: Sequence[tuple[Interval, float]]
) -> tuple[Certificate, float]:
    """Judge `update` as a curve of its own, against (interval, tolerance) pairs."""
    entries = (ProtectedInterval(interval, tolerance, 0) for interval, tolerance in protected)
    candidate = Candidate(update, Protection(grid, entries), np.zeros(grid.size), carrier=None)
    certificate = candidate.certificate()
    return certificate, 1.0 if certificate.certified else candidate.largest_scale()


class Candidate:
    """An update and its multiples, each judged on `coefficients + scale * values` as rounded."""

    def __init__(
        self, update: Update, protection: Protection, coefficients: Floats, carrier: Carrier | None
    ) -> None:
        require_standard_thread()
        update.check(protection.grid)
        update.sums(coefficients)  # If the whole step cannot overflow, no part of it can.
        self._update, self._protection, self._coefficients = update, protection, coefficients
        self._step = np.zeros(coefficients.size)
        self._step[update.indices] = update.values
        self._partition = Partition.of(protection, coefficients, self._step != 0, carrier)
        self._latest: dict[float, Change] = {}

    def certificate(self, scale: float = 1.0) -> Certificate:
        protection, moving = self._protection, self._partition.moving
        figures = np.zeros((3, len(protection.intervals)))
        figures[1] = protection.starts
        if moving.size:
            figures[:, moving] = self._figures(scale)
        self._require_finite(figures)
        blocked = self._update.scaled(scale).touching(protection.mask)
        return Certificate(
            certified=not blocked.size and bool((figures[0] <= protection.tolerances).all()),
            blocked=blocked,
            intervals=[
                IntervalChange(entry.interval, entry.tolerance, *row)
                for entry, row in zip(protection.intervals, figures.T.tolist(), strict=True)
            ],
        )

    def largest_scale(self) -> float:
        """Return the largest factor in [0, 1] that keeps the update certified."""
        if self._update.touching(self._protection.mask).size:
            return 0.0
        # Change is convex in the scale, so the worst few pieces usually settle it. Whatever they
        # suggest is then tried on every piece, so soundness rests on neither.
        pieces, scale = self._partition.pieces, 1.0
        for attempt in range(SCALE_ATTEMPTS):
            bound = self._change(scale).bound
            exceeding = np.flatnonzero(bound > pieces.tolerance)
            if not exceeding.size:
                return scale
            worst_first = exceeding[np.argsort(pieces.tolerance[exceeding] / bound[exceeding])]
            scale = self._search_scale(pieces[worst_first[: 64 << attempt]], scale)
        return 0.0

    def share_of_budget(self, scale: float) -> float:
        """Return the largest share of a tolerance that the step takes by itself, drift aside."""
        share = 0.0
        for block in self._partition.pieces.blocks():
            pieces = block[block.tolerance > 0]
            with np.errstate(over="ignore", invalid="ignore"):
                step = self._after(pieces, scale) - self._coefficients[pieces.index]
                cubic = self._protection.grid.cubics(step, pieces.cell)
                peak, _ = cubics.peak(cubic.coefficients, pieces.place)
                share = (peak / pieces.tolerance).max(initial=share)
        return float(share)

    def _after(self, pieces: Pieces, scale: float | Floats) -> Floats:
        return self._coefficients[pieces.index] + scale * self._step[pieces.index]

    def _change_on(self, pieces: Pieces, scale: float | Floats) -> Change:
        return pieces.change_to(self._after(pieces, scale), self._protection.grid)

    def _change(self, scale: float) -> Change:
        if scale not in self._latest:
            blocks = [self._change_on(block, scale) for block in self._partition.pieces.blocks()]
            self._latest = {scale: Change(*np.hstack(blocks))}
        return self._latest[scale]

    def _search_scale(self, suspects: Pieces, failing: float) -> float:
        """Return the largest scale below `failing` at which the `suspects` are within tolerance.

        The search divides a range of bit patterns, so it finds 1e-300 as soon as 0.3.
        """
        low, high = np.array([0.0, failing]).view(np.int64)
        while high - low > SCALE_RESOLUTION:
            size = suspects.cell.size
            count = max(TRIALS // size, 1)
            trials = low + (high - low) // (count + 1) * np.arange(1, count + 1)
            copies = suspects[np.tile(np.arange(size), count)]
            bound = self._change_on(copies, trials.view(np.float64).repeat(size)).bound
            exceeding = (bound > copies.tolerance).reshape(count, size)
            last = np.flatnonzero(~exceeding.any(axis=1)).max(initial=-1)
            if last >= 0:
                low = trials[last]
            if last + 1 < count:
                high, suspects = trials[last + 1], suspects[exceeding[last + 1]]
        return float(low.view(np.float64))

    def _figures(self, scale: float) -> list[Floats]:
        """Return `max_change`, `at` and `l2_squared` of the intervals that can have changed."""
        partition, grid = self._partition, self._protection.grid
        pieces = partition.pieces
        change = self._change(scale)
        with np.errstate(over="ignore", invalid="ignore"):
            squares = np.hstack(
                [b.squared_change_to(self._after(b, scale), grid) for b in pieces.blocks()]
            )
            return [
                change.bound[partition.largest(change.bound)],
                pieces.x_at(change.place)[partition.largest(change.peak)],
                partition.total(squares),
            ]

    def _require_finite(self, figures: Floats) -> None:
        if (overflowing := np.flatnonzero(~np.isfinite(figures).all(axis=0))).size:
            a, b = self._protection.intervals[overflowing[0]].interval
            raise InvalidInputError.at(
                "values",
                f"found a change on [{a}, {b}] whose size or squared integral is past the range of"
                " float64, expected smaller values",
            )
