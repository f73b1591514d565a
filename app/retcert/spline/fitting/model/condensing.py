"""Shrinks a large batch, by replacing each run of close rows with two weighted points.

The two are the nodes and weights of Gauss's rule for the run's x, with the values of the run's own
straight line. They keep every weighted sum of a cubic in x, so they cost a smooth fit nothing.
"""

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting.model.sites import Sites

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
    most, floor = runs * MOST_RUNS // RUNS, (PRECISION * np.ptp(sites.value)) ** 2
    first = np.arange(runs) * len(sites) // runs
    while True:
        length = np.diff(first, append=len(sites))
        pairs, is_bent = _gauss_pairs(sites, first, length, floor)
        is_short = length < SHORTEST_RUN
        is_bent &= ~is_short
        if not is_bent.any() or first.size + 3 * is_bent.sum() > most:
            short = sites[is_short.repeat(length)]
            return Sites.joined([pairs[np.tile(~is_short, 2)], short])
        quarters = first[is_bent] + length[is_bent] * np.arange(1, 4)[:, None] // 4
        first = np.union1d(first, quarters)


def _gauss_pairs(sites: Sites, first: Indices, length: Indices, floor: float) -> tuple[Sites, Mask]:
    """Return the left and then the right site of every run, and which runs depart from a line."""

    def total(terms: Floats) -> Floats:
        return np.add.reduceat(terms, first)

    weight, start = total(sites.weight), sites.x[first]
    share = sites.weight / weight.repeat(length)
    width = np.where(length > 1, sites.x[first + length - 1] - start, 1)
    place = (sites.x - start.repeat(length)) / width.repeat(length)
    centre, level = total(share * place), total(share * sites.value)
    place -= centre.repeat(length)
    residual, moment = sites.value - level.repeat(length), share * place
    variance = total(moment * place) + np.finfo(float).eps ** 2
    rise, skew = total(moment * residual) / variance, total(moment * place * place) / variance
    residual -= rise.repeat(length) * place
    spread = total(share * residual * residual)

    # About a true line, neighbours differ by twice the variance (von Neumann's ratio).
    steps = np.diff(residual, append=0)
    steps[first + length - 1] = 0
    noise = total(np.minimum(share, np.append(share[1:], 0)) * steps * steps) / 2
    evenness = total(np.minimum(share, np.append(share[1:], 0)))
    is_bent = spread * evenness > (1 + 4 / np.sqrt(length)) * noise + floor

    half = np.sqrt(variance + skew * skew / 4)
    nodes = skew / 2 + np.array([[-1], [1]]) * half
    shares = np.maximum(np.abs(nodes[::-1]) / (2 * half), np.finfo(float).eps)
    rows = total(sites.rows)
    left_rows = np.clip(np.rint(shares[0] * rows), 1, rows - 1)
    counts = np.array([left_rows, rows - left_rows])
    spare = (counts - 1) / np.maximum(rows - 2, 1)
    pairs = Sites(
        x=(start + width * np.clip(centre + nodes, 0, 1)).ravel(),
        value=(level + rise * nodes).ravel(),
        weight=(shares * weight).ravel(),
        slope=np.tile(sites.slope[first], 2),
        scatter=(spare * (total(sites.scatter) + spread * weight)).ravel(),
        repeats=(spare * (total(sites.repeats) + length - 2)).ravel(),
        rows=counts.ravel(),
    )
    return pairs, is_bent
