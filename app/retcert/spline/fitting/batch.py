"""Prepares a batch of rows for fitting: sorts them, and subtracts the curve that callers gave."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.rounding import EPSILON
from retcert.spline.fitting.earlier_batches import (
    accepted_sites,
    batches_of,
    changed_ranges,
    statistics_of,
)
from retcert.spline.fitting.model.axes import Curve
from retcert.spline.fitting.model.condensing import condensed
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.problem import ENOUGH_ROWS, Noise
from retcert.spline.fitting.model.search import CLEARLY_BETTER, fit_model
from retcert.spline.fitting.model.sites import CHUNK, Sites
from retcert.spline.fitting.observations import LARGEST, Observations
from retcert.spline.fitting.quadrature import within_cells
from retcert.spline.fitting.rows import Score
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.kept import MOST_KEPT, KeptBatch, KeptRows, Survey
from retcert.spline.proof.carrier import Table
from retcert.spline.proof.grid import combine
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState

FAINT = 1e-24
"""A row with less than this share of the heaviest one's weight says nothing."""


@dataclass(frozen=True, eq=False)
class Batch:
    """`rows` has a site for each row that says something, by rising x, sent at `positions`.

    Its value is the row's departure from the given curve: the carrier, and all that callers have
    put into the spline. That departure is what fits learn.
    """

    state: SplineState
    observations: Observations
    rows: Sites
    positions: Indices
    noise: Noise

    @classmethod
    def of(cls, state: SplineState, observations: Observations) -> Self:
        observations.require_suiting(state)
        x, slope, factor = observations.x, observations.derivative, observations.factor
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            value = observations.y if factor is None else observations.y / factor
            if (given := _given_curve(state)) is not None:
                value = value - given(x, slope)
            rows = Sites.single(x, value, np.square(observations.height), slope)
            weighted = value * observations.height
            if factor is not None:
                weighted[rows.weight == 0] = 0
            observations.require_moderate(state, weighted)
            size = np.abs(observations.y * observations.weight).max()
        # Sorted, so that the order in which they were sent cannot change a bit of any sum.
        order = rows.order()
        if factor is not None:
            order = order[rows.weight[order] > FAINT * rows.weight.max()]
        noise = Noise(observations.sigma is not None, float(min(16 * EPSILON * size, LARGEST)))
        return cls(state, observations, rows[order], order, noise)

    @cached_property
    def sites(self) -> Sites:
        return condensed(self.rows.merged())

    @cached_property
    def fitted(self) -> Sites:
        """The sites of the rows that are not marked validation."""
        return self.sites if self._marked is None else condensed(self.rows[~self._marked].merged())

    @cached_property
    def judging(self) -> Sites:
        """The sites of the rows marked validation, or else all: each judges the fit to the rest."""
        return self.sites if self._marked is None else condensed(self.rows[self._marked].merged())

    @cached_property
    def alone(self) -> Posterior:
        """The model of all these rows, and of no accepted ones."""
        return self.model(self.sites)

    @cached_property
    def given(self) -> Curve | None:
        return _given_curve(self.state)

    def given_at(self, x: Floats, slope: bool | Mask = False) -> Floats:
        return np.zeros(x.size) if self.given is None else self.given(x, slope)

    def model(self, sites: Sites) -> Posterior:
        """Return the model of the departure, or of the whole curve if that beats a table carrier.

        Straight lines through a coarse table have corners, which finer rows show to be false.
        """
        state, model = self.state, fit_model(sites, self.noise, self.given)
        if not isinstance(state.carrier, Table) or len(sites) < ENOUGH_ROWS // 2:
            return model
        values = sites.value + state.carrier_at(sites.x, sites.slope)
        whole = fit_model(replace(sites, value=values), self.noise)
        if whole.evidence <= model.evidence + CLEARLY_BETTER:
            return model
        return replace(whole, sites=replace(whole.sites, value=sites.value), less=state.carrier_at)

    def curve_at(self, sites: Sites, state: SplineState | None = None) -> Floats:
        """Return the departure of the present curve, or of that of `state`, at these sites."""
        state = state or self.state
        return state.grid.evaluate(state.statistics.learned, sites.x, sites.slope)

    def is_reached(self, sites: Sites, coefficients: Mask) -> Mask:
        cell, design = self.state.grid.basis(sites.x, sites.slope)
        return combine(coefficients.astype(float), cell, np.abs(design)) > 0

    def is_open(self, sites: Sites) -> Mask:
        """Return which sites a free coefficient reaches."""
        return self.is_reached(sites, ~self.state.protection.mask)

    def score(self, squares_after: Floats | None = None) -> Score:
        """Return the errors on all judging rows, and the gain on those that can be fitted."""
        sites, sent = self.judging, self.observations
        before = sites.squares(self.curve_at(sites))
        after, is_open = before if squares_after is None else squares_after, self.is_open(sites)
        weights = np.broadcast_to(np.square(sent.weight), sent.x.shape)
        weight = float((weights if self._marked is None else weights[sent.validation]).sum())
        gain = Score.of(before[is_open].sum(), after[is_open].sum(), weight).gain
        return Score.of(before.sum(), after.sum(), weight)._replace(gain=gain)

    def remembered(
        self, following: SplineState, survey: Survey | None, update: Update
    ) -> SplineState:
        """Return `following`, the result of a fit's `update`, with this batch kept and summed."""
        state, grid, sent = self.state, following.grid, self.observations
        learned, change = following.statistics.learned, np.zeros(grid.size)
        change[update.indices] = update.values
        if grid is state.grid:
            statistics = state.statistics.after_fit(change)
        else:
            statistics = replace(Statistics.empty(grid.size), learned=learned)
            for sites in accepted_sites(state):
                statistics += statistics_of(sites, grid, learned)
        rows = self.rows if self._marked is None else self.rows[~self._marked]
        silent = self._silent()
        added = statistics_of(silent, grid, learned)
        for sites in (within_cells(rows.where(kind), grid) for kind in rows.kinds()):
            for start in range(0, len(sites), size := max(CHUNK, grid.size)):
                added += statistics_of(sites[start : start + size], grid, learned)
        statistics += sent.labelled(added, state.statistics)

        is_small = sent.x.size <= MOST_KEPT
        kept = KeptBatch(
            following.version,
            rows=sent.kept() if is_small else self._condensed_rows(),
            sites=Sites.joined([rows.merged() if is_small else self.fitted, silent]),
            survey=survey,
            changed=changed_ranges(grid, change),
        )
        return replace(following, statistics=statistics, kept=(*batches_of(state), kept))

    @cached_property
    def _marked(self) -> Mask | None:
        marked = self.observations.validation
        return marked[self.positions] if marked is not None and marked.any() else None

    def _silent(self) -> Sites:
        """Return one site of no weight for any rows of factor 0, which the statistics count."""
        if len(self.rows) == self.observations.x.size:
            return self.rows[:0]
        sent, is_silent = self.observations, np.ones(self.observations.x.size, bool)
        is_silent[self.positions] = False
        is_silent &= True if sent.validation is None else ~sent.validation
        site = Sites.single(
            np.sort(sent.x[is_silent])[:1], np.zeros(int(is_silent.any())), 0.0, False
        )
        terms = np.sort(np.minimum(np.abs(sent.y * sent.weight)[is_silent], LARGEST))
        return replace(site, scatter=site.value + terms @ terms, rows=site.value + terms.size)

    def _condensed_rows(self) -> KeptRows:
        sites = self.fitted
        return KeptRows(
            x=sites.x,
            y=sites.value + self.given_at(sites.x, sites.slope),
            sigma=sites.weight**-0.5 if self.noise.has_sigma else None,
            derivative=sites.slope if sites.slope.any() else None,
            count=sites.rows.round().astype(np.intp),
        )


def _given_curve(state: SplineState) -> Curve | None:
    """Return the curve without what fits have put into it, or None if that is 0."""
    learned = state.statistics.learned
    given = state.coefficients - learned
    given[np.abs(given) <= 256 * EPSILON * np.abs(learned).max()] = 0
    if not given.any():
        return None if state.carrier is None else state.carrier_at
    return lambda x, slope: state.carrier_at(x, slope) + state.grid.evaluate(given, x, slope)
