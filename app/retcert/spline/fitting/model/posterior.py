"""Averages the candidate smoothers by their evidence, for the curve's mean and uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from retcert.arrays import Floats, Mask
from retcert.spline.fitting.model.axes import Curve
from retcert.spline.fitting.model.member import ALONE, Member
from retcert.spline.fitting.model.sites import Sites

TEMPER = 0.5
"""The power of its evidence that a member is weighted by. None is the truth, so none should win
as surely as if one were."""
MOST_MEMBERS = 12
LEAST_SHARE = 0.05
"""Of the best member's weight."""
STEPS = 8
"""The parts into which a gap between rows is cut to look at the curve there."""


@dataclass(frozen=True, eq=False)
class Posterior:
    sites: Sites
    members: Sequence[Member]
    shares: Floats
    evidence: float
    even_member: Member
    """The best member with no pole, whose roughness and noise are the same all along."""
    at_word: bool
    """Whether the rows were too few to show their noise, so that the curve goes through them."""
    less: Curve | None = None
    """A curve that the members describe together with the departure, and that is taken off."""

    @classmethod
    def of(cls, sites: Sites, members: Sequence[Member], even: Member, *, at_word: bool) -> Self:
        members = sorted(members, key=lambda member: -member.evidence)[:MOST_MEMBERS]
        best = members[0].evidence
        weights = np.exp([TEMPER * (member.evidence - best) for member in members])
        weights = weights[weights >= LEAST_SHARE]
        return cls(sites, members[: weights.size], weights / weights.sum(), best, even, at_word)

    @property
    def even(self) -> Self:
        """The posterior under `even_member` alone, which cannot pass a wild row off as a peak."""
        return replace(self, members=[self.even_member], shares=np.ones(1))

    @property
    def evidence_of_nothing(self) -> float:
        """The log evidence that the values are noise about 0, even or as the best member has it."""
        sites, problem = self.sites, self.members[0].problem
        trusts = [np.ones(len(sites)), np.broadcast_to(problem.trust, len(sites))]
        return max(
            float(problem.noise.evidence(trust @ sites.squares(), sites.count)[0])
            + float((1 + sites.repeats) @ np.log(trust)) / 2
            for trust in trusts
        )

    @property
    def bandwidth(self) -> float:
        """The range of the sites, over the degrees of freedom that the curve has taken."""
        return float(np.ptp(self.sites.x) / max(self.leverage.sum(), 1))

    def mean(self, x: Floats, slope: bool | Mask = False) -> Floats:
        return self.shares @ [member.mean(x, slope) for member in self.members] - self._less(
            x, slope
        )

    def moments(self, x: Floats, *, slope: bool = False) -> tuple[Floats, Floats]:
        """Return the mean and the standard deviation, in which the members' disagreement counts."""
        means, variances = np.stack([member.moments(x, slope) for member in self.members], axis=1)
        mean = self.shares @ means
        return mean - self._less(x, slope), np.sqrt(self.shares @ (variances + (means - mean) ** 2))

    @cached_property
    def fitted(self) -> Floats:
        return self.mean(self.sites.x, self.sites.slope)

    @cached_property
    def leverage(self) -> Floats:
        return self.shares @ [member.leverage for member in self.members]

    @cached_property
    def noise(self) -> Floats:
        """The variance of a weighted row at each site."""
        return self.shares @ [member.noise for member in self.members]

    def near(self, column: Floats, others: Sites) -> Floats:
        """Return a column of the sites, interpolated at `others` among sites of their own kind."""
        if not (self.sites.slope.any() or others.slope.any()):
            return np.interp(others.x, self.sites.x, column)
        result = np.zeros(len(others))
        for kind in self.sites.kinds():
            alike = others.slope == self.sites.slope[kind][0]
            result[alike] = np.interp(others.x[alike], self.sites.x[kind], column[kind])
        return result

    def remainder(self, rows: Sites) -> Floats:
        """Return 1 - the leverage of one of the fitted rows behind each of `rows`.

        A residual over this is the row's miss of the fit to all the others.
        """
        share = (
            self.near(self.leverage / self.sites.weight, rows) * rows.weight / (1 + rows.repeats)
        )
        return np.maximum(1 - share, ALONE)

    def row_variance(self, others: Sites) -> Floats:
        """Return the variance of one of the rows behind each of `others`, never below its sigma."""
        noise = np.maximum(self.near(self.noise, others), self.members[0].problem.noise.has_sigma)
        return noise * (1 + others.repeats) / others.weight

    def misses(self, others: Sites, *, with_noise: bool = True) -> tuple[Floats, Floats]:
        """Return how far sites that were not fitted lie from the mean, and its deviation."""
        mean, deviation = np.zeros((2, len(others)))
        for kind in others.kinds():
            mean[kind], deviation[kind] = self.moments(others.x[kind], slope=others.slope[kind][0])
        noise = self.row_variance(others) if with_noise else 0
        return others.value - mean, np.sqrt(deviation**2 + noise)

    def held_out(self, sites: Sites, drawn: Floats | None = None) -> Floats:
        """Return each fitted site's sum of squares, had each of its rows in turn been left out.

        `drawn` is the curve that stands for the mean there. The first and the last site are not
        left out, since a curve is not asked to extrapolate, nor are rows taken at their word.
        """
        fitted = self.near(self.fitted, sites)
        is_inner = (sites.x > self.sites.x[0]) & (sites.x < self.sites.x[-1]) & (not self.at_word)
        growth = np.where(is_inner, 1 / self.remainder(sites), 1)
        miss = (sites.value - fitted) * growth
        # That is exact for a linear fit. On a logarithmic scale it may overstate the miss.
        left_out = self.shares @ [member.left_out for member in self.members]
        whole = self.near(left_out - self._less(self.sites.x, self.sites.slope), sites)
        miss = np.where(np.abs(miss) > np.abs(sites.value - whole), sites.value - whole, miss)
        miss += 0 if drawn is None else fitted - drawn
        squares: Floats = sites.weight * miss**2 + sites.scatter * growth**2
        return squares

    @cached_property
    def direction(self) -> int:
        """1 if the rows only rise, -1 if they only fall, and otherwise 0."""
        steps = np.diff(self.sites.value)
        if self.sites.slope.any():
            return 0
        return int((steps >= 0).all()) - int((steps <= 0).all())

    def monotone_mean(self, x: Floats) -> Floats:
        """Return the mean, but PCHIP through its values at the rows wherever it would turn back."""
        mean = self.mean(x)
        if self._repair is None:
            return mean
        pchip, turns = self._repair
        inside = np.clip(x, self.sites.x[0], self.sites.x[-1])
        return mean + np.interp(x, self.sites.x, turns) * (pchip(inside) - self.mean(inside))

    def _less(self, x: Floats, slope: bool | Mask) -> Floats | float:
        return 0.0 if self.less is None else self.less(x, slope)

    @cached_property
    def _repair(self) -> "tuple[scipy.interpolate.PchipInterpolator, Floats] | None":
        backward = self.direction * np.diff(self.mean(subdivided(self.sites.x, STEPS))) < 0
        if not backward.any():
            return None
        turns = backward.reshape(-1, STEPS).any(axis=1)
        ordered = scipy.optimize.isotonic_regression(self.fitted, increasing=self.direction > 0).x
        return scipy.interpolate.PchipInterpolator(self.sites.x, ordered), np.append(
            turns, 0
        ) | np.append(0, turns)


def subdivided(x: Floats, parts: int) -> Floats:
    """Return these ascending x with each gap cut into equal parts."""
    return np.interp(np.arange((x.size - 1) * parts + 1) / parts, np.arange(x.size), x)
