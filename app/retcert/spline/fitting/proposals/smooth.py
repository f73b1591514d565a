"""Penalised splines of several kinds, averaged by how well each predicts rows it has not seen."""

import numpy as np
from scipy.linalg import norm

from retcert.arrays import Floats
from retcert.spline.fitting.proposals.penalty import Search
from retcert.spline.fitting.proposals.problem import (
    TINY,
    Estimate,
    Fit,
    LeastSquares,
    has_open_rows,
    head_start,
)
from retcert.spline.fitting.proposals.pyramid import Pyramid

CHARGE = 13.0
"""Pure noise gains this much on held-out rows about once in 300 batches."""
NARROWING = 1.0
"""In octaves. REML oversmooths a curve that is rougher in places than its prior expects."""
TEMPERATURE = 3.0
"""In noise variances of held-out loss: what costs a fit a factor e."""
DECISIVE = 3.0
"""A fit that saves this many times the loss that it leaves needs no further proof."""
TIE = 1000.0
"""What holds a coefficient at 0, in units of the rows' mean weight on one."""


def fit_smooth(problem: LeastSquares) -> Fit | None:
    """None if float64 can solve for no penalty at all."""
    learned, coefficients = problem.state.statistics.learned, problem.state.coefficients
    fits = [_redraw(problem, learned)]
    if has_open_rows(problem.state, problem.span) and learned[problem.span].any():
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


def _redraw(problem: LeastSquares, replaced: Floats) -> Fit | None:
    """Puts a smooth curve in place of `replaced`.

    That is the cubic smoothing spline of what was observed, values or slopes, averaged with rougher
    fits and a smoother one: steadier on few rows than choosing one of them.
    """
    start = problem.start_from_line(replaced)
    order = min(2 + problem.floating, problem.degree + 1)
    usual = Search(problem, start, order)
    found = [usual.estimate(), usual.estimate(NARROWING)]
    if found[0] and _shows_detail(found[0].held_out):
        found.append(usual.closest())
    if order > 1 + problem.floating:
        found.append(Search(problem, start, order - 1).estimate())
    estimates = list(filter(None, found))
    if not estimates:
        return None
    # A row held out at an end is extrapolated to, which says little of the curve between rows.
    says = estimates[0].sureness
    says[1:-1] = 1
    losses = np.array([problem.risk(estimate, says) for estimate in estimates])
    variance = min(problem.rows.mean(says * each.held_out**2) for each in estimates) + TINY
    regrets = np.minimum(losses - losses.min(), 1000 * variance) / variance
    average = problem.average(estimates, np.exp(-regrets / TEMPERATURE))

    share = 0.0
    if order <= problem.degree:
        frequency = _frequency(estimates[0].change + replaced[problem.span])
        if higher := Search(problem, start, order + 1, frequency=frequency).estimate():
            share = _earned_share(problem, higher, average)
            average = problem.average([average, higher], np.array([1 - share, share]))
    return problem.fit("smooth", average, replaced, _charge(problem, choices=1 + 2 * share))


def _shows_detail(misses: Floats) -> bool:
    """Whether neighbours miss the same way, as where REML has taken a short season for noise.

    A pair of wild rows does that too, but is to be named as outliers, so no one pair may decide.
    """
    products = misses[1:] * misses[:-1]
    return bool(products.sum() > 1.5 * products.max(initial=0))


def _frequency(curve: Floats) -> float:
    """Of the sinusoid that bends as much for its slope, in radians a cell."""
    slopes = np.diff(curve)
    bends, swings = (float(norm(each - each.mean())) for each in (np.diff(slopes), slopes))
    return min(bends / swings, 1) if swings else 0.0


def _earned_share(problem: LeastSquares, higher: Estimate, usual: Estimate) -> float:
    """A higher order overshoots at every kink, so a gain on one or two rows earns it nothing.

    Its share rises from 0 to 1 as what it saves goes from one to two standard errors.
    """
    saved = problem.risk(usual) - problem.risk(higher)
    if saved > DECISIVE * (higher.held_out @ higher.held_out):
        return 1.0
    savings = usual.held_out**2 - higher.held_out**2
    error = float(norm(savings / np.sqrt(problem.rows.count))) + TINY
    return float(np.clip(saved - error, 0, error) / error)


def _local_defect(problem: LeastSquares) -> Fit | None:
    """A change tied to 0 at both ends.

    Noise in slopes adds up to a step between the ends, which a fade would turn into false slopes.
    """
    nothing = np.zeros(problem.state.grid.size)
    band = problem.evidence.band.copy()
    band[0, [0, 1, 2, -3, -2, -1]] += TIE * band[0].mean()
    start = problem.start(nothing[problem.span])
    estimate = Search(problem, start, 3, tied=Pyramid(band, problem.span.start)).estimate()
    if estimate is None:
        return None
    optimism = -head_start(problem.evidence.rows)
    return problem.fit("smooth", estimate, nothing, _charge(problem), optimism)


def _charge(problem: LeastSquares, choices: float = 1) -> float:
    """Held-out rows had a say in the `choices` of weight and frequency: the fewer, the more."""
    return CHARGE + 36 * choices / problem.rows.total
