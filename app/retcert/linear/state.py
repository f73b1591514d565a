"""Everything that a linear session's next decision depends on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.budget import Budget
from retcert.linear.evidence import Evidence


@dataclass(frozen=True, eq=False)
class LinearState:
    """The budget bounds `coefficients` minus `baseline`. Both are [p], or [p, k] for k outputs."""

    budget: Budget
    baseline: Floats
    coefficients: Floats
    evidence: Evidence | None = None
    version: int = 0

    @classmethod
    def create(cls, budget: Budget, coefficients: Floats | None) -> Self:
        if coefficients is None:
            coefficients = np.zeros(budget.features)
        if len(coefficients) != budget.features:
            raise InvalidInputError.at(
                "/coefficients",
                f"found shape {list(coefficients.shape)}, expected {budget.features} rows,"
                " one for each column of the operators",
            )
        return cls(budget, baseline=coefficients, coefficients=coefficients)
