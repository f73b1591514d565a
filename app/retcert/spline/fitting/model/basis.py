"""The quintic B-splines that the model computes with, and its prior on their coefficients.

These knots follow the rows, and have nothing to do with a session's. A stencil is an array [6, n]:
column i weighs the six coefficients from `first[i]` on, or from i on if there is no `first`.
"""

from dataclasses import dataclass
from functools import cached_property
from math import factorial, sqrt
from typing import NamedTuple, Self

import numpy as np
import scipy

from retcert.arrays import Floats, Indices
from retcert.spline.fitting.model.axes import Axis
from retcert.spline.fitting.model.sites import Sites

WIDTH = 6
"""How many B-splines reach one point."""
OFFSETS = np.arange(WIDTH)[:, None]
DECAY = 0.25
"""Beyond the line, each Legendre term of a curve is a priori about this share of the one before."""
TERM_SIZES = np.array(
    [
        DECAY ** max(k - 1, 0) * sqrt(2 * k + 1) * factorial(2 * k) / factorial(k)
        for k in range(WIDTH)
    ]
)
"""The k-th derivative of such a term, for a curve of size 1 on [0, 1]."""


class Prior(NamedTuple):
    """The derivative of this `order` is white noise; with a `frequency`, a sinusoid costs nothing.

    `stencil` [6, size] gives the B-spline coefficients of that derivative, which are independent,
    with variances in proportion to 1 / `lengths`. What it leaves free is a polynomial, whose
    `terms` [6, size] @ coefficients are a priori of size 1. `log_factor` normalises all that.
    """

    order: int
    frequency: float
    stencil: Floats
    lengths: Floats
    terms: Floats
    log_factor: float


@dataclass(frozen=True, eq=False)
class Basis:
    axis: Axis
    knots: Floats
    sites: Sites

    @classmethod
    def over(cls, axis: Axis, sites: Sites, density: float, x: Floats | None = None) -> Self:
        """Return `density` knots to each gap in x, by default the sites', and more if wide."""
        places = np.union1d(axis.place(sites.x if x is None else x), [0, 1])
        gaps = np.diff(places)
        count = np.append(0, np.cumsum(np.maximum(gaps * gaps.size, 1)))
        inner = np.interp(np.linspace(0, count[-1], round(count[-1] * density) + 2), count, places)
        inner = np.unique(inner.round(12))
        steps = np.arange(1, WIDTH)
        outer = -inner[1] * steps[::-1], 1 + (1 - inner[-2]) * steps
        return cls(axis, np.concatenate([outer[0], inner, outer[1]]), sites)

    @property
    def size(self) -> int:
        return self.knots.size - WIDTH

    def stencil(self, u: Floats, derivative: int = 0) -> tuple[Indices, Floats]:
        """Return `first` and the stencil of this derivative by u, at places in [0, 1]."""
        first = np.clip(np.searchsorted(self.knots, u, "right") - WIDTH, 0, self.size - WIDTH)
        heights = self._combs(u, derivative)
        return first, heights[np.arange(u.size), (first + OFFSETS) % WIDTH]

    @cached_property
    def design(self) -> tuple[Indices, Floats]:
        """`first` and the stencil of the sites."""
        x, slope = self.sites.x, self.sites.slope
        u = self.axis.place(x)
        first, design = self.stencil(u)
        if slope.any():
            design = np.where(slope, self.stencil(u, 1)[1] * self.axis.stretch(x), design)
        return first, design

    def prior(self, order: int, frequency: float = 0.0) -> Prior:
        stencils, lengths, terms = self._derivatives
        stencil, sizes = stencils[order], TERM_SIZES[:order].copy()
        free = order - 2 if frequency else order
        if frequency:
            count, step = self.size - order, lengths[order, : self.size - order]
            # What a second difference makes of the sinusoid, which is less than its derivative.
            pull = (2 * np.sin(np.minimum(frequency * step, np.pi) / 2) / step) ** 2
            stencil = stencil.copy()
            stencil[1:, :count] += pull * stencils[free, :-1, 1 : count + 1]
            sizes[free:] = frequency ** np.arange(free, order)
        # From the coefficients to the first derivatives and the white noise, the map is triangular.
        diagonal = np.append(stencils[range(order), range(order), 0], stencil[order, :-order])
        log_factor = np.log(diagonal).sum() - np.log(sqrt(2 * np.pi) * sizes).sum()
        is_shrunk = (OFFSETS > 0) & (free > OFFSETS)
        return Prior(order, frequency, stencil, lengths[order], terms * is_shrunk, log_factor)

    @cached_property
    def _combs(self) -> "scipy.interpolate.BSpline":
        """Six splines, each the sum of every sixth B-spline, so that one call evaluates all."""
        return scipy.interpolate.BSpline.construct_fast(
            self.knots, np.eye(WIDTH)[np.arange(self.size) % WIDTH], 5
        )

    @cached_property
    def _derivatives(self) -> tuple[Floats, Floats, Floats]:
        """For each order: the stencil, the lengths, and the mean derivative over its prior size."""
        size = self.size
        stencils, lengths = np.zeros((WIDTH, WIDTH, size)), np.ones((WIDTH, size))
        stencils[0, 0] = 1
        for order in range(1, WIDTH):
            count, lower = size - order, stencils[order - 1]
            reach = self.knots[WIDTH : WIDTH + count] - self.knots[order:size]
            lengths[order, :count] = reach / (WIDTH - order)
            stencils[order, 1:, :count] = lower[:-1, 1 : count + 1]
            stencils[order, :, :count] -= lower[:, :count]
            stencils[order] /= lengths[order]
        shares = lengths * (np.arange(size) < size - OFFSETS)
        shares /= (shares.sum(axis=1) * TERM_SIZES)[:, None]
        terms = np.zeros((WIDTH, size))
        for offset in range(WIDTH):
            terms[:, offset:] += (shares * stencils[:, offset])[:, : size - offset]
        return stencils, lengths, terms
