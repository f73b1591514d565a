"""How far a fit reaches, and what the update does between there and the rest of the curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.spline.grid import Interval
from retcert.spline.state import SplineState

FADE = 0.25
"""The length of the fade on either side, as a share of what the fit reaches over."""
SIGNIFICANT = 2.5
TRUSTED_ROWS = 3


@dataclass(frozen=True)
class Reach:
    """Three nested runs of coefficients.

    `span` holds the evidence, and is fitted. Over `full` the fit applies in full, carried on in a
    line where it has no evidence. Over the rest of `window` it fades out, in `fade` coefficients.
    """

    span: slice
    full: slice
    window: slice
    fade: int

    @classmethod
    def of(cls, state: SplineState, observed: slice, protect: Interval | None) -> Self:
        wanted = observed if protect is None else state.grid.support(*protect)
        first, last = min(observed.start, wanted.start), max(observed.stop, wanted.stop) - 1
        fade = max(round(FADE * (last - first)), 2)
        leftward = np.arange(observed.start, max(first - fade, 0) - 1, -1)
        rightward = np.arange(observed.stop - 1, min(last + fade + 1, state.grid.size))
        left = _ends(state, leftward, observed.start - first)
        right = _ends(state, rightward, last - observed.stop + 1)
        span, full, window = (slice(a, b + 1) for a, b in zip(left, right, strict=True))
        return cls(span, full, window, fade)

    def carried_on(self, curve: Floats, covariance: Floats, spacing: float) -> Floats:
        """A curve on `span` whose rows are `spacing` cells apart, over `window`.

        An end's slope is followed for a few rows' distance, and on from there as far as it stands
        out from its own error. A steep one levels off instead of running away.
        """
        doubts = covariance[0, :-1] + covariance[0, 1:] - 2 * covariance[1, :-1]
        span, full, window = self.span, self.full, self.window
        sides = []
        for inward, doubt, length, applied in (
            (curve, doubts[0], span.start - window.start, span.start - full.start),
            (curve[::-1], doubts[-1], window.stop - span.stop, full.stop - span.stop),
        ):
            slope = inward[0] - inward[1]
            noise = SIGNIFICANT**2 * max(doubt, 0)
            sure = slope - noise / slope if slope**2 > noise else 0
            steps = np.arange(1.0, length + 1)
            rise = sure * steps + (slope - sure) * _levelling(steps, TRUSTED_ROWS * spacing)
            limit = np.ptp(curve) * min(FADE + 1.5 * applied / curve.size, 1.25)
            sides.append(inward[0] + _levelling(rise, limit))
        return np.concatenate([sides[0][::-1], curve, sides[1]])

    def taper(self) -> Floats:
        """Over `window`: 1 on `full`, and from there smoothly down to 0."""
        index = np.arange(self.window.start, self.window.stop)
        beyond = np.maximum(np.maximum(self.full.start - index, index - self.full.stop + 1), 0)
        left: Floats = 1 - beyond / (self.fade + 1)
        return left * left * (3 - 2 * left)


def _levelling(values: Floats, limit: float) -> Floats:
    """All but equal to `values` up to half of `limit`, and never larger than it."""
    return values / (1 + (values / limit) ** 8) ** (1 / 8) if limit else np.zeros(values.size)


def _ends(state: SplineState, outward: Indices, wanted: int) -> tuple[int, int, int]:
    """The last coefficients of span, full and window, along `outward` from the last observed."""
    frozen = np.flatnonzero(state.protection.mask[outward])
    if frozen.size:
        outward = outward[: frozen[0] + 1]
    # A protected neighbour is met by bending the fit, so its rows need not be fitted again.
    accepted = np.flatnonzero(state.statistics.band[0, outward] * ~state.protection.mask[outward])
    span = accepted[-1] if accepted.size else 0
    # The gap up to a neighbour is bridged in full, or the two fades would leave a notch in it.
    full = outward.size - 1 if frozen.size else max(wanted, accepted[0] if accepted.size else 0)
    return int(outward[span]), int(outward[full]), int(outward[-1])
