"""The projection's metric: what an error in the coefficients costs in predicting new rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln

from retcert.arrays import Floats
from retcert.linear.fitting.design import Design

NOISE_VARIANCE = 1e-11
"""A direction with less than this share of the largest variance may be float32's rounding.

It does not set the floor, or else a huge step along it would cost next to nothing.
"""


@dataclass(frozen=True, eq=False)
class Metric:
    """The length of d is ||W d||, with W = (I + V' diag(`stretch` - 1) V) diag(`units`) C.

    C = I + outer(`intercept`, `means`) gives the coefficients of the centred features. V is
    `directions` [rank, p], so a metric learnt from few rows needs no p x p matrix.
    """

    intercept: Floats
    means: Floats
    units: Floats
    directions: Floats
    stretch: Floats

    @classmethod
    def of(cls, design: Design) -> Self:
        """Return the metric X'X + floor I of the centred and standardised features X."""
        values = design.spectrum.values
        directions = np.zeros((len(values), len(design.units)))
        directions[:, design.varying] = design.spectrum.right
        if design.intercept.any():
            # Centring has made the intercept an axis of its own, and its unit gives it length 1.
            values, directions = np.append(values, 1.0), np.vstack([directions, design.intercept])
        variances = (values / values.max()) ** 2
        floor = _likeliest_floor(
            variances[variances > NOISE_VARIANCE], design.rows, len(design.units)
        )
        units = design.units / design.units.max()
        stretch = np.sqrt(1 + variances / floor)
        return cls(design.intercept, design.means, units, directions, stretch)

    def whiten(self, steps: Floats) -> Floats:
        """Return W @ steps."""
        centred = steps + np.outer(self.intercept, self.means @ steps)
        return self._stretched(centred * self.units[:, None], self.stretch)

    def unwhiten(self, points: Floats) -> Floats:
        """Return inv(W) @ points."""
        centred = self._stretched(points, 1 / self.stretch) / self.units[:, None]
        return centred - np.outer(self.intercept, self.means @ centred)

    def whiten_rows(self, rows: Floats) -> Floats:
        """Return rows @ inv(W), which gives the same responses from whitened steps."""
        centred = np.outer(-(rows @ self.intercept), self.means)
        centred += rows
        centred /= self.units
        centred += centred @ self.directions.T * (1 / self.stretch - 1) @ self.directions
        return centred

    def principal_axes(self, vectors: Floats) -> tuple[Floats, Floats]:
        """Return the metric's principal axes [n, p] that span `vectors` [p, j], with lengths.

        Among features of one unit, the metric is a multiple of the identity outside the span of
        `directions`, `intercept` and `means`, so the other directions need no axis.
        """
        alike = self.units == np.median(self.units)
        singled_out = np.column_stack([vectors, self.directions.T, self.intercept, self.means])
        if singled_out.shape[1] >= np.count_nonzero(alike):
            _, lengths, axes = np.linalg.svd(self.whiten(np.eye(len(alike))))
            return axes, lengths
        others, width = np.flatnonzero(~alike), singled_out.shape[1]
        basis = np.zeros((len(alike), width + len(others)))
        basis[alike, :width] = np.linalg.qr(singled_out[alike]).Q
        basis[others, width + np.arange(len(others))] = 1.0
        _, lengths, axes = np.linalg.svd(self.whiten(basis), full_matrices=False)
        return axes @ basis.T, lengths

    def _stretched(self, points: Floats, by: Floats) -> Floats:
        return points + self.directions.T @ ((by - 1)[:, None] * (self.directions @ points))


def _likeliest_floor(variances: Floats, rows: int, features: int) -> float:
    """Return the multiple of the identity to add to X'X, whose nonzero eigenvalues are `variances`.

    If the rows are Gaussian with an inverse-Wishart(degrees, floor I) covariance, its posterior
    mean is proportional to X'X + floor I. This maximises the marginal likelihood over both.
    """
    floors = np.exp(np.arange(np.log(variances.min() / 100), np.log(1000), 0.25))
    ratios = variances / floors[:, None]
    # The degrees of freedom at which each floor is stationary.
    used = (ratios / (1 + ratios)).sum(axis=1)
    degrees = np.maximum(rows * (features - used) / used, features)
    halves = (degrees[:, None] - np.arange(features)) / 2
    likelihood = (
        (gammaln(halves + rows / 2) - gammaln(halves)).sum(axis=1)
        - rows / 2 * features * np.log(floors)
        - (degrees + rows) / 2 * np.log1p(ratios).sum(axis=1)
    )
    return float(floors[likelihood.argmax()])
