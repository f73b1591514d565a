"""Builds a fit's `Survey`: at which x the curve counts as measured, and with what uncertainty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.memory import survey_of
from retcert.spline.fitting.model.coverage import LESS_CERTAIN, holes, is_certain
from retcert.spline.fitting.model.posterior import STEPS, Posterior, subdivided
from retcert.spline.fitting.reach import Reach
from retcert.spline.kept import Standing, Survey
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState
from retcert.spline.support import support_at

PLACES = 512
"""About how many x a survey has at most, unless the curve has more detail than that."""
LEANING = 0.4
"""As a share of the range of the rows: the most that a curve is measured beyond them."""


@dataclass(frozen=True, eq=False)
class Findings:
    """A model's mean [2, n] and deviation [2, n], of values and of slopes, at ascending `x`."""

    model: Posterior
    x: Floats
    mean: Floats
    deviation: Floats
    standing: Indices
    moving: Interval
    """Beyond this range the slopes have died away, and the curve stays level."""

    @classmethod
    def of(cls, batch: Batch, model: Posterior, reach: Reach, protect: Interval | None) -> Self:
        rows_x = np.unique(model.sites.x)
        is_hole = holes(rows_x)
        gaps = np.column_stack([rows_x[:-1], rows_x[1:]])[is_hole]
        most = max(PLACES, round(2 * model.leverage.sum()))
        marks = np.union1d(rows_x[:: rows_x.size // most + 1], rows_x[-1])
        a, b = min(rows_x[0], batch.rows.x[0]), max(rows_x[-1], batch.rows.x[-1])
        outer = np.concatenate([gaps.ravel(), [a, b], reach.nearby, reach.span])
        x = np.union1d(subdivided(marks, min(max(most // marks.size, 1), STEPS)), outer)
        x = np.union1d(x, subdivided(np.unique(outer), STEPS))
        moving = _moving(model)
        inside = np.clip(x, *moving)
        mean, deviation = np.stack([model.moments(inside, slope=s) for s in (False, True)], axis=1)

        # The test is on what the rows observe: slopes alone leave every value uncertain.
        kind, sites = int(model.sites.slope.all()), model.sites
        in_hole = np.searchsorted(gaps[:, 0], x) > np.searchsorted(gaps[:, 1], x, "right")
        is_ordinary = (x >= a) & (x <= b) & ~in_hole
        alike = sites[sites.slope == kind]
        noise = np.interp(x, alike.x, np.sqrt(model.row_variance(alike)) * (not model.at_word))
        certain = is_certain(deviation[kind], is_ordinary, noise, np.ptp(alike.value))
        certain &= np.maximum(a - x, x - b) <= LEANING * (b - a) * (not model.at_word)
        # A hole is measured only as a whole, and an overhang only from the last row on.
        stretch = np.cumsum(is_ordinary)
        certain &= np.where(in_hole, np.bincount(stretch, ~certain & in_hole)[stretch] == 0, True)
        certain[x > b] = np.logical_and.accumulate(certain[x > b])
        certain[x < a] = np.logical_and.accumulate(certain[x < a][::-1])[::-1]
        is_nearby = (x >= reach.nearby[0]) & (x <= reach.nearby[1]) & ~in_hole
        if protect is not None:
            certain |= is_nearby & (x >= protect[0]) & (x <= protect[1])
        standing = np.where(is_ordinary | certain, Standing.MEASURED, Standing.NEARBY * is_nearby)
        return cls(model, x, mean, deviation, standing, moving)

    def survey(self, batch: Batch, following: SplineState) -> Survey:
        """Return the survey of the stored curve, whose distance from the mean is an error too."""
        model, x, learned = self.model, self.x, following.statistics.learned
        stored = [following.grid.evaluate(learned, x, slope) for slope in (False, True)]
        uncertainty = np.nan_to_num(np.hypot(self.deviation, self.mean - stored), nan=-1)
        uncertainty[np.array([model.at_word or model.sites.slope.all(), model.at_word])] = -1
        # What was measured stays so. What a caller has moved is measured again only by new rows.
        before = support_at(batch.state, x).standing
        is_old = (x < batch.rows.x[0]) | (x > batch.rows.x[-1])
        standing = np.maximum(self.standing, before)
        standing[is_old & (before == Standing.MOVED)] = Standing.MOVED
        return survey_of(following, x, standing, (uncertainty[0], uncertainty[1]))


def _moving(model: Posterior) -> Interval:
    """Return each end of a batch of slopes whose last twentieth shows none, or else infinity."""
    sites = model.sites
    if not sites.slope.all() or model.at_word:
        return -np.inf, np.inf
    noise = np.maximum(
        model.row_variance(sites) * model.leverage, np.median(model.row_variance(sites))
    )
    is_level = model.fitted**2 <= LESS_CERTAIN**2 * noise
    (a, b), last = sites.x[[0, -1]], np.ptp(sites.x) / 20
    return (
        a if is_level[sites.x <= a + last].all() else -np.inf,
        b if is_level[sites.x >= b - last].all() else np.inf,
    )
