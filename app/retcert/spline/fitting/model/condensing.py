"""Shrinks a large batch, by replacing each run of close rows with two weighted points.

The two are the nodes and weights of Gauss's rule for the run's x, with the values of the run's own
straight line. They keep every weighted sum of a cubic in x, so they cost a smooth fit nothing.
"""

from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.rounding import EPSILON
from retcert.spline.fitting.model.sites import Sites, run_ends

RUNS = 1024
"""How many runs a whole batch starts with."""
SHORTEST_RUN = 6
MOST_RUNS = 16_384
PRECISION = 1e-6
"""A bend within a run does not matter if it is less than this share of the range of the values."""


def condensed(sites: Sites, share: float = 1.0) -> Sites:
    """Return fewer sites for these merged ones, which are this `share` of a batch."""
    runs = max(round(RUNS * share), 1)
    if len(sites) < SHORTEST_RUN * runs:
        return sites
    parts = [_condensed_alike(sites.where(kind), runs) for kind in sites.kinds()]
    return Sites.joined(parts).merged()


def _condensed_alike(sites: Sites, runs: int) -> Sites:
    """Quarter the runs that a line does not describe, and keep the shortest as they are."""
    if len(sites) < SHORTEST_RUN * runs:
        return sites
    spare, floor = runs * (MOST_RUNS // RUNS - 1), (PRECISION * np.ptp(sites.value)) ** 2
    length, parts = np.diff(np.arange(runs + 1) * len(sites) // runs), []
    while length.size:
        lines, is_short = _Lines.of(sites, length), length < SHORTEST_RUN
        is_bent = lines.spread * lines.evenness > (1 + 4 / np.sqrt(length)) * lines.noise + floor
        is_bent &= ~is_short
        spare -= 3 * is_bent.sum()
        is_bent &= spare >= 0
        parts.append(_gauss_pairs(sites, length, lines)[np.tile(~is_short & ~is_bent, 2)])
        parts.append(sites[np.flatnonzero(is_short.repeat(length))])
        sites = sites[np.flatnonzero(is_bent.repeat(length))]
        length = np.diff(length[is_bent, None] * np.arange(5) // 4).ravel()
    return Sites.joined(parts)


class _Lines(NamedTuple):
    """The straight line through each run, by the rows' place in it from 0 to 1.

    The places have a `centre`, a `variance` and a `skew`. `spread` is the mean square about the
    line. About a true line, `noise` / `evenness` is the same (von Neumann's ratio).
    """

    weight: Floats
    centre: Floats
    variance: Floats
    skew: Floats
    level: Floats
    rise: Floats
    spread: Floats
    noise: Floats
    evenness: Floats

    @classmethod
    def of(cls, sites: Sites, length: Indices) -> Self:
        return cls(*sites.by_runs(length, cls._sums))

    @staticmethod
    def _sums(sites: Sites, length: Indices) -> Floats:
        first, last = run_ends(length)

        def total(terms: Floats) -> Floats:
            return np.add.reduceat(terms, first)

        weight, start = total(sites.weight), sites.x[first]
        share = sites.weight / weight.repeat(length)
        width = np.where(length > 1, sites.x[last] - start, 1)
        place = (sites.x - start.repeat(length)) / width.repeat(length)
        centre, level = total(share * place), total(share * sites.value)
        place -= centre.repeat(length)
        residual, moment = sites.value - level.repeat(length), share * place
        square = moment * place
        variance = total(square) + EPSILON**2
        rise, skew = total(moment * residual) / variance, total(square * place) / variance
        residual -= rise.repeat(length) * place
        spread = total(share * residual * residual)

        steps, lesser = np.zeros((2, len(sites)))
        np.subtract(residual[1:], residual[:-1], out=steps[:-1])
        np.minimum(share[1:], share[:-1], out=lesser[:-1])
        steps[last] = 0
        noise = total(lesser * steps * steps) / 2
        return np.array([weight, centre, variance, skew, level, rise, spread, noise, total(lesser)])


def _gauss_pairs(sites: Sites, length: Indices, lines: _Lines) -> Sites:
    """Return the left and then the right site of every run."""
    first, last = run_ends(length)
    rows, scatter, repeats = (
        np.add.reduceat(column, first) for column in (sites.rows, sites.scatter, sites.repeats)
    )
    start, end = sites.x[first], sites.x[last]
    half = np.sqrt(lines.variance + lines.skew**2 / 4)
    nodes = lines.skew / 2 + np.array([[-1], [1]]) * half
    shares = np.maximum(np.abs(nodes[::-1]) / (2 * half), EPSILON)
    left_rows = np.clip(np.rint(shares[0] * rows), 1, rows - 1)
    counts = np.array([left_rows, rows - left_rows])
    spare = (counts - 1) / np.maximum(rows - 2, 1)
    return Sites(
        x=(start + (end - start) * np.clip(lines.centre + nodes, 0, 1)).ravel(),
        value=(lines.level + lines.rise * nodes).ravel(),
        weight=(shares * lines.weight).ravel(),
        slope=np.tile(sites.slope[first], 2),
        scatter=(spare * (scatter + lines.spread * lines.weight)).ravel(),
        repeats=(spare * (repeats + length - 2)).ravel(),
        rows=counts.ravel(),
    )
