"""Lets a smoother's roughness and noise vary with x, where that raises its marginal likelihood.

Each step is MacKay's: a variance is multiplied by the squares that it is to explain, over the
degrees of freedom that they took, both summed nearby. A knee, a peak or a step so becomes rough
without roughening the rest.
"""

from dataclasses import replace

import numpy as np

from retcert.arrays import Floats
from retcert.spline.fitting.model.member import Member
from retcert.spline.fitting.model.problem import Problem

VARIATION_COST = 0.7
"""In nats, times the root of its reach, for each unit that a log variance rises or falls. That
is a little more than following chance would gain."""
ROUGHNESS_REACH = 1.5
NOISE_REACH = 20.0
"""How far "nearby" goes either way, in degrees of freedom."""
WINDOWS = np.array([[-0.5, -1, -1.5], [0.5, 1, 1.5]])[..., None]
"""The ends of three windows, in reaches. Their mean is one window that tapers."""
WORTHWHILE = 0.5
"""A step that gains fewer nats ends the search."""
MOST_STEPS = 16


def adapted(member: Member, stiffest: float) -> list[Member]:
    """Return the member at its best stiffness, and with varying variances if that is better."""
    squares, freedom = _roughness_terms(member)
    overall = (squares.sum() + 1e-9) / (freedom.sum() + 1e-9)
    even = _refitted(member, member.problem, member.precision / overall, stiffest)
    even = max(even, member, key=lambda each: each.evidence)
    best = varied(even, stiffest)
    return [even] if best is even else [even, best]


def varied(member: Member, stiffest: float) -> Member:
    """Return the member after as many steps as raise its evidence."""
    best = member
    profile = np.zeros(member.precision.size)
    # A smoother profile costs less, so where there is room for one it is tried first.
    reaches = [4 * ROUGHNESS_REACH] * bool(member.leverage.sum() > NOISE_REACH) + [ROUGHNESS_REACH]
    varies = member.problem.freedom > 3 * NOISE_REACH and not member.problem.noise.has_sigma
    for _ in range(MOST_STEPS):
        before = best.evidence
        terms = _roughness_terms(best)
        for reach in reaches:
            ratio = _local_ratio(*terms, reach)
            trial = _refitted(best, best.problem, best.precision / ratio, stiffest)
            trial = trial.charged(_cost(profile + np.log(ratio), best.problem))
            if trial.evidence > best.evidence:
                best, profile = trial, profile + np.log(ratio)
                break
        if varies:
            problem = _reweighted(best)
            trial = _refitted(best, problem, best.precision, stiffest)
            trial = trial.charged(_cost(profile, problem))
            varies = trial.evidence > best.evidence
            best = trial if varies else best
        if best.evidence < before + WORTHWHILE:
            break
    return best


def _roughness_terms(member: Member) -> tuple[Floats, Floats]:
    prior, basis = member.prior, member.problem.basis
    pairs = basis.pairs(np.arange(basis.size), prior.stencil[: prior.order + 1])
    left = member.precision * member.spread(pairs)
    return member.roughness / member.variance, np.clip(1 - left, 0, 1) * prior.stencil.any(axis=0)


def _reweighted(member: Member) -> Problem:
    old = member.problem
    squares = (old.weight * member.residual**2 + old.scale.scatter * old.trust) / member.variance
    ratio = _local_ratio(squares, 1 - member.leverage + old.sites.repeats, _noise_reach(old))
    return Problem(old.noise, old.basis, old.scale, old.trust / ratio)


def _refitted(member: Member, problem: Problem, precision: Floats, stiffest: float) -> Member:
    solutions = problem.solve([member.prior], precision[None, None], stiffest)
    return replace(Member.best_of(problem, member.prior, solutions), doubt=member.doubt)


def _cost(roughness: Floats, problem: Problem) -> float:
    noise = np.log(np.atleast_1d(problem.trust))
    rough, noisy = (np.abs(np.diff(profile)).sum() for profile in (roughness, noise))
    return float(
        VARIATION_COST * (ROUGHNESS_REACH**0.5 * rough + _noise_reach(problem) ** 0.5 * noisy)
    )


def _noise_reach(problem: Problem) -> float:
    return max(NOISE_REACH, float(problem.freedom) ** 0.5, problem.freedom / len(problem.sites) * 4)


def _local_ratio(squares: Floats, freedom: Floats, reach: float) -> Floats:
    """Return squares over freedom, each summed under a tapering window and pulled towards 1."""
    ruler, totals = np.cumulative_sum([freedom + 1e-9, squares], axis=1, include_initial=True)
    ends = ((ruler[1:] + ruler[:-1]) / 2 + reach * WINDOWS).clip(0, ruler[-1])
    found, taken = (
        (high - low).sum(axis=0) / len(low) for low, high in (np.interp(ends, ruler, totals), ends)
    )
    ratio: Floats = (found + 0.5) / (taken + 0.5)
    return ratio
