"""The observed features as a fit should see them: intercept apart, and each one's unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import polygamma

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.overflow import column_lengths, length, peak
from retcert.linear.fitting.spectrum import Spectrum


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
    peaks: Floats
    """[p]: the factor's largest entry in each column, before centring."""

    @classmethod
    def of(cls, evidence: Evidence, columns: Mask) -> Self:
        """The design of `columns`, none of which may be zero in all rows."""
        factor = evidence.factor.compress(columns, axis=1)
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
        return cls(evidence.rows, centred, level, intercept, means, units, peak(factor, axis=0)[0])

    @property
    def varying(self) -> Mask:
        return np.equal(self.intercept, 0)

    @cached_property
    def spectrum(self) -> Spectrum:
        """Of the varying features, centred and standardised. The fit and the metric share it."""
        return self.spectrum_in(self.units[self.varying])

    def spectrum_in(self, units: Floats) -> Spectrum:
        uncentred = (self.peaks[self.varying] / units).max(initial=0.0)
        return Spectrum.of(self.centred.compress(self.varying, axis=1) / units, uncentred)


def _evened(spreads: Floats, rows: int) -> Floats:
    """Draw the spreads together by as much as chance alone sets them apart (James and Stein)."""
    logs = np.log(spreads)
    chance = polygamma(1, rows / 2) / 4
    evened: Floats = np.exp(logs - chance / max(logs.var(), chance) * (logs - logs.mean()))
    # Units that are this much alike are not worth a decomposition of their own.
    return evened if evened.max() / 2 > evened.min() else np.full_like(evened, evened.max())
