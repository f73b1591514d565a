"""A batch of observations made ready for one session: the rows that can teach it something."""

from dataclasses import dataclass, replace
from math import log
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.condensing import condense
from retcert.spline.fitting.observations import LARGEST, Observations
from retcert.spline.fitting.rows import Rows, Score
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.state import SplineState

ENOUGH_ROWS = 8
"""Fewer rows than this cannot show by themselves how large their noise is."""
MANY_ROWS = 30_000
"""Up to here, every row is cross-validated by itself however crowded its cell."""


@dataclass(frozen=True, eq=False)
class Batch:
    """`rows` are those that a free coefficient reaches."""

    state: SplineState
    observations: Observations
    rows: Rows
    positions: Indices | None
    """Where each row was sent, unless crowded cells have been condensed."""
    fitted: Mask
    remembered: Rows
    """What acceptance adds to the statistics: every row not marked validation."""
    resolution: float
    """The size of a weighted residual that rounding alone could leave."""

    @classmethod
    def of(cls, state: SplineState, observations: Observations) -> Self:
        is_even = not state.grid.refining or len(state.grid.domains) == 1
        if (
            is_even
            and observations.x.size > MANY_ROWS
            and (condensed := condense(state, observations))
        ):
            rows, fitted = condensed
            return cls._reached(state, observations, rows, fitted, None)
        return cls.row_by_row(state, observations)

    @classmethod
    def row_by_row(cls, state: SplineState, observations: Observations) -> Self:
        """Sorted, so that the order in which they were sent cannot change a bit of any sum."""
        rows, x, marked = observations.rows(state), observations.x, observations.validation
        fitted = np.ones(x.size, bool) if marked is None else ~marked
        order = np.argsort(x)
        if not np.diff(x[order]).all():
            order = np.lexsort((rows.design[1], rows.weight, rows.residual, fitted, x))
        return cls._reached(state, observations, rows[order], fitted[order], order)

    @classmethod
    def _reached(
        cls,
        state: SplineState,
        observations: Observations,
        rows: Rows,
        fitted: Mask,
        positions: Indices | None,
    ) -> Self:
        y = observations.y
        if observations.sigma is not None:
            with np.errstate(over="ignore"):
                y = y * observations.weight
        resolution = float(min(16 * np.finfo(float).eps * max(y.max(), -y.min()), LARGEST))
        remembered, reached = rows.where(fitted), rows.reached_by(~state.protection.mask)
        positions = None if positions is None else positions[reached]
        rows, fitted = rows.where(reached), fitted[reached]
        return cls(state, observations, rows, positions, fitted, remembered, resolution)

    @property
    def judging(self) -> Mask:
        """The rows marked validation, or all if none is: then each judges the fit to the rest."""
        marked = self.observations.validation
        return ~self.fitted if marked is not None and marked.any() else self.fitted

    def is_frozen_out(self) -> bool:
        """Whether rows that say something are lost only because their coefficients are frozen."""
        return not len(self.rows) and bool(self.remembered.design.any())

    def without_copies(self) -> Self:
        """Copies of a row as one heavier row, as they would pass for proof that there is no noise.

        Where rows at one x differ, those that happen to agree are not copies.
        """
        rows = self.rows
        if self.positions is None:
            return self
        repeats = (np.diff(self.observations.x[self.positions]) == 0) & ~np.diff(self.fitted)
        differs = (np.diff(rows.residual) != 0) | np.diff(rows.design).any(axis=0)
        firsts = np.flatnonzero(np.append(True, ~repeats))
        if not repeats.any() or (repeats & differs).any() or firsts.size < ENOUGH_ROWS:
            return self
        merged = rows[firsts].scaled(np.sqrt(np.diff(firsts, append=len(rows))))
        positions, fitted = self.positions[firsts], self.fitted[firsts]
        return replace(self, rows=merged, positions=positions, fitted=fitted)

    def score(self, held_out: Floats) -> Score:
        judging = self.judging
        return self.rows.where(judging).score(held_out[judging])

    def ebic(self, rows: Rows, after: Floats, charge: float) -> float:
        """n ln(RSS1 / RSS0) + `charge`, in which rounding error counts as noise."""
        before, floor = rows.residual, rows.total * self.resolution**2 + np.finfo(float).tiny
        return rows.total * (log(after @ after + floor) - log(before @ before + floor)) + charge

    def statistics_after(self, change: Floats) -> Statistics:
        """The session's statistics with these rows, about the coefficients after `change`."""
        history = self.state.statistics.after_fit(change)
        if not len(self.remembered):
            return history
        added = self.remembered.after(change).statistics(change.size)
        return history + self.observations.labelled(added)
