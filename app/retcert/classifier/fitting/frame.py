"""The coordinates that the fit works in: features centred, and scaled together to a length near 1.

Features are never scaled one by one, which would blow up the dead ones that real encoders have.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import AnyFloats, Floats, Singles
from retcert.rounding import SMALLEST_NORMAL

_DEAD = 2.0**-80
"""A feature whose variance is this share of the largest, or less, sets no scale."""
_OFF_CENTRE = 2.0**-30
"""Lifts dead features off 0, where subnormal numbers would slow every product eightfold."""
_FACTORS = 24


@dataclass(frozen=True, eq=False)
class Frame:
    """A row x becomes (x - centre) / spread. Its covariance is about F F' + diag(`residual`)."""

    centre: Floats
    spread: float
    factors: Floats
    """F, [p, f]."""
    residual: Floats

    @classmethod
    def of(cls, sample: Floats) -> Self:
        """Return the frame for rows like these, [n, p]."""
        peak = max(float(np.abs(sample).max()), SMALLEST_NORMAL)
        rows = sample / peak
        centre = rows.mean(axis=0)
        rows -= centre
        variances = np.square(rows).mean(axis=0)
        live = variances > _DEAD * variances.max()
        # A few wild features must not make all the others look tiny.
        typical = np.minimum(variances, np.quantile(variances[live], 0.9)) if live.any() else 1.0
        spread = float(np.sqrt(np.sum(typical)))

        deviations = np.sqrt(np.where(live, variances, np.inf))
        standard = (rows / (deviations * np.sqrt(len(rows)))).astype(np.float32)
        loadings = _leading_factors(standard)
        unexplained = np.maximum(1 - np.square(loadings).sum(axis=1), 0.05)
        factors = loadings * (np.sqrt(variances) / spread)[:, None]
        centre -= _OFF_CENTRE * spread
        return cls(centre * peak, spread * peak, factors, unexplained * variances / spread**2)

    def enter(self, rows: AnyFloats, out: Singles | None = None) -> Singles:
        """Return these rows in the frame."""
        working = np.result_type(rows.dtype, np.float32)
        centred = rows - self.centre.astype(working)
        out = np.empty(rows.shape, np.float32) if out is None else out
        np.divide(centred, working.type(self.spread), out=out, casting="same_kind")
        return out

    def enter_head(self, matrix: Floats) -> Floats:
        """Return the [k, p + 1] that scores rows in the frame as `matrix` scores them outside."""
        weight = matrix[:, :-1]
        return np.column_stack([weight * self.spread, matrix[:, -1] + weight @ self.centre])

    def leave_head(self, matrix: Singles) -> Floats:
        weight = matrix[:, :-1].astype(np.float64) / self.spread
        return np.column_stack([weight, matrix[:, -1] - weight @ self.centre])

    def solver(self, curvature: float, ridge: float) -> Callable[[Singles], Singles]:
        """Return G -> G (curvature covariance + ridge I)^-1 for [k, p + 1], by Woodbury's identity.

        The last column is the bias, whose feature has variance 1 and no ridge.
        """
        diagonal = np.append(curvature * self.residual + ridge, curvature)
        factors = np.pad(self.factors, ((0, 1), (0, 0))) * np.sqrt(curvature)
        scaled = factors / diagonal[:, None]
        core = np.linalg.cholesky(np.eye(factors.shape[1]) + factors.T @ scaled)
        correction = np.linalg.solve(core, scaled.T).astype(np.float32)
        inverse = (1 / diagonal).astype(np.float32)
        return lambda gradient: gradient * inverse - (gradient @ correction.T) @ correction


def _leading_factors(rows: Singles) -> Floats:
    """Return F [p, f] with F F' below rows' rows, and near it in its leading directions."""
    count = min(_FACTORS, rows.shape[1] // 2, len(rows) // 8)
    probe = np.random.default_rng(0).standard_normal((rows.shape[1], count), np.float32)
    basis = np.linalg.qr(rows @ (rows.T @ (rows @ probe)))[0]
    return np.asarray(rows.T @ basis, np.float64)
