"""The projection's metric: what an error in the coefficients costs in predicting new rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln

from retcert.arrays import Floats
from retcert.linear.fitting.design import Design
from retcert.linear.fitting.overflow import length

NOISE_VARIANCE = 1e-11
"""A direction with less than this share of the largest variance may be float32's rounding.

It does not set the floor, or else a huge step along it would cost next to nothing.
"""

INTERCEPT_SHARE = 1 / 32
"""The floor charges the intercept at most this share of the length of the step that it offsets."""


@dataclass(frozen=True, eq=False)
class Metric:
    """The squared length of d is ||z||^2 + ||`rows` z||^2, for z = `units` d.

    `rows` is [rank, p], so a metric learnt from few rows needs no p x p matrix. While the features
    are alike in size, more rows leave the `units` as they are.
    """

    units: Floats
    rows: Floats

    @classmethod
    def euclidean(cls, features: int) -> Self:
        return cls(np.ones(features), np.empty((0, features)))

    @classmethod
    def of(cls, design: Design) -> Self:
        """Return the metric X'X + floor I of the centred and standardised features X."""
        values, units = design.spectrum.values, design.units
        has_intercept = design.intercept.any()
        if has_intercept:
            # Centring has made the intercept an axis of its own, and its unit gives it length 1.
            values = np.append(values, 1.0)
        variances = (values / values.max()) ** 2
        floor = _likeliest_floor(variances[variances > NOISE_VARIANCE], design.rows, len(units))
        rows = np.zeros((design.spectrum.rank, len(units)))
        rows[:, design.varying] = design.spectrum.right
        gains = variances / floor
        if has_intercept:
            units, centring = _freeing_intercept(design)
            rows = np.vstack([rows, centring])
            gains = np.concatenate([gains[:-1], [gains[-1] + 1], np.ones(len(centring) - 1)])
        return cls(units / units.max(), np.sqrt(gains)[:, None] * rows)

    def length(self, step: Floats) -> float:
        scaled = self.units[:, None] * step
        return length(np.vstack([scaled, self.rows @ scaled]))


def _freeing_intercept(design: Design) -> tuple[Floats, Floats]:
    """Return units in which the constant features are all but free, and rows that charge for them.

    The floor belongs to the centred features, so it charges for a change of the mean prediction,
    the first row, and not for the intercept's part in holding that still. The other rows charge for
    trading one constant feature against another.
    """
    units, constant = design.units.copy(), ~design.varying
    size, intercept = units[constant][0], design.intercept[constant]
    rows = np.zeros((len(intercept), len(units)))
    rows[0] = design.intercept + design.means
    rows[1:, constant] = np.linalg.qr(intercept[:, None], "complete").Q.T[1:]
    rows *= size
    largest = units.max(initial=0.0, where=design.varying) or size
    most = INTERCEPT_SHARE * size / length(rows[0] / units)
    # A power of 4, so that more rows seldom change it.
    units[constant] = largest * 4 ** np.floor(np.log2(most / largest) / 2)
    return units, rows / units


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
