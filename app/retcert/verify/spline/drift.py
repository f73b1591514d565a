"""The exact change on one protected interval, kept up to date cell by cell."""

import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from retcert.verify.metering import MICROSECOND, spend
from retcert.verify.refutation import RefutedError
from retcert.verify.spline.cells import Cells
from retcert.verify.spline.cubic import Cubic

SLACK = Fraction(1, 2**40)
"""`at` and `l2_squared` are estimates, good to this share of the largest coefficient change."""
UNDERFLOW = Fraction(1, 2**1068)

CELL_OPERATIONS, CELL_BYTES = 100 * MICROSECOND, 1000
"""What it takes to measure one cell exactly, and to keep the result."""


class OnCell(NamedTuple):
    """The change on one cell.

    The first two fields are rounded up to floats, which changes no comparison with a float.
    """

    supremum: float = 0.0
    largest_coefficient: float = 0.0
    squared_integral: Fraction = Fraction(0)


@dataclass
class Drift:
    """How the curve on [a, b] differs from the one that was protected.

    The keys of `differences` and `on_cell` count from the start of `support`, so that knots which
    are inserted elsewhere leave them as they are.
    """

    cells: Cells
    a: float
    b: float
    tolerance: float
    support: range
    differences: dict[int, Fraction] = field(default_factory=dict)
    on_cell: dict[int, OnCell] = field(default_factory=dict)
    whole: OnCell = field(default_factory=OnCell)
    _confirmed: Mapping[str, Any] | None = None

    @classmethod
    def none_yet(cls, cells: Cells, promise: Mapping[str, Any]) -> Self:
        a, b = map(float, promise["interval"])
        tolerance = float(promise.get("tolerance", 0))
        if not (cells.lo <= a <= b <= cells.hi and 0 <= tolerance < math.inf):
            raise RefutedError(f"[{a}, {b}] to within {tolerance} is no promise on this domain.")
        return cls(cells, a, b, tolerance, cells.support(a, b))

    def __str__(self) -> str:
        return f"[{self.a}, {self.b}]"

    def on(self, finer: Cells) -> Self:
        """Return the same drift on a grid with more knots, none of them under its B-splines."""
        return replace(self, cells=finer, support=finer.support(self.a, self.b))

    def after(self, steps: Mapping[int, Fraction]) -> Self:
        """Return the drift once these coefficients of the support have moved by these steps."""
        if not steps:
            return self
        first, reached = self.support.start, self._cells_reached_by(steps)
        spend(CELL_OPERATIONS * len(reached) + MICROSECOND * len(self.on_cell))
        differences = self.differences | {
            j - first: self.differences.get(j - first, 0) + step for j, step in steps.items()
        }
        moved = type(self)(
            self.cells, self.a, self.b, self.tolerance, self.support, differences, {**self.on_cell}
        )
        integral = self.whole.squared_integral
        for cell in reached:
            moved.on_cell[cell - first] = measured = moved._measure(cell)
            integral += measured.squared_integral
            integral -= self.on_cell.get(cell - first, OnCell()).squared_integral
        suprema, largest, _ = zip(*moved.on_cell.values(), strict=True)
        moved.whole = OnCell(max(suprema), max(largest), integral)
        return moved

    def require_within_tolerance(self, when: str) -> None:
        if self.whole.supremum > self.tolerance:
            raise RefutedError(
                f"The change on {self} reaches {self.whole.supremum} {when},"
                f" above its tolerance {self.tolerance}."
            )

    def confirm(self, claim: Mapping[str, Any]) -> None:
        """Check one entry of a certificate's `intervals`."""
        if claim == self._confirmed:
            return
        if (*claim["interval"], claim["tolerance"]) != (self.a, self.b, self.tolerance):
            raise RefutedError(
                f"The certificate has {list(claim['interval'])} to within {claim['tolerance']}"
                f" where {self} is protected to within {self.tolerance}."
            )
        if not self.whole.supremum <= claim["max_change"] < math.inf:
            raise RefutedError(
                f"The change on {self} reaches {self.whole.supremum},"
                f" but the certificate bounds it by {claim['max_change']}."
            )
        self._confirm_at(claim["at"])
        self._confirm_integral(claim["l2_squared"])
        self._confirmed = {**claim, "interval": list(claim["interval"])}

    def _confirm_at(self, at: float) -> None:
        if not self.a <= at <= self.b:
            raise RefutedError(f"The change on {self} cannot peak at {at}, which is outside it.")
        if not self.on_cell:
            return
        cell = self.cells.meeting(at, at).start
        size = self._cubic(cell).size_at(self.cells.place(cell, at))
        # The true peak may lie between two floats.
        share = SLACK + 4 * Fraction(math.ulp(at)) / self.cells.width(cell)
        if size + share * self._largest + UNDERFLOW < self.whole.supremum:
            raise RefutedError(
                f"The change on {self} is {_rounded_up(size)} at {at},"
                f" short of its peak {self.whole.supremum}."
            )

    def _confirm_integral(self, claimed: float) -> None:
        exact = self.whole.squared_integral
        length = Fraction(self.b) - Fraction(self.a)
        slack = SLACK * self._largest**2 * length + UNDERFLOW * len(self.on_cell)
        if not (0 <= claimed < math.inf and abs(Fraction(claimed) - exact) <= slack):
            raise RefutedError(
                f"The squared change on {self} integrates to {_rounded_up(exact)}, not {claimed}."
            )

    @property
    def _largest(self) -> Fraction:
        return Fraction(min(self.whole.largest_coefficient, sys.float_info.max))

    def _cells_reached_by(self, coefficients: Iterable[int]) -> set[int]:
        meeting = self.cells.meeting(self.a, self.b)
        return {cell for j in coefficients for cell in range(j - 3, j + 1) if cell in meeting}

    def _coefficients(self, cell: int) -> list[Fraction]:
        first = cell - self.support.start
        return [self.differences.get(j, Fraction(0)) for j in range(first, first + 4)]

    def _cubic(self, cell: int) -> Cubic:
        return self.cells.cubic(cell, self._coefficients(cell))

    def _measure(self, cell: int) -> OnCell:
        cubic = self._cubic(cell)
        span = self.cells.place(cell, self.a), self.cells.place(cell, self.b)
        return OnCell(
            _rounded_up(cubic.supremum(*span)),
            _rounded_up(max(map(abs, self._coefficients(cell)))),
            cubic.squared_integral(*span) * self.cells.width(cell),
        )


def _rounded_up(value: Fraction) -> float:
    try:
        nearest = float(value)
    except OverflowError:
        return math.inf
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)
