"""What a linear model must retain, and how far it may move."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import ZERO_EXPONENT, Exponents, exponents, power_of_two_factors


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
    def equilibration(self) -> tuple[Floats, Exponents]:
        """Powers of two that bring the largest entry of each column of B0, rho B1, ... near 1.

        First two factors for the operators [2, m + 1, 1, p], which include rho's exponent: their
        product need not be a float. Then the exponent that each column loses [p], which an update
        must be given in return.
        """
        rho_exponent = math.frexp(self.rho)[1] if self.rho else ZERO_EXPONENT
        weights = np.full((len(self.operators), 1), rho_exponent, dtype=np.intc)
        weights[0] = 0
        peaks = np.maximum(self.operators.max(axis=1), -self.operators.min(axis=1))
        columns = (exponents(peaks) + weights).max(axis=0)
        return power_of_two_factors((weights - columns)[:, None]), columns
