"""What a linear model must retain, and how far it may move."""

from dataclasses import dataclass

from retcert.arrays import Floats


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
