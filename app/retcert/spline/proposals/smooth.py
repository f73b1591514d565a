"""A penalised spline: least squares plus a difference penalty whose weight REML chooses.

A heavy penalty on a fine grid cannot be factorised in float64, so each weight is tried on the
level of the pyramid where it smooths over a few cells. That also keeps the search linear in cells.
"""

from dataclasses import dataclass
from math import ceil, inf, log, log2

import numpy as np

from retcert.arrays import Floats
from retcert.spline import banded
from retcert.spline.proposals.problem import Estimate, Fit, Problem, Start, head_start
from retcert.spline.proposals.pyramid import Pyramid

WIDEST = 3
"""A level serves the bandwidths of up to 2^3 of its cells."""
PRECISION = 1e-14
"""Sums of squares are not told apart below this share of the one they were subtracted from."""
CHARGE = 13.0
"""Pure noise gains this much on held-out rows about once in 300 batches, and more on few rows."""
NARROWING = 0.6
"""In octaves. REML oversmooths a curve that is rougher in places than its prior expects."""
TEMPERATURE, HEAD_START = 8.0, 6.0
"""In noise variances of held-out loss: what costs a fit a factor e, and the cubic's lead."""
DECISIVE = 8.0
TIE = 1000.0


def fit_smooth(problem: Problem) -> Fit | None:
    """None if float64 can solve for no penalty at all."""
    learned, coefficients = problem.state.statistics.learned, problem.state.coefficients
    fits = [_redraw(problem, learned)]
    if learned[problem.span].any():
        # Adding to the curve keeps the detail that earlier batches were fitted closely enough for.
        fits.append(_redraw(problem, np.zeros(learned.size)))
    if problem.floating:
        fits.append(_local_defect(problem))
    best = min(filter(None, fits), key=lambda fit: fit.loss, default=None)
    if best and not np.array_equal(learned[problem.span], coefficients[problem.span]):
        # What the caller put there is redrawn only if the rows speak clearly against it.
        afresh = _redraw(problem, coefficients)
        if afresh and best.loss - afresh.loss > afresh.held_out @ afresh.held_out:
            return afresh
    return best


def _redraw(problem: Problem, replaced: Floats) -> Fit | None:
    """Puts a smooth curve in place of `replaced`.

    That is the cubic smoothing spline of what was observed, values or slopes, averaged with two
    rougher fits by how well each predicts: steadier on few rows than choosing one of them.
    """
    start = problem.start_from_line(replaced)
    order = min(2 + problem.floating, problem.degree + 1)
    usual = _Search(problem, start, order)
    found = [usual.estimate(), usual.estimate(NARROWING)]
    if order > 1 + problem.floating:
        found.append(_Search(problem, start, order - 1).estimate())
    estimates = list(filter(None, found))
    if not estimates:
        return None
    losses = np.array([problem.loss(estimate) for estimate in estimates])
    variance = min(problem.rows.mean(each.held_out**2) for each in estimates) + np.finfo(float).tiny
    regrets = np.minimum(losses - losses.min(), 1000 * variance) / variance
    regrets[1:] += HEAD_START
    average = problem.average(estimates, np.exp(-regrets / TEMPERATURE))
    fit = problem.fit("smooth", average, replaced, _charge(problem))

    # A higher order overshoots at every kink, so it is kept for curves that are all but exact.
    if order <= problem.degree and (higher := _Search(problem, start, order + 1).estimate()):
        saved = fit.loss - problem.loss(higher)
        if saved > DECISIVE * (higher.held_out @ higher.held_out):
            return problem.fit("smooth", higher, replaced, _charge(problem))
    return fit


def _local_defect(problem: Problem) -> Fit | None:
    """A change tied to 0 at both ends.

    Noise in slopes adds up to a step between the ends, which a fade would turn into false slopes.
    """
    nothing = np.zeros(problem.state.grid.size)
    band = problem.evidence.band.copy()
    band[0, [0, 1, 2, -3, -2, -1]] += TIE * band[0].mean()
    start = problem.start(nothing[problem.span])
    estimate = _Search(problem, start, 3, tied=Pyramid(band, problem.span.start)).estimate()
    if estimate is None:
        return None
    optimism = -head_start(problem.evidence.rows)
    return problem.fit("smooth", estimate, nothing, _charge(problem), optimism)


def _charge(problem: Problem) -> float:
    return CHARGE + 24 / problem.rows.total


@dataclass(frozen=True, eq=False)
class _Trial:
    criterion: float
    level: int
    factor: Floats
    solution: Floats


class _Search:
    """The restricted likelihood along `width`, the log2 of the bandwidth in fine cells."""

    def __init__(
        self, problem: Problem, start: Start, order: int, tied: Pyramid | None = None
    ) -> None:
        self._problem, self._start, self._order = problem, start, order
        self._pyramid, self._floating = tied or problem.pyramid, problem.floating and not tied
        self._densities = [gram[0].mean() for gram in problem.pyramid.grams]
        self._pulls = self._pyramid.project(start.pull)
        self._penalties = [banded.roughness(size, order) for size in self._pyramid.sizes]
        self._freedom = max(problem.evidence.rows + problem.floating - order, 1)
        gaps = np.sort(np.diff(np.flatnonzero(problem.evidence.counts), prepend=-1))
        # Across a gap the penalty alone holds the curve, with a condition of length^(2 order).
        self._finest = max(ceil(log2(gaps[-1]) - 24 / order), 0)
        self._narrowest = max(int(log2(gaps[gaps.size // 10])), self._finest) - 5
        self._width = self._likeliest_width()

    def estimate(self, narrowing: float = 0.0) -> Estimate | None:
        trial = self._trial(max(self._width - narrowing, self._narrowest))
        if trial is None:
            return None
        change = self._start.change + self._pyramid.refine(trial.solution, trial.level)
        covariance = self._pyramid.refine_covariance(banded.inverse(trial.factor), trial.level)
        return self._problem.cross_validate(change, covariance)

    def _likeliest_width(self) -> float:
        # The likelihood may have several maxima (a trend and a season), so every octave is tried.
        widths: list[float] = [*range(self._narrowest, self._pyramid.top + WIDEST + 1)]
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
        level = min(max(ceil(width - WIDEST), self._finest), self._pyramid.top)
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
        differences = np.diff(solution, order)
        objective = squares + solution @ (banded.multiply(gram, solution) - 2 * pull)
        objective = max(objective, 0) + weight * (differences @ differences)
        criterion = (
            self._freedom * log(objective + PRECISION * squares + np.finfo(float).tiny)
            + 2 * np.log(factor[0]).sum()
            - self._floating * log(density)
            - differences.size * log(weight)
            # The flat prior on the unpenalised polynomials, in the same unit on every level.
            + level * order * (order - 1) * log(2)
            # Where the likelihood is flat, the stiffer curve wins, not the luckier rounding.
            - 0.01 * width
        )
        return _Trial(criterion, level, factor, solution) if np.isfinite(criterion) else None
