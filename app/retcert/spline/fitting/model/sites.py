"""Rows as the model takes them: one weighted mean at each distinct x, with the scatter about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.sorting import rising_order

CHUNK = 2**15
"""Rows at a time, so that their columns stay in the processor's cache."""


def run_ends(length: Indices) -> tuple[Indices, Indices]:
    """Return the first and the last row of each of the consecutive runs with these lengths."""
    stop = np.cumsum(length)
    return stop - length, stop - 1


@dataclass(frozen=True, eq=False)
class Sites:
    """Site i says that the curve, or its slope, is `value[i]` with a variance of 1 / `weight[i]`.

    It stands for `rows[i]` rows. `scatter[i]` is their weighted sum of squares about that value, on
    `repeats[i]` degrees of freedom. Variances are in units of the noise's: 1 if sigma was given.
    """

    x: Floats
    value: Floats
    weight: Floats
    slope: Mask
    scatter: Floats
    repeats: Floats
    rows: Floats

    @classmethod
    def single(cls, x: Floats, value: Floats, weight: Floats | float, slope: Mask | bool) -> Self:
        """Return one site for each row."""
        columns = (np.broadcast_to(each, x.shape) for each in (weight, slope, 0.0, 0.0, 1.0))
        return cls(x, value, *columns)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))

    def __len__(self) -> int:
        return self.x.size

    def __getitem__(self, which: Mask | Indices | slice) -> Self:
        x, (_, *columns) = self.x[which], vars(self).values()
        # A column that is one number stays so, which saves a large batch most of its memory.
        picked = (
            np.broadcast_to(c[:1], x.shape) if c.size and not c.strides[0] else c[which]
            for c in columns
        )
        return type(self)(x, *picked)

    def where(self, kept: Mask) -> Self:
        return self if kept.all() else self[kept]

    def kinds(self) -> list[Mask]:
        """Return which sites are values and which slopes, leaving out a kind that is absent."""
        return [kind for kind in (~self.slope, self.slope) if kind.any()]

    def by_runs(self, length: Indices, sums: Callable[[Self, Indices], Floats]) -> Floats:
        """Return the `sums` [k, runs] of consecutive runs, taking as many as fit the cache."""
        ends = np.append(0, np.cumsum(length))
        cuts = np.unique(
            np.searchsorted(ends, np.append(np.arange(0, len(self), CHUNK), len(self)))
        )
        return np.hstack([sums(self[ends[a] : ends[b]], length[a:b]) for a, b in pairwise(cuts)])

    def squares(self, curve: Floats | float = 0.0) -> Floats:
        """Return the weighted sum of squares of each site's rows about `curve`."""
        return self.weight * (self.value - curve) ** 2 + self.scatter

    @property
    def spans(self) -> Floats:
        """What turns each value into a height: 1, or for a slope, a quarter of the range of x."""
        return np.where(self.slope, np.ptp(self.x) / 4 or 1, 1.0)

    @property
    def count(self) -> int:
        """How many rows the sites stand for, exact copies counted once."""
        return len(self) + round(float(self.repeats.sum()))

    def order(self) -> Indices:
        """Return an order by rising x that does not depend on the order that these are in."""
        return rising_order(self.x, self.slope, self.value, self.weight)

    def merged(self) -> Self:
        """Return one site for each x and kind, by rising x, whatever order these are in.

        Rows at one x that agree exactly add no degree of freedom: a copy is no sign of low noise.
        """
        if (self.x[1:] > self.x[:-1]).all():
            return self
        rows = self[self.order()]
        is_first = np.append(True, (np.diff(rows.x) != 0) | np.diff(rows.slope))
        if is_first.all():
            return rows
        first, site = np.flatnonzero(is_first), np.cumsum(is_first) - 1

        def total(terms: Floats) -> Floats:
            return np.add.reduceat(terms, first)

        weight = total(rows.weight)
        offset = rows.value - rows.value[first][site]
        mean = total(rows.weight * offset) / weight
        spread = total(rows.weight * (offset - mean[site]) ** 2)
        return replace(
            rows[first],
            value=rows.value[first] + mean,
            weight=weight,
            scatter=total(rows.scatter) + spread,
            repeats=total(rows.repeats) + (np.diff(first, append=len(rows)) - 1) * (spread > 0),
            rows=total(rows.rows),
        )
