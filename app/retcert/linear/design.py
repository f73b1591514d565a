"""The observed features as a fit should see them: intercept apart, and each one's unit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import polygamma

from retcert.arrays import Floats, Mask
from retcert.linear.evidence import Evidence
from retcert.linear.magnitude import column_lengths, length


@dataclass(frozen=True, eq=False)
class Design:
    """The evidence's factor is `centred` + outer(`level`, `means`).

    A feature with one value in all rows acts as an intercept. `intercept` [p] is the unit step
    among those that raises all predictions most, `level` what it does to the factor's rows, and
    `means` [p] how much of that each other feature does. With no intercept, all three are zero.
    """

    rows: int
    centred: Floats
    level: Floats
    intercept: Floats
    means: Floats
    units: Floats
    """[p]: the size of each feature."""

    @classmethod
    def of(cls, evidence: Evidence, columns: Mask) -> Self:
        """The design of `columns`, none of which may be zero in all rows."""
        factor = evidence.factor[:, columns]
        constant = (evidence.lowest == evidence.highest)[columns] & (evidence.rows > 1)
        intercept = np.where(constant, evidence.highest[columns], 0.0)
        intercept /= length(intercept) or 1.0
        level = factor @ intercept
        size = length(level) or 1.0
        means = np.where(constant, 0.0, level / size @ factor / size)
        centred = factor - np.outer(level, means)

        units = np.full(len(constant), size)
        if not constant.all():
            # Centring leaves rounding behind, which must not pass for a feature's spread.
            spreads = np.maximum(column_lengths(centred), 1e-6 * column_lengths(factor))
            units[~constant] = _evened(spreads[~constant], evidence.rows - constant.any())
        return cls(evidence.rows, centred, level, intercept, means, units)

    @property
    def varying(self) -> Mask:
        return np.equal(self.intercept, 0)


def _evened(spreads: Floats, rows: int) -> Floats:
    """Draw the spreads together by as much as chance alone sets them apart (James and Stein)."""
    logs = np.log(spreads)
    chance = polygamma(1, rows / 2) / 4
    evened: Floats = np.exp(logs - chance / max(logs.var(), chance) * (logs - logs.mean()))
    return evened
