"""The records of an accepted batch: its rows, and a survey of where they measured the curve.

All of it is in terms of x, so it outlasts any change of knots. None of it bears on a certificate.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import scipy

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.proof.grid import Grid, Interval
from retcert.spline.proof.protection import Protection

MOST_KEPT = 10_000
"""Of a batch with more rows, only a condensed form is kept."""


class Standing(IntEnum):
    """What the curve rests on at some x."""

    UNMEASURED = 0
    NEARBY = 1
    """Within a spacing or two beyond the rows: close enough to protect, but not measured."""
    MOVED = 2
    """Measured once, and since moved by a caller's update."""
    MEASURED = 3


@dataclass(frozen=True, eq=False)
class Survey:
    """The `standing` and the standard uncertainties at ascending `x`, as one fit left them.

    Between two x the standing is the lower of theirs. An uncertainty that is not known is -1.
    `knots` and `coefficients` are the spline of that time, by which a later move shows. On the
    ranges `frozen` [n, 2] the fit could change nothing, and an earlier measurement stands.
    """

    x: Floats
    standing: Indices
    uncertainty: Floats
    slope_uncertainty: Floats
    knots: Floats
    coefficients: Floats
    frozen: Floats

    def standing_at(self, x: Floats) -> Indices:
        """Return the standing at x, which lie within the survey."""
        above = np.searchsorted(self.x, x)
        below: Indices = above - (self.x[above] != x)
        return np.minimum(self.standing[below], self.standing[above])

    def is_current(self, grid: Grid, coefficients: Floats, interval: Interval) -> bool:
        """Say whether this spline is still, bit for bit, the survey's on `interval`."""
        now = grid.support(*interval)
        first = int(np.searchsorted(self.knots, grid.knots[now.start + 1])) - 1
        stop = first + now.stop - now.start
        return np.array_equal(self.coefficients[first:stop], coefficients[now]) and np.array_equal(
            self.knots[first + 1 : stop + 3], grid.knots[now.start + 1 : now.stop + 3]
        )

    def move_at(self, grid: Grid, coefficients: Floats, x: Floats) -> Floats:
        """Return how far this spline is from the survey's, at ascending x.

        Both are evaluated alike, so that a cell in which nothing has changed shows no move.
        """
        spline = scipy.interpolate.BSpline.construct_fast
        now, then = spline(grid.knots, coefficients, 3), spline(self.knots, self.coefficients, 3)
        move: Floats = np.abs(now(x) - then(x))
        return move

    def within(self, protection: Protection) -> Self:
        """Return the survey with everything unmeasured that is not protected."""
        x = np.union1d(self.x, np.clip([protection.starts, protection.ends], *self.x[[0, -1]]))
        x = np.union1d(x, (x[1:] + x[:-1])[~protection.covers((x[1:] + x[:-1]) / 2)] / 2)
        return replace(
            self,
            x=x,
            standing=self.standing_at(x) * protection.covers(x),
            uncertainty=np.interp(x, self.x, self.uncertainty),
            slope_uncertainty=np.interp(x, self.x, self.slope_uncertainty),
        )


@dataclass(frozen=True, eq=False)
class KeptRows:
    """Rows as they were sent, with None for a column that was not.

    If there is a `count`, each is a mean that stands for so many rows of a larger batch.
    """

    x: Floats
    y: Floats
    sigma: Floats | None = None
    factor: Floats | None = None
    derivative: Mask | None = None
    validation: Mask | None = None
    count: Indices | None = None


def _no_ranges() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class KeptBatch:
    """One accepted batch, or with no `rows`, what a session knew of its curve from elsewhere.

    `version` is the one that it made, or 0 if a fork inherited it. `sites` are its fitted rows less
    the carrier and what callers had put into the spline, so they follow a caller's later update.
    `changed` and `given` [n, 2] are the ranges of x that its fit changed, and that a caller gave.
    """

    version: int
    rows: KeptRows | None = None
    sites: Sites | None = None
    survey: Survey | None = None
    changed: Floats = field(default_factory=_no_ranges)
    given: Floats = field(default_factory=_no_ranges)

    def forgotten(self, protection: Protection) -> Self:
        survey = self.survey and self.survey.within(protection)
        return replace(self, rows=None, sites=None, survey=survey)

    @cached_property
    def nbytes(self) -> int:
        parts = (vars(part).values() for part in (self.rows, self.sites, self.survey) if part)
        arrays = (*chain.from_iterable(parts), self.changed, self.given)
        return 2048 + sum(array.nbytes for array in arrays if array is not None)

    def is_possible(self, lo: float, hi: float) -> bool:
        """Say whether a session on [lo, hi] could have kept this."""
        tables = [
            vars(part).copy() for part in (self.rows, self.sites, self.survey) if part is not None
        ]
        is_sound = all(ranges.shape[1:] == (2,) for ranges in (self.changed, self.given))
        if (survey := self.survey) is not None:
            knots, coefficients = tables[-1].pop("knots"), tables[-1].pop("coefficients")
            is_sound &= tables[-1].pop("frozen").shape[1:] == (2,)
            is_sound &= coefficients.ndim == 1 and knots.shape == (coefficients.size + 4,)
            is_sound = is_sound and knots.size >= 8 and bool((np.diff(knots) > 0).all())
        for table in tables:
            x = table["x"]
            is_sound &= all(c is None or c.shape == (x.size,) for c in table.values())
            is_sound &= bool(x.size and lo <= x.min() and x.max() <= hi)
        if is_sound and survey is not None:
            is_sound = bool(
                (np.diff(survey.x) > 0).all() and np.isin(survey.standing, list(Standing)).all()
            )
        if is_sound and (sites := self.sites) is not None:
            sizes = np.abs(
                [sites.value * np.sqrt(np.abs(sites.weight)), sites.weight, sites.scatter]
            )
            counts = (sites.repeats >= 0) & (sites.repeats <= sites.rows) & (sites.rows <= 2**40)
            is_sound = bool(
                (counts & (sites.weight >= 0) & (sites.scatter >= 0) & (sizes < 1e200)).all()
            )
        return is_sound
