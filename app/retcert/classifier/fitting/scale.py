"""The largest safe step from a certified head towards another.

A margin is concave in the head, so the safe steps form an interval from 0, but for rounding. Its
end is found on the few examples that fail first, and then tried on all.
"""

from functools import cache

import numpy as np

from retcert.arrays import Indices
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.margins import margins
from retcert.classifier.proof.screen import failing, screen
from retcert.rounding import SMALLEST

_SUSPECTS = 32
_ROUNDS = 32
_TOLERANCE = 2.0**-22
_RETREATS = np.concatenate([[1], 1 - 0.5 ** np.arange(12, 1, -0.5), 0.5 ** np.arange(1, 12)])
"""The shares of the exact step to try in turn, where rounding spoils that."""
_SPARE_ROUNDINGS = 4
"""Left unused, so that the step is safe too when a caller rounds its ends and itself otherwise."""


def step(start: Head, end: Head, scale: float) -> Head:
    """Return start + scale (end - start), computed in float64 and rounded to the dtype."""
    return Head.rounded(_between(start, end, scale).matrix, start.dtype) if scale else start


def largest_scale(start: Head, end: Head, examples: ExampleSet, missed: Indices) -> float:
    """Return the largest scale in [0, 1] whose `step` is certified. `missed` fail at `end`."""
    scale, reached, suspects = 1.0, end, np.empty(0, np.intp)
    for _ in range(_ROUNDS):
        if not missed.size:
            return scale
        suspects = np.union1d(suspects, _first_to_fail(start, reached, examples, missed))
        scale = _last_safe(start, end, examples.take(suspects), scale)
        if scale == 0:
            break
        reached = step(start, end, scale)
        missed, _ = failing(reached, examples)
    return 0.0


def _first_to_fail(start: Head, end: Head, examples: ExampleSet, missed: Indices) -> Indices:
    """Return those of `missed` whose margins, taken as straight lines, meet their floors first."""
    if len(missed) <= _SUSPECTS:
        return missed
    # Copying out a large share of the examples would cost more than screening them all.
    few = len(missed) < len(examples) // 4
    subset, rows = (examples.take(missed), slice(None)) if few else (examples, missed)
    with np.errstate(all="ignore"):
        ends = (screen(head, subset) for head in (start, end))
        before, after = (((found.low + found.high) / 2 - subset.floors)[rows] for found in ends)
        crossing = before / np.abs(before - after)
    return missed[np.argpartition(crossing, _SUSPECTS)[:_SUSPECTS]]


def _last_safe(start: Head, end: Head, suspects: ExampleSet, unsafe: float) -> float:
    """Return the largest scale below `unsafe` at which the suspects pass as rounded, or 0."""
    exact = _crossing(start, end, suspects, unsafe)
    passing = (s for s in exact * _RETREATS if _slack(step(start, end, s), suspects) > 0)
    return float(next(passing, 0))


def _crossing(start: Head, end: Head, suspects: ExampleSet, most: float) -> float:
    """Return the largest scale up to `most` at which the suspects pass before any rounding."""
    # It takes a quarter of the service's start to import, and most services never scale a head.
    from scipy.optimize import brentq

    @cache
    def slack(scale: float) -> float:
        found = _slack(_between(start, end, scale), suspects, _SPARE_ROUNDINGS)
        # The start is certified, though the spare roundings may make it look otherwise.
        return -slack(most) if scale == 0 and found < 0 else found

    if slack(most) > 0:
        return most
    root = brentq(slack, 0.0, most, xtol=2.0**-1000, rtol=_TOLERANCE, disp=False)
    return float(root * (1 - _TOLERANCE))


def _slack(head: Head, suspects: ExampleSet, spare_roundings: int = 0) -> float:
    """Return the least margin less its floor, as a finite number that is not 0."""
    with np.errstate(over="ignore"):
        least = (margins(head, suspects, None, spare_roundings) - suspects.floors).min()
    return max(float(least), -(2.0**1000)) or -float(SMALLEST)


@np.errstate(over="ignore", invalid="ignore")
def _between(start: Head, end: Head, scale: float) -> Head:
    weight = start.weight + scale * (end.weight - start.weight)
    return Head(weight, start.bias + scale * (end.bias - start.bias), start.dtype)
