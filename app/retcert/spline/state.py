"""Everything a spline session is at one version."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.kept import KeptBatch
from retcert.spline.proof.carrier import Carrier, require_finite_on
from retcert.spline.proof.certificate import Candidate
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.monotone import Direction, find_reversal
from retcert.spline.proof.protection import Promise, ProtectedInterval, Protection
from retcert.spline.proof.refinement import Refinement
from retcert.spline.proof.update import Update


class Labels(NamedTuple):
    """The names of the two axes, with their units."""

    x: str
    y: str


class Step(NamedTuple):
    """What an accepted decision did: insert knots, add an update on them, and then protect."""

    update: Update
    protected: tuple[Interval, float] | None = None
    refinement: Refinement | None = None
    labels: Labels | None = None


@dataclass(frozen=True, slots=True)
class IntervalReport:
    """`drift` bounds the change on the interval since `version`, at which it was protected."""

    interval: Interval
    tolerance: float
    version: int
    drift: float


@dataclass(frozen=True, eq=False)
class ProtectionReport:
    """What is protected, and the capacity that is left: `open` is where x can still change."""

    intervals: list[IntervalReport]
    mask: Mask
    frozen: int
    free: int
    open: list[Interval]


@dataclass(frozen=True, eq=False)
class SplineState:
    """The curve `carrier(x) + sum_j coefficients[j] B_j(x)`, its promises and its evidence."""

    grid: Grid
    carrier: Carrier | None
    coefficients: Floats
    protection: Protection
    statistics: Statistics
    version: int = 0
    monotone: Direction | None = None
    labels: Labels | None = None
    kept: tuple[KeptBatch, ...] = ()
    """Oldest first. An earlier version may know of later ones, which `batches` leaves out."""

    def __post_init__(self) -> None:
        if self.coefficients.shape != (self.grid.size,):
            raise InvalidInputError.at(
                "coefficients",
                f"found {self.coefficients.size} coefficients, expected {self.grid.size}:"
                f" three more than the {self.grid.cells} cells",
            )
        for position, entry in enumerate(self.protection.intervals):
            # Measured from the present instead, every update would get the whole tolerance anew.
            if entry.tolerance > 0 and entry.reference is None:
                raise InvalidInputError.at(
                    ("protected", position, "reference"),
                    "found none, expected the coefficients that the tolerance is measured from",
                )

    @classmethod
    def create(
        cls,
        grid: Grid,
        carrier: Carrier | None = None,
        coefficients: Floats | None = None,
        monotone: Direction | None = None,
    ) -> Self:
        # The sum copies, and turns -0 into the +0 that adding a zero value would make of it.
        start = np.zeros(grid.size) if coefficients is None else coefficients + 0.0
        statistics = Statistics.empty(grid.size)
        state = cls(grid, carrier, start, Protection(grid), statistics, monotone=monotone)
        state._require_sound_start("monotone")
        return state

    @property
    def batches(self) -> tuple[KeptBatch, ...]:
        """What is kept of the batches that were accepted up to this version."""
        return self.kept[: bisect(self.kept, self.version, key=lambda batch: batch.version)]

    def predict(self, x: Floats, derivative: bool | Mask = False) -> Floats:
        """Return values, or slopes where `derivative` says so. Each depends on its own x alone."""
        if np.ndim(derivative) and np.shape(derivative) != x.shape:
            raise InvalidInputError.at(
                "derivative",
                f"found {np.size(derivative)} entries, expected {x.size}: one for each x",
            )
        self.grid.require_inside(x, "x")
        with np.errstate(over="ignore", invalid="ignore"):
            y = self.grid.evaluate(self.coefficients, x, derivative)
            if self.carrier is not None:
                y += self.carrier_at(x, derivative)
        what = (
            "slope" if np.all(derivative) else "value or slope" if np.any(derivative) else "value"
        )
        require_all(np.isfinite(y), x, "x", f"a point where the curve's {what} is finite")
        return y

    def carrier_at(self, x: Floats, derivative: bool | Mask = False) -> Floats:
        """Return the carrier's values or slopes as predictions have them, or zeros if none."""
        if self.carrier is None:
            return np.zeros(x.shape)
        return self.carrier.evaluate(x, derivative, hi=self.grid.upper_ends)

    def find_reversal(self, cells: Indices) -> float | None:
        """Return an x in `cells` where the curve is not proved as `monotone` says, or None."""
        if self.monotone is None:
            return None
        return find_reversal(self.grid, self.coefficients, self.carrier, self.monotone, cells)

    def is_protected(self, x: Floats) -> Mask:
        return self.protection.covers(x)

    def candidate(self, update: Update) -> Candidate:
        return Candidate(update, self.protection, self.coefficients, self.carrier)

    def protection_report(self) -> ProtectionReport:
        protection = self.protection
        changes = self.candidate(Update.empty()).certificate().intervals
        frozen = int(protection.mask.sum())
        return ProtectionReport(
            intervals=[
                IntervalReport(entry.interval, entry.tolerance, entry.version, change.max_change)
                for entry, change in zip(protection.intervals, changes, strict=True)
            ],
            mask=protection.mask,
            frozen=frozen,
            free=self.grid.size - frozen,
            open=protection.open_ranges(),
        )

    def release(self, intervals: Sequence[Interval]) -> Self:
        """Return the state without the protection of exactly these intervals, for a fork."""
        held = dict.fromkeys(entry.interval for entry in self.protection.intervals)
        for position, (a, b) in enumerate(intervals):
            if (a, b) not in held:
                nearest = min(held, key=lambda i: abs(i[0] - a) + abs(i[1] - b), default=None)
                hint = f"the nearest is {list(nearest)}" if nearest else "there is none"
                raise InvalidInputError.at(
                    ("release", position),
                    f"found [{a}, {b}], expected the exact ends of a protected interval ({hint})",
                )
        released = {(a, b) for a, b in intervals}
        kept = (entry for entry in self.protection.intervals if entry.interval not in released)
        return replace(self, protection=Protection(self.grid, kept))

    def widened(self, domain: Interval) -> Self:
        """Return the curve on a wider domain, with the same bits on the present one.

        The new coefficients are 0. Those of a monotone curve repeat their nearest old one.
        """
        if domain == self.grid.domains[-1]:
            return self
        grid, below = self.grid.widened(domain)
        added = (below, grid.size - self.grid.size - below)
        state = replace(
            self,
            grid=grid,
            coefficients=np.pad(self.coefficients, added, "edge" if self.monotone else "constant"),
            protection=Protection(grid, self.protection.intervals),
            statistics=self.statistics.padded(*added),
        )
        state._require_sound_start("domain")
        return state

    def refined(self, knots: Floats) -> tuple[Self, Refinement | None]:
        """Return the same curve and version with `knots` inserted, and the record of that.

        Of the statistics, only `learned` is carried over.
        """
        if not knots.size:
            return self, None
        refinement = Refinement.of(knots, self.protection, self.coefficients)
        finer = self.replay([Step(Update.empty(), refinement=refinement)])
        learned = refinement.carry(self.grid, self.statistics.learned)
        statistics = replace(finer.statistics, learned=learned)
        return replace(finer, version=self.version, statistics=statistics), refinement

    def replay(self, steps: Iterable[Step]) -> Self:
        """Return the state after some accepted decisions, in order. Nothing is judged.

        The gate builds every next state with this, which is why a history gives the same bits
        again. The statistics stay as they are, unless knots are inserted: sums on coarser knots do
        not determine those on finer ones, so they are emptied, to be taken from the rows again.
        """
        grid, coefficients, version, added = self.grid, self.coefficients.copy(), self.version, []
        labels = self.labels
        for update, promise, refinement, named in steps:
            version, labels = version + 1, named or labels
            if refinement is not None:
                grid, coefficients = refinement.apply(grid, coefficients)
            coefficients[update.indices] = update.sums(coefficients)
            if promise is not None:
                added.append(
                    ProtectedInterval.starting(Promise(*promise), grid, coefficients, version)
                )
        protection = self.protection
        if added or grid is not self.grid:
            protection = Protection(grid, [*protection.intervals, *added])
        return replace(
            self,
            grid=grid,
            coefficients=coefficients,
            protection=protection,
            statistics=self.statistics if grid is self.grid else Statistics.empty(grid.size),
            version=version,
            labels=labels,
        )

    def _require_sound_start(self, argument: str) -> None:
        if self.carrier is not None:
            require_finite_on(self.grid, self.carrier)
        if self.monotone and (x := self.find_reversal(np.arange(self.grid.cells))) is not None:
            raise InvalidInputError.at(
                argument,
                f"found a curve that cannot be proved {self.monotone} near x = {x:.9g}, expected"
                " one that is so on the whole domain, carrier included",
            )
