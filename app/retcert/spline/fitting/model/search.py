"""Searches for the smoothers that suit the rows: axis, scale, order and stiffness."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np
from scipy import fft

from retcert.arrays import Floats
from retcert.spline.fitting.model.adapting import adapted, varied
from retcert.spline.fitting.model.axes import Axis, Curve, Scale, axes_for, plain_axis, scales_for
from retcert.spline.fitting.model.basis import WIDTH, Basis, Prior
from retcert.spline.fitting.model.member import Member
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.problem import (
    AT_THEIR_WORD,
    ENOUGH_ROWS,
    STIFFEST,
    Noise,
    Problem,
)
from retcert.spline.fitting.model.sites import Sites

SHORT_TABLE = 40
"""Up to this many sites, every axis and scale is tried on all. Of more, a sample chooses one."""
CLUSTERED = 10.0
"""Gaps between clusters are at least this many times those within."""
SAMPLE = 20
CLEARLY_BETTER = 3.0
"""In nats: what the sample must gain by another axis or scale for it to be tried."""
STIFFNESSES = np.geomspace(30.0**-6, 30.0**5, 12)
FINE_WIDTHS, COARSE_WIDTHS = np.array([0.02, 0.2, 0.5, 1, 2]), np.array([0.5, 1, 2, 4])
"""In knots: the bandwidths that are tried on the finest knots, and on each coarser set."""
BANDWIDTHS = 2.0 ** np.arange(-1.5, 3.5, 0.5)
"""As multiples of the bandwidth that suits the cubic smoothing spline."""
HOPELESS = 12.0
"""A member that is this many nats behind the best is not looked at again."""
SEASON_CHANCE = 1e-3


def is_taken_at_word(sites: Sites, noise: Noise) -> bool:
    return sites.count < noise.enough_rows and not noise.has_sigma


# A member whose sums overflow gets no weight.
@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def fit_model(sites: Sites, noise: Noise, given: Curve | None = None) -> Posterior:
    """Return the posterior of the curve behind these merged sites, which corrects `given`."""
    stiffest, stiffnesses = STIFFEST, STIFFNESSES
    if at_word := is_taken_at_word(sites, noise):
        sites = replace(sites, scatter=0 * sites.scatter, repeats=0 * sites.repeats)
        stiffest, stiffnesses = AT_THEIR_WORD, STIFFNESSES[:3]
    if _known(sites) <= 2:
        stiffest, stiffnesses = STIFFEST, np.ones(1)
    scales = scales_for(sites, has_sigma=noise.has_sigma)
    if len(sites) <= SHORT_TABLE:
        members = _on_every_axis(
            sites, noise, axes_for(sites.x, given), scales, stiffnesses, stiffest
        )
    else:
        members = _at_best_density(sites, noise, plain_axis(sites.x), scales[0])
        if frame := _better_frame(sites, noise, given, scales):
            members += _at_best_density(sites, noise, *frame)
    if (clusters := _clusters(sites.x)) is not None:
        axes = axes_for(clusters, given)
        members += _on_every_axis(sites, noise, axes, scales, stiffnesses, stiffest, clusters)
    members += _seasonal(_best(members))
    even = _best(members)
    plain = _best([m for m in members if not m.problem.basis.axis.has_pole] or members)
    if _known(sites) > 2:
        # The best of each order, since a rough one may win once it can be smooth elsewhere.
        leaders = {m.prior.order: m for m in sorted(members, key=lambda each: each.evidence)}
        seeds = [m for m in leaders.values() if m.prior.order == 2 or _is_near(m, even)]
        members = [m for m in members if m not in seeds]
        members += [each for seed in seeds for each in adapted(seed, stiffest)]
        members += [] if at_word else _from_afar(even)
    return Posterior.of(sites, members, plain, at_word=at_word)


def _from_afar(even: Member) -> list[Member]:
    """Return members adapted from another start, if `even` may have been misled by one feature.

    An even roughness follows the noise for the sake of a knee, or takes a spike or a step for
    noise, and small changes from there do not find the curve that is rough in one place alone.
    """
    problem, sites = even.problem, even.problem.sites
    sizes, density = np.abs(even.residual) * np.sqrt(problem.weight), _finest(sites)
    if even.leverage.mean() > 0.5:
        order = min(max(even.prior.order, 2), 3, _known(sites) - 1)
        orders, stiffness = [order], density ** (2 * order) / 2
    elif sizes.max() ** 2 > sizes @ sizes / 2:
        # Order 1 draws a lone spike, and order 2 a step in a slope. Slopes need the second.
        orders, stiffness = [2] if sites.slope.any() else [1, 2], 1e-3
    else:
        return []
    problem = Problem(problem.noise, Basis.over(problem.basis.axis, sites, density), problem.scale)
    starts = _scan(problem, [problem.basis.prior(k) for k in orders], np.array([stiffness]))
    return [varied(start, STIFFEST) for start in starts]


def _best(members: Sequence[Member]) -> Member:
    return max(members, key=lambda member: member.evidence)


def _is_near(member: Member, best: Member) -> bool:
    return member.evidence > best.evidence - HOPELESS


def _known(sites: Sites) -> int:
    """Return how many terms of a polynomial the sites fix, with any level if they are slopes."""
    return len(sites) + bool(sites.slope.all())


def _priors(sites: Sites, basis: Basis) -> list[Prior]:
    """Return every order that leaves a site over to judge it; two sites are a line."""
    known = _known(sites)
    orders = [known] if known <= 2 else range(1 + bool(sites.slope.any()), min(known, WIDTH))
    return [basis.prior(order) for order in orders]


def _scan(
    problem: Problem, priors: Sequence[Prior], stiffnesses: Floats, stiffest: float = STIFFEST
) -> list[Member]:
    """Return for each prior the member of the best stiffness."""
    precision = np.array([problem.precision(prior, stiffnesses) for prior in priors])
    solutions = problem.solve(priors, precision, stiffest)
    return [Member.best_of(problem, prior, solutions, row) for row, prior in enumerate(priors)]


def _on_every_axis(
    sites: Sites,
    noise: Noise,
    axes: Sequence[Axis],
    scales: Sequence[Scale],
    stiffnesses: Floats,
    stiffest: float = STIFFEST,
    x: Floats | None = None,
) -> list[Member]:
    members: list[Member] = []
    for axis in axes:
        basis = Basis.over(axis, sites, 2, x)
        priors = _priors(sites, basis)
        for scale in scales:
            members += _scan(Problem(noise, basis, scale), priors, stiffnesses, stiffest)
    return members


def _clusters(x: Floats) -> Floats | None:
    """Return an x for each tight cluster of rows, if they come in a few, as at set points.

    Knots within a cluster would be too close for the prior to hold across them.
    """
    x = np.unique(x)
    gaps = np.sort(np.diff(x))[-min(SHORT_TABLE, 2 * x.size // 3) :]
    if gaps.size < 2 or (ratios := gaps[1:] / gaps[:-1]).max() < CLUSTERED:
        return None
    is_wide = np.diff(x) > gaps[ratios.argmax()]
    return np.concatenate([x[:1], x[1:][is_wide][:-1], x[-1:]])


def _better_frame(
    sites: Sites, noise: Noise, given: Curve | None, scales: Sequence[Scale]
) -> tuple[Axis, Scale] | None:
    """Return any axis and scale that a sample of the sites clearly prefers to the plain ones."""
    sample = sites[np.linspace(0, len(sites) - 1, SAMPLE).round().astype(np.intp)]
    axes = axes_for(sample.x, given)
    sampled = [Scale.of(sample, scale.sign, relative=scale.relative) for scale in scales]
    members = _on_every_axis(sample, noise, axes, sampled, STIFFNESSES[::2])
    best, plain = _best(members), members[0].problem
    if best.evidence < _best([m for m in members if m.problem is plain]).evidence + CLEARLY_BETTER:
        return None
    axis = best.problem.basis.axis
    over_all = Axis.over(sites.x, axis.warp)
    cost = axis.cost * len(sites) / SAMPLE
    whole = replace(axis, origin=over_all.origin, length=over_all.length, cost=cost)
    return whole, scales[sampled.index(best.problem.scale)]


def _at_best_density(sites: Sites, noise: Noise, axis: Axis, scale: Scale) -> list[Member]:
    """Find the bandwidth of the cubic smoothing spline, then try each order on knots that suit it.

    Knots far closer than the bandwidth would cost time and precision, and add nothing.
    """
    order, finest = 2 + bool(sites.slope.all()), _finest(sites)

    def tried(density: float, widths: Floats) -> tuple[Member, float]:
        """Return the best fit on these knots, with its own evidence alone, and its bandwidth."""
        problem = Problem(noise, Basis.over(axis, sites, density), scale)
        prior = problem.basis.prior(order)
        precision = problem.precision(prior, widths ** (2 * order))
        solutions = problem.solve([prior], precision[None], STIFFEST)
        best = solutions.evidence.argmax()
        member = Member.best_of(problem, prior, solutions)
        return replace(member, evidence=solutions.evidence[0, best]), widths[best]

    densities = finest / 4.0 ** np.arange(1, 1 + int(log(finest * len(sites) / WIDTH, 4)))
    levels = [tried(density, COARSE_WIDTHS) for density in densities]
    best = _best([member for member, _ in levels])
    # The finest knots cost as much as all the others, and can gain nothing from noise.
    if best is levels[0][0] or not _leaves_only_noise(best):
        levels.insert(0, tried(finest, FINE_WIDTHS))
    level = max(range(len(levels)), key=lambda each: levels[each][0].evidence)
    width, problem = levels[level][1], levels[max(level - 1, 0)][0].problem
    widths = width * (4 if level else 1) * BANDWIDTHS
    return [
        member
        for prior in _priors(sites, problem.basis)
        for member in _scan(problem, [prior], widths ** (2 * prior.order))
    ]


def _leaves_only_noise(member: Member) -> bool:
    """Say whether the residuals are as small as sigma and repeats show, and independent too.

    Each may be off by a standard error. Values and slopes are looked at apart.
    """
    problem, repeats = member.problem, member.problem.sites.repeats.sum()
    residual = member.residual * np.sqrt(problem.weight)
    known = min(
        1.0 if problem.noise.has_sigma else np.inf,
        problem.scale.scatter.sum() / repeats if repeats else np.inf,
    )
    return bool(np.mean(residual**2) <= known * (1 + (2 / residual.size) ** 0.5)) and all(
        alike[1:] @ alike[:-1] * alike.size**0.5 <= alike @ alike
        for alike in (residual[kind] for kind in problem.sites.kinds())
    )


def _finest(sites: Sites) -> float:
    """Return how many knots a gap between rows gets at most: fewer where that would take long."""
    return 2.0 if len(sites) <= 10 * SHORT_TABLE else 1.0


def _seasonal(best: Member) -> list[Member]:
    """Return members that spare a sinusoid, if `best` has left one in its residuals."""
    problem, sites = best.problem, best.problem.sites
    if sites.slope.any():
        return []
    axis = plain_axis(sites.x)
    frequency = strongest_frequency(
        axis.place(sites.x), best.residual * np.sqrt(problem.weight), SEASON_CHANCE
    )
    if frequency is None:
        return []
    basis = Basis.over(axis, sites, _finest(sites))
    problem = Problem(problem.noise, basis, Scale.of(sites))
    priors = (basis.prior(order, frequency) for order in (3, 4))
    members = (member for prior in priors for member in _scan(problem, [prior], STIFFNESSES[3:]))
    return [member.charged(1.5 * log(len(sites))) for member in members]


def strongest_frequency(u: Floats, residual: Floats, chance: float) -> float | None:
    """Return the periodogram's peak, in radians for each unit of u, if Fisher's test accepts it."""
    if u.size < ENOUGH_ROWS:
        return None
    slots = 4 * u.size
    padded = fft.next_fast_len(4 * slots, real=True)
    signal = np.bincount(np.rint(u * (slots - 4)).astype(np.intp), residual)
    power = np.abs(fft.rfft(signal, padded)[1 : padded // 8 + 1]) ** 2
    frequency = 2 * np.pi * (int(power.argmax()) + 1) * (slots - 4) / padded
    waves = np.column_stack([np.cos(frequency * u), np.sin(frequency * u)])
    left = residual - waves @ np.linalg.lstsq(waves, residual)[0]
    share = left @ left / (residual @ residual) if residual.any() else 1.0
    return frequency if 2 * u.size * share ** ((u.size - 3) / 2) < chance else None
