"""What a linear model must retain, and how far it may move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import Exponents, exponents


@dataclass(frozen=True, eq=False)
class Budget:
    """Holds an update d when ||(B0 + sum theta_l B_l) d|| + eta ||d|| <= tau for ||theta|| <= rho.

    `operators` [m + 1, r, p] stacks B0..Bm.
    """

    operators: Floats
    rho: float
    tau: float
    eta: float = 0.0

    @property
    def features(self) -> int:
        return int(self.operators.shape[2])

    @cached_property
    def equilibration(self) -> tuple[Exponents, Exponents]:
        """Powers of two that bring the largest entry of each column of B0, rho B1, ... near 1.

        First what to add to the operators' exponents [m + 1, 1, p], rho's own included. Then what
        that takes from each column [p], which an update must be given in return.
        """
        weights = np.full((len(self.operators), 1), self.rho)
        weights[0] = 0.5  # whose exponent is 0
        peaks = np.maximum(self.operators.max(axis=1), -self.operators.min(axis=1))
        weight_exponents = exponents(weights)
        columns = (exponents(peaks) + weight_exponents).max(axis=0)
        return (weight_exponents - columns)[:, None], columns
