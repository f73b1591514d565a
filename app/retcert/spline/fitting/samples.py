"""Samples the difference between a target function and the present curve, to be fitted."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.rounding import EPSILON
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState

Curve: TypeAlias = Callable[[Floats], Floats]

PLACES = np.linspace(0, 1, 5)
"""Where a piece is sampled: one place more than a cubic can always pass through."""


class Samples(NamedTuple):
    """At each `x`, the wanted `change` of the curve, and by how much a drawing may miss it."""

    x: Floats
    change: Floats
    tolerance: Floats

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Return the samples of all `parts`, in rising order of x."""
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        return cls(*(column[order] for column in columns))


class Sampler:
    """Samples `target` less the present curve on `span`.

    Where the target misses the end of a protected interval by more than its tolerance, the miss
    is taken off the change beside it, dying away over the distance `join`.
    """

    def __init__(
        self,
        state: SplineState,
        target: Curve,
        span: Interval,
        tolerance: float | Curve,
        join: float,
    ) -> None:
        self._state, self._target, self._tolerance = state, target, tolerance
        self.span, self._join = span, join
        self._seams = [self._find_seams(side) for side in (1, -1)] if join else []

    def at(self, x: Floats) -> Samples:
        samples = self._unjoined(x)
        for side, ends, misses, lengths in self._seams:
            if ends.size:
                nearest = np.maximum(np.searchsorted(ends, side * x, "right") - 1, 0)
                distance = side * x - ends[nearest]
                share = np.where(distance < 0, 0.0, decay(distance, lengths[nearest]))
                samples.change[:] -= misses[nearest] * share
        return samples

    def on_pieces(self, left: Floats, right: Floats) -> Samples:
        """Return the samples at the `PLACES` of each piece, piece after piece."""
        x = left[:, None] + (right - left)[:, None] * PLACES
        return self.at(np.minimum(x, right[:, None]).ravel())

    def _unjoined(self, x: Floats) -> Samples:
        state = self._state
        with np.errstate(over="ignore", invalid="ignore"):
            spline, carrier = state.grid.evaluate(state.coefficients, x), state.carrier_at(x)
            change = self._target(x) - carrier - spline
            rounding = 32 * EPSILON * (np.abs(spline) + np.abs(carrier) + np.abs(change))
        asked = self._tolerance(x) if callable(self._tolerance) else self._tolerance
        # At a pole of the carrier there is nothing to draw.
        usable = np.isfinite(rounding)
        return Samples(
            x, np.where(usable, change, 0.0), np.where(usable, np.maximum(asked, rounding), np.inf)
        )

    def _find_seams(self, side: int) -> tuple[int, Floats, Floats, Floats]:
        """Return the protected ends that face `side`, with the miss and the room beside each.

        The ends are multiplied by `side`, so that the open stretch lies above each of them.
        """
        protection, (a, b) = self._state.protection, self.span
        ends, others = (protection.ends, protection.starts)[::side]
        is_open = ~protection.covers(np.nextafter(ends, side * np.inf))
        chosen = np.flatnonzero(is_open & (ends >= a) & (ends <= b))
        chosen = chosen[np.lexsort((-protection.tolerances[chosen], side * ends[chosen]))]
        ends, room = ends[chosen], protection.tolerances[chosen]
        change = self._unjoined(ends).change if ends.size else ends
        limits = np.append(np.sort(side * others), np.inf)
        gaps = limits[np.searchsorted(limits, side * ends, "right")] - side * ends
        return side, side * ends, change - np.clip(change, -room, room), gaps.clip(max=self._join)


def decay(distance: Floats, length: float | Floats) -> Floats:
    """Return a share that falls from 1 to 0 over `length`, with no slope at either end."""
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        u: Floats = np.where(distance > 0, np.minimum(distance / length, 1.0), 0.0)
    return (1 - u) ** 2 * (1 + 2 * u)
