"""Sufficient statistics of the accepted observations, whose size does not grow with the rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.linear.fitting.factors import qr_triangle
from retcert.linear.fitting.overflow import finite


@dataclass(frozen=True, eq=False)
class Evidence:
    """For rows X with residuals E about the present coefficients, any step d and each output j,

        ||E_j - X d_j||^2 = ||residuals_j - factor d_j||^2 + unexplained_j^2.

    `factor` is the triangle of X's QR, because X'X may square a large condition number. Nothing
    here names the coefficients, so a caller's update carries the evidence along unchanged.
    These fields are a storage format.
    """

    rows: int
    factor: Floats
    """[min(rows, p), p]"""
    residuals: Floats
    """[min(rows, p), k], with k = 1 for a vector of coefficients."""
    unexplained: Floats
    """[k]"""
    lowest: Floats
    """[p]: each feature's least value."""
    highest: Floats
    """[p]: each feature's greatest value."""
    fitted: Floats
    """[p, k]: the sum of the steps that fits have taken, so that no row is counted twice."""

    @classmethod
    def empty(cls, features: int, outputs: int) -> Self:
        return cls(
            rows=0,
            factor=np.zeros((0, features)),
            residuals=np.zeros((0, outputs)),
            unexplained=np.zeros(outputs),
            lowest=np.full(features, np.inf),
            highest=np.full(features, -np.inf),
            fitted=np.zeros((features, outputs)),
        )

    @property
    def seen(self) -> Mask:
        """The features that some row has given a value other than zero."""
        return np.asarray(self.factor.any(axis=0))

    def with_rows(self, x: Floats, residuals: Floats) -> Self:
        """Return the evidence with rows `x` [n, p] and their `residuals` [n, k] added."""
        kept, features = self.factor.shape
        stacked = np.empty((kept + len(x), features + residuals.shape[1]))
        stacked[:kept, :features], stacked[:kept, features:] = self.factor, self.residuals
        stacked[kept:, :features], stacked[kept:, features:] = x, residuals
        triangle = qr_triangle(stacked)
        beyond = np.concatenate([self.unexplained[None], triangle[features:, features:]])
        return replace(
            self,
            rows=self.rows + len(x),
            factor=triangle[:features, :features].copy(),
            residuals=triangle[:features, features:].copy(),
            unexplained=np.hypot.reduce(beyond, axis=0),
            lowest=np.minimum(self.lowest, x.min(axis=0)),
            highest=np.maximum(self.highest, x.max(axis=0)),
        )

    def after(self, step: Floats) -> Self:
        """Return the evidence once a fit has moved the coefficients by `step` [p, k]."""
        return replace(
            self, residuals=finite(self.residuals - self.factor @ step), fitted=self.fitted + step
        )

    def without_fits(self, columns: Mask) -> Self:
        """Return the evidence as it would be had no fit moved the coefficients of `columns`."""
        return self.after(np.where(columns[:, None], -self.fitted, 0.0))

    def check(self, shape: tuple[int, ...]) -> None:
        """Refuse evidence that could not belong to coefficients of this shape."""
        if type(self.rows) is not int or not 0 < self.rows < 2**63:
            raise InvalidInputError.at(
                ("evidence", "rows"), f"found {self.rows!r:.40}, expected a positive integer"
            )
        features, outputs = (*shape, 1)[:2]
        kept = min(self.rows, features)
        shapes = {
            "factor": (kept, features),
            "residuals": (kept, outputs),
            "unexplained": (outputs,),
            "lowest": (features,),
            "highest": (features,),
            "fitted": (features, outputs),
        }
        for name, expected in shapes.items():
            array, argument = np.asarray(getattr(self, name)), ("evidence", name)
            if array.dtype != np.float64 or array.shape != expected:
                raise InvalidInputError.at(
                    argument,
                    f"found {array.dtype} {list(array.shape)}, expected float64 {list(expected)}",
                )
            require_all(np.isfinite(array), array, argument, "a finite number")
        require_all(self.unexplained >= 0, self.unexplained, ("evidence", "unexplained"), "a norm")
        ordered = self.lowest <= self.highest
        require_all(ordered, self.lowest, ("evidence", "lowest"), "no more than the highest value")
