"""A sparse increment to the coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.errors import InvalidInputError, require_all
from retcert.spline.proof.grid import Grid


@dataclass(frozen=True, eq=False)
class Update:
    """Stands for `coefficients[indices] += values`. An entry whose value is 0 touches nothing."""

    indices: Indices
    values: Floats

    @classmethod
    def empty(cls) -> Self:
        return cls(np.empty(0, np.intp), np.empty(0))

    def check(self, grid: Grid) -> None:
        """Refuse anything but one finite value for each of some distinct coefficients."""
        indices, values = self.indices, self.values
        if values.size != indices.size:
            raise InvalidInputError.at(
                "values",
                f"found {values.size} values, expected {indices.size}: one for each index",
            )
        in_range = (indices >= 0) & (indices < grid.size)
        require_all(in_range, indices, "indices", f"an index from 0 to {grid.size - 1}")
        is_first = np.zeros(indices.size, bool)
        is_first[np.unique(indices, return_index=True)[1]] = True
        require_all(is_first, indices, "indices", "distinct indices", "{} again".format)
        require_all(np.isfinite(values), values, "values", "a finite number")

    def touching(self, frozen: Mask) -> Indices:
        """Return the `frozen` coefficients that this touches, in rising order."""
        return np.sort(self.indices[frozen[self.indices] & (self.values != 0)])

    def without(self, frozen: Mask) -> Self:
        free = ~frozen[self.indices]
        return type(self)(self.indices[free], self.values[free])

    def scaled(self, factor: float) -> Self:
        return type(self)(self.indices, factor * self.values)

    def sums(self, coefficients: Floats) -> Floats:
        """Return what `coefficients[indices]` become, or refuse a sum that overflows."""
        with np.errstate(over="ignore"):
            sums = coefficients[self.indices] + self.values
        expected = "a value that keeps its coefficient within the range of float64"
        require_all(np.isfinite(sums), self.values, "values", expected)
        return sums
