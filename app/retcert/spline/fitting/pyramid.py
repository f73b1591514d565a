"""Multiresolution B-splines for the sparse fit: the same span on grids 1, 2, 4, ... as coarse.

By the two-scale relation a B-spline twice as wide is (1, 4, 6, 4, 1) / 8 times five fine ones, so
a curve on any level is exactly a curve on the session's grid.
"""

from itertools import product

import numpy as np

from retcert.arrays import Floats
from retcert.spline.proof.grid import ORDER

TWO_SCALE = np.array([1, 4, 6, 4, 1]) / 8
TAPS = TWO_SCALE.size


def _pair_weights() -> Floats:
    """[k, d, p]: the share of the fine pair (p, p + d) in the coarse pair (0, k)."""
    weights = np.zeros((ORDER, ORDER, TAPS))
    for k, i, j in product(range(ORDER), range(TAPS), range(TAPS)):
        low, high = sorted((i, j + 2 * k))
        if high - low < ORDER:
            weights[k, high - low, low] += TWO_SCALE[i] * TWO_SCALE[j]
    return weights


PAIR_WEIGHTS = _pair_weights()


class Pyramid:
    """Level 0 is the coefficients from `first` on; the top level is one or two cells wide.

    `grams[level]` is `gram` for the B-splines of that level, which are cut off where the run ends.
    They line up with the domain, not the run, so all batches share the same wide B-splines.
    """

    def __init__(self, gram: Floats, first: int) -> None:
        self.grams = [gram]
        self._overhangs: list[int] = []
        while (size := self.grams[-1].shape[1]) > TAPS:
            # Coarse B-spline J is made of the fine ones from 2J - 3 on.
            overhang = ORDER - 1 + first % 2
            self._overhangs.append(overhang)
            self.grams.append(_coarser_gram(self.grams[-1], overhang, (size + overhang + 1) // 2))
            first //= 2
        self.sizes = [gram.shape[1] for gram in self.grams]

    def project(self, vector: Floats) -> list[Floats]:
        """The inner products of `vector` with the B-splines of each level."""
        levels = [vector]
        for overhang in self._overhangs:
            levels.append(np.correlate(levels[-1], TWO_SCALE, "full")[TAPS - 1 - overhang :: 2])
        return levels

    def refine(self, coefficients: Floats, level: int) -> Floats:
        """The same curve on level 0."""
        for finer in reversed(range(level)):
            spread = np.zeros(2 * coefficients.size)
            spread[::2] = coefficients
            start = self._overhangs[finer]
            coefficients = np.correlate(spread, TWO_SCALE, "full")[start:][: self.sizes[finer]]
        return coefficients


def _coarser_gram(gram: Floats, overhang: int, size: int) -> Floats:
    padded = np.zeros((ORDER, 2 * size + TAPS - 2))
    padded[:, overhang : overhang + gram.shape[1]] = gram
    windows = np.stack([padded[:, tap : tap + 2 * size : 2] for tap in range(TAPS)], axis=1)
    coarser: Floats = PAIR_WEIGHTS.reshape(ORDER, -1) @ windows.reshape(-1, size)
    return coarser
