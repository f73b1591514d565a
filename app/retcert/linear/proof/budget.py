"""The retention budget of a linear model: its operators, rho, tau and eta."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import ZERO_EXPONENT, Exponents, exponents


@dataclass(frozen=True, eq=False)
class Budget:
    """Admits d if ||(B0 + sum theta_l B_l) d|| + eta ||d|| <= tau for all ||theta|| <= rho.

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

        First the exponents for the operators [m + 1, 1, p], which include rho's. Then the exponent
        that each column loses [p], which an update must be given in return.
        """
        rho_exponent = math.frexp(self.rho)[1] if self.rho else ZERO_EXPONENT
        peaks = exponents(np.maximum(self.operators.max(axis=1), -self.operators.min(axis=1)))
        peaks[1:] += rho_exponent
        columns = peaks.max(axis=0)
        powers = peaks[:, None]
        powers[0], powers[1:] = -columns, rho_exponent - columns
        return powers, columns
