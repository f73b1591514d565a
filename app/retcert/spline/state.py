"""Everything a spline session is at one version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.proof.carrier import Carrier, require_finite_on
from retcert.spline.proof.certificate import Candidate
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.protection import Promise, ProtectedInterval, Protection
from retcert.spline.proof.update import Update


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
        cls, grid: Grid, carrier: Carrier | None = None, coefficients: Floats | None = None
    ) -> Self:
        if carrier is not None:
            require_finite_on(grid, carrier)
        # The sum copies, and turns -0 into the +0 that adding a zero value would make of it.
        start = np.zeros(grid.size) if coefficients is None else coefficients + 0.0
        return cls(grid, carrier, start, Protection(grid), Statistics.empty(grid.size))

    def predict(self, x: Floats, derivative: bool | Mask = False) -> Floats:
        """Values, or slopes where `derivative` says so. Each depends on its own x alone."""
        if np.ndim(derivative) and np.shape(derivative) != x.shape:
            raise InvalidInputError.at(
                "derivative",
                f"found {np.size(derivative)} entries, expected {x.size}: one for each x",
            )
        self.grid.require_inside(x, "x")
        with np.errstate(over="ignore", invalid="ignore"):
            y = self.grid.evaluate(self.coefficients, x, derivative)
            if self.carrier is not None:
                y += self.carrier.evaluate(x, derivative, hi=self.grid.hi)
        what = (
            "slope" if np.all(derivative) else "value or slope" if np.any(derivative) else "value"
        )
        require_all(np.isfinite(y), x, "x", f"a point where the curve's {what} is finite")
        return y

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
        """For a fork: without every promise on exactly these intervals. The rest stay as made."""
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

    def replay(self, changes: Iterable[tuple[Update, tuple[Interval, float] | None]]) -> Self:
        """The state after the `update` and `protected` of some accepted decisions, in order.

        Nothing is judged, and the statistics stay as they are. The gate builds every next state
        with this, which is why a history gives the same bits again.
        """
        coefficients, version, added = self.coefficients.copy(), self.version, []
        for update, promise in changes:
            version += 1
            coefficients[update.indices] = update.sums(coefficients)
            if promise is not None:
                added.append(
                    ProtectedInterval.starting(Promise(*promise), self.grid, coefficients, version)
                )
        protection = self.protection
        if added:
            protection = Protection(self.grid, [*protection.intervals, *added])
        return replace(self, coefficients=coefficients, protection=protection, version=version)
