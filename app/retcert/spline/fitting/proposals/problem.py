"""What the `smooth` and `sparse` fits are given, and what they hand back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.proposals.pyramid import Pyramid
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.state import SplineState

TINY = np.finfo(float).tiny
CANCELLATION = 1e-4
"""A sum of squares that a subtraction shrinks by more than this is summed again from the rows."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """A change to the coefficients of a problem's span, and how well it predicts unseen rows."""

    change: Floats
    covariance: Floats
    """The band of that of `change`, in units of the noise's variance."""
    held_out: Floats
    """Each row's residual under the fit made without it."""
    spread: Floats
    """The variance of each of those, in the same unit."""

    @property
    def sureness(self) -> Floats:
        """1 for a row that is predicted as surely as most, and less as its variance is larger."""
        return np.minimum(np.median(self.spread) / self.spread, 1)


@dataclass(frozen=True, eq=False)
class Fit(Estimate):
    method: Literal["smooth", "sparse"]
    replaced: Floats
    """On the whole grid: the part of the coefficients that the fit redraws instead of adding to."""
    charge: float
    """What the extended BIC asks for the choices that the rows were used to make."""
    loss: float
    """What fits are compared by: the held-out sum of squares, plus the harm to accepted rows."""
    variance: float
    """Of the noise."""


@dataclass(frozen=True, eq=False)
class Start:
    """The pooled evidence about the coefficients after a first `change`."""

    change: Floats
    pull: Floats
    squares: float


class LeastSquares:
    """Least squares on a `span` of the coefficients, all taken as free, with indices from 0.

    The accepted rows count too if `pooled`. `ignored` rows are predicted, but have no say.
    """

    def __init__(
        self, batch: Batch, span: slice, *, pooled: bool, ignored: Mask | None = None
    ) -> None:
        self.state = state = batch.state
        self.span, self.size = span, span.stop - span.start
        self.rows = replace(batch.rows, cell=batch.rows.cell - span.start)
        self._ignored = ignored
        self._fitted = batch.fitted if ignored is None else batch.fitted & ~ignored
        self._fitting = self.rows.where(self._fitted)
        self._batch = self._fitting.statistics(self.size)
        self.history = state.statistics.within(span) if pooled else Statistics.empty(self.size)
        self.evidence = self._batch + self.history

        self.pyramid = Pyramid(self.evidence.band, span.start)

        powers = np.linspace(-1, 1, self.size) ** np.arange(3)[:, None]
        gram = self.gram_of(powers)
        self.floating = bool(gram[0, 0] < 1e-13 * self.evidence.band[0].sum())
        """Whether the evidence, being all slopes, says nothing of the level."""
        first = int(self.floating)
        self.degree = first + _independent(gram[first:, first:]) - 1
        """The highest degree of polynomial, up to 2, that the evidence determines."""
        self.line = powers[first : min(self.degree, 1) + 1]
        """As much of 1 and x as it determines."""

    def start(self, change: Floats) -> Start:
        batch = self._batch.after_fit(change)
        if batch.squares.sum() < CANCELLATION * self._batch.squares.sum():
            batch = self._fitting.after(change).statistics(self.size, self._batch)
        history = self.history.after_fit(change)
        squares = batch.squares.sum() + max(history.squares.sum(), 0)
        return Start(change, batch.pull + history.pull, float(squares))

    def start_from_line(self, replaced: Floats) -> Start:
        """Puts the best straight line in place of `replaced`, so an offset costs no precision."""
        line, replaced = self.line, replaced[self.span]
        pull = self.evidence.pull + banded.multiply(self.evidence.band, replaced)
        return self.start(np.linalg.solve(self.gram_of(line), line @ pull) @ line - replaced)

    def cross_validate(self, change: Floats, covariance: Floats) -> Estimate:
        held_out, spread = self.rows.held_out(change, covariance, self._fitted)
        return Estimate(self._levelled(change), covariance, held_out, spread)

    def average(self, estimates: Sequence[Estimate], weights: Floats) -> Estimate:
        changes, covariances, held_outs, spreads = zip(
            *(vars(estimate).values() for estimate in estimates), strict=True
        )
        # Each estimate counts its variances in units of the noise that it finds.
        noises = weights * [self._variance(estimate) for estimate in estimates]
        shares, scales = weights / weights.sum(), (noises + TINY) / (noises + TINY).sum()
        return Estimate(
            change=shares @ changes,
            covariance=np.tensordot(scales, covariances, 1),
            held_out=shares @ held_outs,
            spread=scales @ spreads,
        )

    def risk(self, estimate: Estimate, says: Floats | float = 1.0) -> float:
        """The sum of squares that the heard and the accepted rows would have, were they held out.

        The accepted ones cannot be, so Mallows' charge stands in, or the rougher fit would win.
        The heard ones are weighted by their `says`.
        """
        squares = says * estimate.held_out**2
        heard = squares if self._ignored is None else squares[~self._ignored]
        scatter = max(self.history.squares.sum(), 0) / max(self.history.rows, 1)
        noise = min(float(scatter), self.rows.mean(squares))
        freedom = banded.trace_of_product(estimate.covariance, self.history.band)
        return float(heard.sum()) + self.history.harm(estimate.change) + 2 * noise * freedom

    def fit(
        self,
        method: Literal["smooth", "sparse"],
        estimate: Estimate,
        replaced: Floats,
        charge: float,
        optimism: float = 0.0,
    ) -> Fit:
        """`optimism`, in noise variances, is what the held-out loss owes to the fit's choices."""
        variance = self._variance(estimate)
        # Ignored rows count here: one that some way of drawing the curve predicts is no outlier.
        squares = float(estimate.held_out @ estimate.held_out)
        loss = squares + self.history.harm(estimate.change) + optimism * variance
        return Fit(
            **vars(estimate),
            method=method,
            replaced=replaced,
            charge=charge,
            loss=loss,
            variance=variance,
        )

    def _variance(self, estimate: Estimate) -> float:
        squares = estimate.held_out**2 / estimate.spread
        return self.rows.mean(squares if self._ignored is None else squares * ~self._ignored)

    def _levelled(self, change: Floats) -> Floats:
        """An undetermined level stays as it is where rows were accepted, or else at the ends."""
        if not self.floating:
            return change
        settled = self.state.protection.mask[self.span] | (self.history.band[0] > 0)
        return change - float(np.mean(change[settled] if settled.any() else change[[0, -1]]))

    def gram_of(self, curves: Floats) -> Floats:
        return curves @ np.array([banded.multiply(self.evidence.band, c) for c in curves]).T


def has_open_rows(state: SplineState, span: slice) -> bool:
    """Whether accepted rows bear on a coefficient of `span` that can still change."""
    return bool(state.statistics.band[0, span][~state.protection.mask[span]].any())


def head_start(rows: int) -> float:
    """In noise variances, for a fit that vanishes at both ends: 1% of the loss at most."""
    return min(rows / 100, 15)


def _independent(gram: Floats) -> int:
    """How many curves, from the first on, can be told apart."""
    norms = np.sqrt(np.maximum(np.diag(gram), 1e-6 * np.diag(gram).max()))
    cosines = gram / np.outer(norms, norms)
    return 1 + sum(np.linalg.eigvalsh(cosines[:k, :k])[0] > 1e-9 for k in range(2, len(gram) + 1))
