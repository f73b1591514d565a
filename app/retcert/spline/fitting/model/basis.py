"""The quintic B-splines that the model computes with, and its prior on their coefficients.

These knots follow the rows, and have nothing to do with a session's. A stencil is an array [6, n]:
column i weighs the six coefficients from `first[i]` on, or from i on if there is no `first`.
"""

from dataclasses import dataclass
from functools import cached_property
from math import factorial, sqrt
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from retcert.arrays import Floats, Indices
from retcert.spline.fitting.model.axes import Axis
from retcert.spline.fitting.model.sites import Sites

WIDTH = 6
"""How many B-splines reach one point."""
OFFSETS = np.arange(WIDTH)[:, None]
NEAREST_KNOTS = np.arange(1, 2 * WIDTH - 1)[:, None]
"""The ten knots that fix the B-splines at a point, counted from the first of those B-splines."""
PAIRS = [np.triu_indices(width) for width in range(WIDTH + 1)]
"""For a stencil with so many rows, the indices of each two of them."""
DECAY = 0.25
"""Beyond the line, each Legendre term of a curve is a priori about this share of the one before."""
TERM_SIZES = np.array(
    [
        DECAY ** max(k - 1, 0) * sqrt(2 * k + 1) * factorial(2 * k) / factorial(k)
        for k in range(WIDTH)
    ]
)
"""The k-th derivative of such a term, for a curve of size 1 on [0, 1]."""
SHRUNK = [(OFFSETS > 0) & (free > OFFSETS) for free in range(WIDTH)]
"""Of a free polynomial with so many terms, those that have a prior: all but the level."""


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


class Pairs(NamedTuple):
    """The `products` [k, n] of each two rows of a stencil, and their `places` in a raveled band.

    Each of the k stands for `copies` entries of a symmetric matrix.
    """

    places: Indices
    products: Floats
    copies: Floats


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
        first = np.minimum(np.searchsorted(self.knots[WIDTH:], u, "right"), self.size - WIDTH)
        gaps = self.knots.take(first + NEAREST_KNOTS) - u
        heights = np.zeros((WIDTH, u.size))
        heights[0] = 1
        # De Boor's recurrence. Its last steps take differences, one for each derivative.
        for degree in range(1, WIDTH):
            below, above = gaps[WIDTH - 1 - degree : WIDTH - 1], gaps[WIDTH - 1 :][:degree]
            shares = heights[:degree] / (above - below)
            if degree + derivative >= WIDTH:
                below = above = np.array(-degree)
            np.multiply(shares, above, out=heights[:degree])
            heights[1 : degree + 1] -= shares * below
        return first, heights

    @cached_property
    def design(self) -> tuple[Indices, Floats]:
        """`first` and the stencil of the sites."""
        x, slope = self.sites.x, self.sites.slope
        u = self.axis.place(x)
        first, design = self.stencil(u)
        if slope.any():
            design = np.where(slope, self.stencil(u, 1)[1] * self.axis.stretch(x), design)
        return first, design

    @cached_property
    def matrix(self) -> csr_array:
        """The design as a matrix [sites, size]."""
        first, design = self.design
        starts = np.arange(0, design.size + 1, WIDTH)
        entries = design.T.ravel(), (first + OFFSETS).T.ravel(), starts
        return csr_array(entries, (first.size, self.size))

    @cached_property
    def site_pairs(self) -> Pairs:
        return self.pairs(*self.design)

    def pairs(self, first: Indices, stencil: Floats) -> Pairs:
        """Return the outer products of a stencil, from which rows of zeros may be left off."""
        row, column = PAIRS[len(stencil)]
        places = ((column - row) * self.size + row)[:, None] + first
        return Pairs(places, stencil[row] * stencil[column], np.where(row == column, 1.0, 2.0))

    def prior(self, order: int, frequency: float = 0.0) -> Prior:
        stencils, lengths, terms = self._derivatives
        stencil, sizes = stencils[order], TERM_SIZES[:order]
        free = order - 2 if frequency else order
        if frequency:
            count, step = self.size - order, lengths[order, : self.size - order]
            # What a second difference makes of the sinusoid, which is less than its derivative.
            pull = (2 * np.sin(np.minimum(frequency * step, np.pi) / 2) / step) ** 2
            stencil = stencil.copy()
            stencil[1:, :count] += pull * stencils[free, :-1, 1 : count + 1]
            sizes = np.append(sizes[:free], frequency ** np.arange(free, order))
        # From the coefficients to the first derivatives and the white noise, the map is triangular.
        firsts = stencils[:order, :order, 0].diagonal() / (sqrt(2 * np.pi) * sizes)
        log_factor = np.log(np.concatenate([firsts, stencil[order, :-order]])).sum()
        return Prior(order, frequency, stencil, lengths[order], terms * SHRUNK[free], log_factor)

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
