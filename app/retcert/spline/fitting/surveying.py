"""Builds a fit's `Survey`: at which x the curve counts as measured, and with what uncertainty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.earlier_batches import survey_of
from retcert.spline.fitting.model.coverage import LESS_CERTAIN, certainty_bar, holes
from retcert.spline.fitting.model.posterior import STEPS, Posterior, subdivided
from retcert.spline.fitting.objection import misfits
from retcert.spline.fitting.reach import FADE, Reach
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
    leeway: Floats
    """Away from the rows, the standing holds only for a curve that is this close to the mean."""
    moving: Interval
    """Beyond this range the slopes have died away, and the curve stays level."""

    @classmethod
    def of(cls, batch: Batch, model: Posterior, reach: Reach, protect: Interval | None) -> Self:
        sites, moving = model.sites, _moving(model)
        rows_x = np.unique(sites.x)
        gaps = np.column_stack([rows_x[:-1], rows_x[1:]])[holes(rows_x)]
        a, b = min(rows_x[0], batch.rows.x[0]), max(rows_x[-1], batch.rows.x[-1])
        x = _places(model, np.concatenate([gaps.ravel(), [a, b], reach.nearby, reach.span]))
        inside = np.clip(x, *moving)
        mean, deviation = np.stack([model.moments(inside, slope=s) for s in (False, True)], axis=1)
        mean[1, x != inside] = 0

        in_hole = np.searchsorted(gaps[:, 0], x) > np.searchsorted(gaps[:, 1], x, "right")
        beyond = np.maximum(a - x, x - b)
        is_ordinary = (beyond <= 0) & ~in_hole
        # The test is on what the rows observe: slopes alone leave every value uncertain.
        observed, alike = deviation[_kind(model)], sites[sites.slope == _kind(model)]
        noise = np.interp(x, alike.x, np.sqrt(model.row_variance(alike)) * (not model.at_word))
        bar = certainty_bar(observed, is_ordinary, noise, np.ptp(alike.value))
        is_certain = (observed <= bar) & (beyond <= LEANING * (b - a) * (not model.at_word))
        # A hole is measured only as a whole, and an overhang only from the last row on.
        stretch = np.cumsum(is_ordinary)
        is_certain &= ~in_hole | (np.bincount(stretch, ~is_certain & in_hole)[stretch] == 0)
        is_certain[x > b] = np.logical_and.accumulate(is_certain[x > b])
        is_certain[x < a] = np.logical_and.accumulate(is_certain[x < a][::-1])[::-1]

        is_nearby = (x >= reach.nearby[0]) & (x <= reach.nearby[1]) & ~in_hole
        if protect is not None:
            is_certain |= is_nearby & (x >= protect[0]) & (x <= protect[1])
        is_nearby &= beyond <= FADE * (b - a)
        standing = np.where(
            is_ordinary | is_certain, Standing.MEASURED, Standing.NEARBY * is_nearby
        )
        leeway = np.where(is_ordinary, np.inf, LESS_CERTAIN * np.maximum(observed, bar))
        return cls(model, x, mean, deviation, standing, leeway, moving)

    def survey(self, batch: Batch, following: SplineState, *, is_mean: bool) -> Survey:
        """Return the survey of the stored curve, whose distance from the mean is an error too.

        `is_mean` says that the curve was drawn from the mean, as far as its constraints allow.
        """
        model, x, learned = self.model, self.x, following.statistics.learned
        stored = [following.grid.evaluate(learned, x, slope) for slope in (False, True)]
        distance = np.abs(self.mean - stored)
        uncertainty = np.nan_to_num(np.hypot(self.deviation, distance), nan=-1)
        uncertainty[np.array([model.at_word or model.sites.slope.all(), model.at_word])] = -1
        # What was measured stays so. What a caller has moved is measured again only by new rows.
        before = support_at(batch.state, x).standing
        is_old = (x < batch.rows.x[0]) | (x > batch.rows.x[-1])
        is_close = is_mean | (distance[_kind(model)] <= self.leeway)
        standing = np.maximum(self.standing * is_close, before)
        standing[is_old & (before == Standing.MOVED)] = Standing.MOVED
        return survey_of(following, x, standing, (uncertainty[0], uncertainty[1]))


def _kind(model: Posterior) -> int:
    return int(model.sites.slope.all())


def _places(model: Posterior, landmarks: Floats) -> Floats:
    """Return x that follow the rows, with some between each two of them and of the `landmarks`."""
    rows_x, most = np.unique(model.sites.x), max(PLACES, round(2 * model.leverage.sum()))
    marks = np.union1d(rows_x[:: rows_x.size // most + 1], rows_x[-1])
    among_rows = subdivided(marks, min(max(most // marks.size, 1), STEPS))
    return np.union1d(among_rows, subdivided(np.unique(landmarks), STEPS))


def _moving(model: Posterior) -> Interval:
    """Return each end of a batch of slopes whose last fortieth shows none, or else infinity."""
    sites = model.sites
    if not sites.slope.all() or model.at_word:
        return -np.inf, np.inf
    noise = np.maximum(model.noise, np.median(model.noise))
    squares, (a, b) = sites.squares() / sites.rows / noise, sites.x[[0, -1]]
    left, right = (misfits(squares[np.abs(sites.x - end) <= (b - a) / 40]).any() for end in (a, b))
    return -np.inf if left else a, np.inf if right else b
