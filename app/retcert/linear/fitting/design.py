"""Centres and standardises the observed features, and finds the intercept among them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import polygamma

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.overflow import column_lengths, length, peak
from retcert.linear.fitting.spectrum import Spectrum

GAP = 1e4
"""Features this many times smaller than all larger ones may hold only rounding noise."""


@dataclass(frozen=True, eq=False)
class Design:
    """The evidence's factor, in the p `columns` that are fitted, is `centred` + `level` `means`'.

    A feature with one value in all rows acts as an intercept. `intercept` [p] is the unit step
    among those that raises all predictions most, `level` what it does to the factor's rows, and
    `means` [p] how much of that each other feature does. With no intercept, all three are zero.
    """

    rows: int
    columns: Mask
    centred: Floats
    level: Floats
    intercept: Floats
    means: Floats
    spreads: Floats
    """[p]: the length of each centred column."""
    units: Floats
    """[p]: what each feature is divided by to standardise it."""
    peaks: Floats
    """[p]: the factor's largest entry in each column, before centring."""

    @classmethod
    def of(cls, evidence: Evidence, columns: Mask) -> Self:
        """Return the design of `columns`, none of which may be zero in all rows."""
        factor = evidence.factor.compress(columns, axis=1)
        lowest, highest = evidence.lowest[columns], evidence.highest[columns]
        # An intercept is not shrunk, so a constant far below both 1 and the others is not one.
        least = min(np.maximum(highest, -lowest).max(), 1.0) / GAP
        constant = (lowest == highest) & (np.abs(highest) >= least) & (evidence.rows > 1)
        intercept = np.where(constant, highest, 0.0)
        intercept /= length(intercept) or 1.0
        level = factor @ intercept
        size = length(level) or 1.0
        means = np.where(constant, 0.0, level / size @ factor / size)
        centred = factor - np.outer(level, means)

        spreads, units = column_lengths(centred), np.full(len(constant), size)
        if not constant.all():
            # Centring leaves rounding behind, which must not pass for a feature's spread.
            sizes = np.maximum(spreads, 1e-6 * column_lengths(factor))
            units[~constant] = _shrunk_together(sizes[~constant], evidence.rows - constant.any())
        peaks = peak(factor, axis=0)[0]
        return cls(evidence.rows, columns, centred, level, intercept, means, spreads, units, peaks)

    @property
    def varying(self) -> Mask:
        return np.equal(self.intercept, 0)

    @cached_property
    def spectrum(self) -> Spectrum:
        """The SVD of the varying features, centred and standardised, for the fit and the metric."""
        return self.spectrum_in(self.units[self.varying])

    def spectrum_in(self, units: Floats) -> Spectrum:
        uncentred = (self.peaks[self.varying] / units).max(initial=0.0)
        return Spectrum.of(self.centred.compress(self.varying, axis=1) / units, uncentred)


def _shrunk_together(spreads: Floats, rows: int) -> Floats:
    """Shrink the log spreads towards their mean by their sampling variance (James-Stein)."""
    logs = np.log(spreads)
    chance = polygamma(1, rows / 2) / 4
    evened: Floats = np.exp(logs - chance / max(logs.var(), chance) * (logs - logs.mean()))
    # Units that are this much alike are not worth a decomposition of their own.
    return evened if evened.max() / 2 > evened.min() else np.full_like(evened, evened.max())
