"""The weight of a roughness penalty, chosen by restricted maximum likelihood (REML).

A heavy penalty on a fine grid cannot be factorised in float64, so each weight is tried on the
level of the pyramid where it smooths over a few cells. That also keeps the search linear in cells.
"""

from dataclasses import dataclass
from math import ceil, cos, inf, log, log2

import numpy as np

from retcert.arrays import Floats
from retcert.spline.fitting import banded
from retcert.spline.fitting.proposals.problem import TINY, Estimate, LeastSquares, Start
from retcert.spline.fitting.proposals.pyramid import Pyramid

WIDEST = 3
"""A level serves the bandwidths of up to 2^3 of its cells."""
PRECISION = 1e-14
"""Sums of squares are not told apart below this share of the one they were subtracted from."""


@dataclass(frozen=True, eq=False)
class _Trial:
    criterion: float
    level: int
    factor: Floats
    solution: Floats


class Search:
    """The likelihood along `width`, the log2 of the bandwidth in fine cells.

    The penalty is on the differences of this `order`. That of order 3 spares parabolas or, given a
    `frequency` in radians a cell, the sinusoids that have it. `tied` replaces the problem's Grams.
    """

    def __init__(
        self,
        problem: LeastSquares,
        start: Start,
        order: int,
        *,
        frequency: float = 0.0,
        tied: Pyramid | None = None,
    ) -> None:
        self._problem, self._start, self._order = problem, start, order
        self._pyramid, self._floating = tied or problem.pyramid, problem.floating and not tied
        self._densities = [gram[0].sum() / gram.shape[1] for gram in problem.pyramid.grams]
        self._pulls = self._pyramid.project(start.pull)
        self._top = self._pyramid.top
        if frequency and order == 3:
            # A coarser level could not draw the sinusoid.
            self._top = min(self._top, max(int(-log2(frequency)) - 1, 0))
        self._stencils = [_stencil(order, frequency * 2**level) for level in range(self._top + 1)]
        self._penalties = list(map(banded.roughness, self._pyramid.sizes, self._stencils))
        self._freedom = max(problem.evidence.rows + problem.floating - order, 1)
        gaps = np.sort(np.diff(np.flatnonzero(problem.evidence.counts), prepend=-1))
        # Across a gap the penalty alone holds the curve, with a condition of length^(2 order).
        self._finest = max(ceil(log2(gaps[-1]) - 24 / order), 0)
        self._narrowest = max(int(log2(gaps[gaps.size // 10])), self._finest) - 5
        self._width = self._likeliest_width()

    def estimate(self, narrowing: float = 0.0) -> Estimate | None:
        """At the likeliest bandwidth, or so many octaves below. None if float64 cannot solve it."""
        trial = self._trial(max(self._width - narrowing, self._narrowest))
        if trial is None:
            return None
        change = self._start.change + self._pyramid.refine(trial.solution, trial.level)
        covariance = self._pyramid.refine_covariance(banded.inverse(trial.factor), trial.level)
        return self._problem.cross_validate(change, covariance)

    def closest(self) -> Estimate | None:
        """At a quarter of the distance between close rows, if that is over an octave narrower."""
        narrowing = self._width - (self._narrowest + 3)
        return self.estimate(narrowing) if narrowing > 1.5 else None

    def _likeliest_width(self) -> float:
        # The likelihood may have several maxima (a trend and a season), so every octave is tried.
        widest = max(self._top + WIDEST, self._narrowest)
        widths: list[float] = [*range(self._narrowest, widest + 1)]
        criteria: dict[float, float] = {}
        for step in (0.5, 0.25, 0):
            for width in widths:
                trial = self._trial(width)
                criteria[width] = trial.criterion if trial else inf
            best = min(criteria, key=criteria.__getitem__)
            widths = [best - step, best + step]
        return best

    def _trial(self, width: float) -> _Trial | None:
        order, squares = self._order, self._start.squares
        level = min(max(ceil(width - WIDEST), self._finest), self._top)
        gram, pull = self._pyramid.grams[level], self._pulls[level]
        density = self._densities[level]
        weight = density * 4.0 ** (order * (width - level))
        system = gram + weight * self._penalties[level]
        # Where the level is free, tying one coefficient to 0 picks a solution and alters no slope.
        system[0, pull.size // 2] += self._floating * density
        solved = banded.solve(system, pull)
        if solved is None:
            return None
        factor, solution = solved
        # Written out in full, the objective is of second order in the solver's error.
        differences = np.correlate(solution, self._stencils[level])
        objective = squares + solution @ (banded.multiply(gram, solution) - 2 * pull)
        objective = max(objective, 0) + weight * (differences @ differences)
        criterion = (
            self._freedom * log(objective + PRECISION * squares + TINY)
            + 2 * np.log(factor[0]).sum()
            - self._floating * log(density)
            - differences.size * log(weight)
            # The flat prior on the unpenalised polynomials, in the same unit on every level.
            + level * order * (order - 1) * log(2)
            # Where the likelihood is flat, the stiffer curve wins, not the luckier rounding.
            - 0.01 * width
        )
        return _Trial(criterion, level, factor, solution) if np.isfinite(criterion) else None


def _stencil(order: int, frequency: float) -> list[float]:
    inner = 1 + 2 * cos(frequency)
    stencils: list[list[float]] = [[-1, 1], [1, -2, 1], [-1, inner, -inner, 1]]
    return stencils[order - 1]
