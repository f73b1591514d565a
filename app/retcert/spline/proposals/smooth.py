"""A penalised spline: least squares plus a difference penalty whose weight REML chooses.

A heavy penalty on a fine grid cannot be factorised in float64, so each weight is tried on the
level of the pyramid where it smooths over a few cells. That also keeps the search linear in cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, inf, log, log2

import numpy as np

from retcert.arrays import Floats
from retcert.spline import banded
from retcert.spline.proposals.problem import Fit, Problem, Start

WIDEST = 3
"""A level serves the bandwidths of up to 2^3 of its cells."""
PRECISION = 1e-14
"""Sums of squares are not told apart below this share of the one they were subtracted from."""
CHARGE = 5.0
"""2 ln M, for about a dozen distinct amounts of smoothing."""


@dataclass(frozen=True, eq=False)
class _Trial:
    criterion: float
    level: int
    factor: Floats
    solution: Floats


def fit_smooth(problem: Problem) -> Fit | None:
    """The best of the penalised fits by cross-validation, or None if none can be solved for."""
    learned, coefficients = problem.state.statistics.learned, problem.state.coefficients
    fits = list(_fits(problem, learned))
    if learned[problem.span].any():
        # Adding to the curve keeps the detail that earlier batches were fitted closely enough for.
        fits += _fits(problem, np.zeros(learned.size))
    best = min(fits, key=lambda fit: fit.loss, default=None)
    if best is not None and not np.array_equal(learned[problem.span], coefficients[problem.span]):
        # What the caller put there is redrawn only if the rows speak clearly against it.
        clearly_less = best.loss - (best.held_out @ best.held_out) / 2
        fits = [fit for fit in _fits(problem, coefficients) if fit.loss < clearly_less]
        best = min(fits, key=lambda fit: fit.loss, default=best)
    return best


def _fits(problem: Problem, replaced: Floats) -> Iterator[Fit]:
    """For each order of penalty, the fit that puts a smooth curve in place of `replaced`."""
    start = problem.start_from_line(replaced)
    known = problem.degree + 1
    for order in range(min(2, known), known + 1):
        trial = _Search(problem, start, order).best()
        if trial is not None:
            change = start.change + problem.pyramid.refine(trial.solution, trial.level)
            covariance = banded.inverse(trial.factor)
            covariance = problem.pyramid.refine_covariance(covariance, trial.level)
            charge = CHARGE + log(len(problem.rows))
            yield problem.assess("smooth", change, replaced, covariance, charge)


class _Search:
    """The restricted likelihood along `width`, the log2 of the bandwidth in fine cells."""

    def __init__(self, problem: Problem, start: Start, order: int) -> None:
        self._pyramid, self._order, self._squares = problem.pyramid, order, start.squares
        self._pulls = self._pyramid.project(start.pull)
        self._penalties = [banded.roughness(size, order) for size in self._pyramid.sizes]
        self._floating = problem.floating
        self._freedom = max(problem.evidence.rows + problem.floating - order, 1)
        gaps = np.sort(np.diff(np.flatnonzero(problem.evidence.counts), prepend=-1))
        # Across a gap the penalty alone holds the curve, with a condition of length^(2 order).
        self._finest = max(ceil(log2(gaps[-1]) - 24 / order), 0)
        self._narrowest = max(int(log2(gaps[gaps.size // 10])), self._finest) - 5

    def best(self) -> _Trial | None:
        # The likelihood may have several maxima (a trend and a season), so every octave is tried.
        widths = range(self._narrowest, self._pyramid.top + WIDEST + 1)
        trials = {float(width): self._trial(width) for width in widths}

        def leader() -> float:
            return min(trials, key=lambda w: inf if (t := trials[w]) is None else t.criterion)

        for step in (0.5, 0.25):
            centre = leader()
            trials |= {width: self._trial(width) for width in (centre - step, centre + step)}
        return trials[leader()]

    def _trial(self, width: float) -> _Trial | None:
        order = self._order
        level = min(max(ceil(width - WIDEST), self._finest), self._pyramid.top)
        gram, pull = self._pyramid.grams[level], self._pulls[level]
        density = gram[0].mean()
        weight = density * 4 ** (order * (width - level))
        system = gram + weight * self._penalties[level]
        # Where the level is free, tying one coefficient to 0 picks a solution and alters no slope.
        system[0, pull.size // 2] += self._floating * density
        solved = banded.solve(system, pull)
        if solved is None:
            return None
        factor, solution = solved
        # Written out in full, the objective is of second order in the solver's error.
        differences = np.diff(solution, order)
        objective = self._squares + solution @ (banded.multiply(gram, solution) - 2 * pull)
        objective = max(objective, 0) + weight * (differences @ differences)
        criterion = (
            self._freedom * log(objective + PRECISION * self._squares + np.finfo(float).tiny)
            + 2 * np.log(factor[0]).sum()
            - self._floating * log(density)
            - differences.size * log(weight)
            # The flat prior on the unpenalised polynomials, in the same unit on every level.
            + level * order * (order - 1) * log(2)
            # Where the likelihood is flat, the stiffer curve wins, not the luckier rounding.
            - 0.01 * width
        )
        return _Trial(criterion, level, factor, solution) if np.isfinite(criterion) else None
