"""Confirms that inserted knots keep clear of protected cells, and leave the curve as it was."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from retcert.verify.refutation import RefutedError, require
from retcert.verify.spline.cells import Cells, UnevenCells
from retcert.verify.spline.drift import SLACK, UNDERFLOW


def refine(
    cells: Cells,
    coefficients: Sequence[float],
    supports: Iterable[range],
    refinement: Mapping[str, Any],
) -> tuple[UnevenCells, list[float]]:
    """Return the cells and the coefficients after a decision's `refinement`, or refute it.

    `supports` are the coefficients that reach each protected interval.
    """
    if not isinstance(cells, UnevenCells):
        raise RefutedError("Knots are inserted into a fixed grid.")
    inserted, old = [float(knot) for knot in refinement["knots"]], cells.knots
    require(
        bool(inserted) and inserted == sorted(inserted),
        "The inserted knots are not one or more in rising order.",
    )
    require(
        old[2] < inserted[0] and inserted[-1] < old[-3],
        "A knot is inserted more than one cell beyond the grid.",
    )
    for support in supports:
        # B-spline j is not 0 between knots j and j + 4.
        start, stop = (bisect_left(inserted, old[k]) for k in (support.start, support.stop + 3))
        if start < stop:
            raise RefutedError(
                f"The knot {inserted[start]} is inserted under a B-spline that reaches a protected"
                " interval."
            )
    finer = UnevenCells(sorted(old + inserted), (cells.lo, cells.hi))

    # Coefficient j stands for knots j + 1 to j + 3.
    changed = sorted({bisect_left(finer.knots, knot) - k for knot in inserted for k in (1, 2, 3)})
    claimed = [float(value) for value in refinement["coefficients"]]
    require(
        list(refinement["indices"]) == changed and len(claimed) == len(changed),
        "A refinement does not list just the coefficients that its knots change.",
    )
    by_first_knot = dict(zip(old[1:], coefficients, strict=False))
    result = [by_first_knot.get(knot, 0.0) for knot in finer.knots[1:-3]]
    for j, value in zip(changed, claimed, strict=True):
        exact, largest = cells.blossom(coefficients, finer.knots[j + 1 : j + 4])
        require(
            abs(Fraction(value) - exact) <= SLACK * Fraction(largest) + UNDERFLOW,
            f"Inserting the knots does not make coefficient {j} {value}.",
        )
        result[j] = value
    return finer, result
