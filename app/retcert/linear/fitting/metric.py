"""How much an error in each direction of the coefficients will cost on rows not yet seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln

from retcert.arrays import Floats
from retcert.linear.fitting.design import Design

LEAST_FLOOR = 1e-13
"""As a share of the largest variance. Whitening loses half as many digits as this has."""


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
        """The features' second moments, X'X + floor I once centred and in their units."""
        values = design.spectrum.values
        directions = np.zeros((len(values), len(design.units)))
        directions[:, design.varying] = design.spectrum.right
        if design.intercept.any():
            # Centring has made the intercept an axis of its own, and its unit gives it length 1.
            values, directions = np.append(values, 1.0), np.vstack([directions, design.intercept])
        variances = (values / values.max()) ** 2
        floor = _likeliest_floor(variances, design.rows, len(design.units))
        units = design.units / design.units.max()
        stretch = np.sqrt(1 + variances / floor)
        return cls(design.intercept, design.means, units, directions, stretch)

    def whiten(self, steps: Floats) -> Floats:
        """W @ steps."""
        centred = steps + np.outer(self.intercept, self.means @ steps)
        return self._stretched(centred * self.units[:, None], self.stretch)

    def unwhiten(self, points: Floats) -> Floats:
        """inv(W) @ points."""
        centred = self._stretched(points, 1 / self.stretch) / self.units[:, None]
        return centred - np.outer(self.intercept, self.means @ centred)

    def whiten_rows(self, rows: Floats) -> Floats:
        """rows @ inv(W): the rows that give the same responses from whitened steps."""
        centred = np.outer(-(rows @ self.intercept), self.means)
        centred += rows
        centred /= self.units
        centred += centred @ self.directions.T * (1 / self.stretch - 1) @ self.directions
        return centred

    def principal_axes(self, vectors: Floats) -> tuple[Floats, Floats]:
        """Orthonormal axes [n, p] of the metric that span `vectors` [p, j], and their lengths.

        Among features of one unit, only directions that something singles out need an axis.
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
    """How much of the identity to add to X'X, whose nonzero eigenvalues are `variances`.

    If the rows are Gaussian with an inverse-Wishart(degrees, floor I) covariance, its posterior
    mean is proportional to X'X + floor I. This maximises the marginal likelihood over both.
    """
    least = max(variances.min() / 100, LEAST_FLOOR)
    floors = np.exp(np.arange(np.log(least), np.log(1000), 0.25))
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
