"""The state of a linear session: its budget, baseline, coefficients and evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import TRANSPOSE

ColumnNames = dict[str, list[str]]
"""The names of the features, under "x", and of the outputs, under "y"."""


@dataclass(frozen=True, eq=False)
class LinearState:
    """The budget bounds `coefficients` minus `baseline`. Both are [p], or [p, k] for k outputs."""

    budget: Budget
    baseline: Floats
    coefficients: Floats
    evidence: Evidence | None = None
    version: int = 0
    columns: ColumnNames | None = None

    @classmethod
    def create(cls, budget: Budget, coefficients: Floats | None) -> Self:
        if coefficients is None:
            coefficients = np.zeros(budget.features)
        if len(coefficients) != budget.features:
            raise InvalidInputError.at(
                "coefficients",
                f"found shape {list(coefficients.shape)}, expected {budget.features} rows,"
                " one for each column of the operators"
                + TRANSPOSE
                * (coefficients.shape[-1] == budget.features),
            )
        return cls(budget, baseline=coefficients, coefficients=coefficients)

    def replay(self, changes: Iterable[tuple[Floats, Floats | None]]) -> Self:
        """Return the state after the `update` and `coefficients` of some accepted decisions.

        Nothing is judged, and `evidence` stays. Every next state is built with this, which is why
        a history gives the same bits again.
        """
        coefficients, version = self.coefficients, self.version
        for update, whole in changes:
            coefficients = coefficients + update if whole is None else whole
            version += 1
        return replace(self, coefficients=coefficients, version=version)
