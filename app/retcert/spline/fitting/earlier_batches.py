"""Recalls a session's earlier batches for a new fit, and builds what is kept of a new batch."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.model.coverage import holes
from retcert.spline.fitting.model.posterior import subdivided
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.fitting.rows import Rows
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.kept import KeptBatch, Standing, Survey
from retcert.spline.proof.grid import ORDER, Grid, combine, reached_cells
from retcert.spline.state import SplineState


def batches_of(state: SplineState) -> tuple[KeptBatch, ...]:
    """Return the kept batches. A session that has only statistics gets one made from those."""
    if state.batches or not state.statistics.rows:
        return state.batches
    sites = _sites_behind(state.statistics, state.grid)
    changed = changed_ranges(state.grid, state.statistics.learned)
    if not len(sites):
        return (KeptBatch(state.version, changed=changed),)
    # Of each row only the cell is known.
    edges, cell = state.grid.edges, state.grid.cell_of(sites.x[[0, -1]])
    ends = np.clip(edges[cell + np.array([0, 1])], state.grid.lo, state.grid.hi)
    survey = plain_survey(state, sites.x, ends)
    return (KeptBatch(state.version, sites=sites, survey=survey, changed=changed),)


def accepted_sites(state: SplineState) -> list[Sites]:
    return [batch.sites for batch in batches_of(state) if batch.sites is not None]


def statistics_of(sites: Sites, grid: Grid, learned: Floats) -> Statistics:
    """Return the sums of these sites about a spline in which fits have put `learned`."""
    cell, design = grid.basis(sites.x, sites.slope)
    root = np.sqrt(sites.weight)
    residual = (sites.value - combine(learned, cell, design)) * root
    sums = Rows(cell, design * root, residual, root).statistics(grid.size)
    total = banded.summing_by(cell, grid.size)
    return replace(
        sums,
        squares=sums.squares + total(sites.scatter),
        counts=total(sites.rows).round().astype(np.intp),
    )


def changed_ranges(grid: Grid, change: Floats) -> Floats:
    """Return the ranges of x [n, 2] that a change of the coefficients reaches."""
    turns = np.flatnonzero(np.diff(reached_cells(change != 0), prepend=False, append=False))
    return grid.edges[turns].reshape(-1, 2)


def survey_of(
    state: SplineState, x: Floats, standing: Indices, uncertainties: tuple[Floats, Floats]
) -> Survey:
    """Return the survey that a batch leaves, of the `state` that it has led to."""
    earlier = (
        e for e in state.protection.intervals if e.version < state.version and not e.tolerance
    )
    frozen = [e.interval for e in earlier if e.interval[0] <= x[-1] and e.interval[1] >= x[0]]
    first, last = state.grid.cell_of(x[[0, -1]])
    knots = state.grid.knots[first : last + 2 * ORDER].copy()
    coefficients = state.coefficients[first : last + ORDER].copy()
    return Survey(x, standing, *uncertainties, knots, coefficients, np.reshape(frozen, (-1, 2)))


def plain_survey(state: SplineState, rows_x: Floats, ends: Floats) -> Survey:
    """Return a survey by the spacing of rows alone: all from end to end, but holes, is measured."""
    rows_x = np.unique(rows_x)
    is_hole = holes(rows_x)
    middles = subdivided(rows_x, 2)[1::2][is_hole]
    x = np.unique(np.concatenate([ends, rows_x[:-1][is_hole], middles, rows_x[1:][is_hole]]))
    unknown = np.full(x.size, -1.0)
    return survey_of(state, x, Standing.MEASURED * ~np.isin(x, middles), (unknown, unknown))


def _sites_behind(statistics: Statistics, grid: Grid) -> Sites:
    """Return a site for each cell that has rows, with about the sums that they left."""
    cell = np.flatnonzero(statistics.counts)
    count, band = statistics.counts[cell].astype(float), statistics.band

    def around(terms: Floats) -> Floats:
        """Sum over the two B-splines that are highest in each cell."""
        total: Floats = terms[cell + 1] + terms[cell + 2]
        return total

    shares = around(np.convolve(statistics.counts, np.array([1, 11, 11, 1]) / 24))
    x = np.clip((grid.edges[cell] + grid.edges[cell + 1]) / 2, grid.lo, grid.hi)
    is_slope, residual = not statistics.has_values, np.zeros(cell.size)
    with np.errstate(divide="ignore", invalid="ignore"):
        if statistics.has_slopes:
            # The diagonal says how heavy the rows were. They are taken to lie on the curve.
            heights = (grid.basis(x, is_slope)[1] ** 2).sum(axis=0)
            weight = around(band[0]) / heights * count / shares
        else:
            # B-splines sum to 1 and reproduce x, so these are weighted means over the rows.
            total = around(banded.multiply(band, np.ones(grid.size)))
            mean = grid.lo + around(banded.multiply(band, grid.centres - grid.lo)) / total
            x = np.clip(np.clip(mean, grid.edges[cell], grid.edges[cell + 1]), grid.lo, grid.hi)
            weight, residual = total * count / shares, around(statistics.pull) / total
    says: Mask = weight > 0
    x, weight, residual, count = x[says], weight[says], residual[says], count[says]
    sites = Sites.single(
        x, grid.evaluate(statistics.learned, x, is_slope) + residual, weight, is_slope
    )
    # A fit that went through its rows has left no trace of their noise.
    squares = np.add.reduceat(statistics.squares, np.append(0, cell[1:]))[says].clip(min=0)
    noise = uniform_filter1d(squares, 2 * ORDER) / uniform_filter1d(count, 2 * ORDER)
    repeats = count * (statistics.rows >= 2 * ORDER)
    return replace(sites, scatter=noise.clip(min=0) * repeats, repeats=repeats, rows=count).merged()
