"""How far a fit reaches, and what the update does between there and the rest of the curve."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.spline.proof.grid import Interval
from retcert.spline.state import SplineState

FADE = 0.25
"""The length of the fade on either side, as a share of what the fit reaches over."""
SIGNIFICANT = 2.5
"""In standard errors: what a slope needs to be followed beyond `TRUSTED_ROWS` rows' distance."""
TRUSTED_ROWS = 3


class _Side(NamedTuple):
    """The last coefficients of each run of a `Reach`, going outward."""

    span: int
    full: int
    window: int
    is_gap: bool = False


@dataclass(frozen=True)
class Reach:
    """Three nested runs of coefficients.

    `span` holds the evidence, and is fitted. Over `full` the fit applies in full, carried on where
    it has no evidence. Over the rest of `window` it fades out, in `fade` coefficients, unless that
    side is one of the `gaps`: accepted rows lie beyond it, and the curve goes over to theirs.
    """

    span: slice
    full: slice
    window: slice
    fade: int
    gaps: tuple[bool, bool]

    @classmethod
    def of(
        cls, state: SplineState, observed: slice, protect: Interval | None, *, across: bool = False
    ) -> Self:
        """With `across`, `span` takes in a fade's length of the rows of a frozen neighbour."""
        wanted = observed if protect is None else state.grid.support(*protect)
        first, last = min(observed.start, wanted.start), max(observed.stop, wanted.stop) - 1
        fade = max(round(FADE * (last - first)), 2)
        leftward = np.arange(observed.start, -1, -1)
        rightward = np.arange(observed.stop - 1, state.grid.size)
        left = _side(state, leftward, observed.start - first, fade, across)
        right = _side(state, rightward, last - observed.stop + 1, fade, across)
        span, full, window = (slice(a, b + 1) for a, b in zip(left[:3], right[:3], strict=True))
        return cls(span, full, window, fade, (left.is_gap, right.is_gap))

    def carried_on(self, curve: Floats, covariance: Floats, spacing: float) -> Floats:
        """A curve on `span` whose rows are `spacing` cells apart, over `window`.

        An end's slope and bend are followed for a few rows' distance, and its slope on from there
        as far as it stands out from its own error. A steep end levels off instead of running away.
        """
        v, w, z = covariance[0], covariance[1, :-1], covariance[2, :-2]
        slope_doubts = v[:-1] + v[1:] - 2 * w
        bend_doubts = v[:-2] + 4 * v[1:-1] + v[2:] - 4 * (w[:-1] + w[1:]) + 2 * z
        span, full, window = self.span, self.full, self.window
        sides = []
        for inward, end, length, applied in (
            (curve, 0, span.start - window.start, span.start - full.start),
            (curve[::-1], -1, window.stop - span.stop, full.stop - span.stop),
        ):
            slope = inward[0] - inward[1]
            sure = _beyond_doubt(slope, SIGNIFICANT**2 * slope_doubts[end])
            bend = _beyond_doubt(slope - (inward[1] - inward[2]), bend_doubts[end])
            steps = np.arange(1.0, length + 1)
            near = _levelling(steps, TRUSTED_ROWS * spacing)
            rise = sure * steps + (slope - sure + bend * (near + 1) / 2) * near
            limit = np.ptp(curve) * min(FADE + 1.5 * applied / curve.size, 1.25)
            sides.append(inward[0] + _levelling(rise, limit))
        return np.concatenate([sides[0][::-1], curve, sides[1]])

    def bridged(self, state: SplineState, change: Floats) -> Floats:
        """`change`, on `window`, with what fits had drawn in the `gaps` drawn again."""
        learned = state.statistics.learned
        curve = learned.copy()
        curve[self.full] += change[self._inside(self.full)]
        known = state.statistics.band[0] > 0
        known[self.full] = True
        change = change.copy()
        ends = ((self.window.start, self.full.start), (self.full.stop - 1, self.window.stop - 1))
        for is_gap, (a, b) in zip(self.gaps, ends, strict=True):
            if is_gap:
                slopes = curve[a] - curve[max(a - 1, 0)], curve[b : b + 2][-1] - curve[b]
                gap = _bridge(curve[a], curve[b], slopes, b - a, np.ptp(curve[known]))
                change[self._inside(slice(a + 1, b))] = gap - learned[a + 1 : b]
                change[0 if a == self.window.start else -1] = 0
        return change

    def taper(self) -> Floats:
        """Over `window`: 1 on `full` and the `gaps`, and from there smoothly down to 0."""
        index = np.arange(self.window.start, self.window.stop)
        before = np.maximum(self.full.start - index, 0) * (not self.gaps[0])
        after = np.maximum(index - self.full.stop + 1, 0) * (not self.gaps[1])
        left: Floats = 1 - (before + after) / (self.fade + 1)
        return left * left * (3 - 2 * left)

    def _inside(self, run: slice) -> slice:
        return slice(run.start - self.window.start, run.stop - self.window.start)


def _side(state: SplineState, outward: Indices, wanted: int, fade: int, across: bool) -> _Side:
    """`outward` starts at the last observed coefficient, and the fit must go `wanted` further."""
    frozen, seen = state.protection.mask[outward], state.statistics.band[0, outward] > 0
    last = min(wanted + fade, outward.size - 1)
    if not (frozen | seen)[: last + 1].any() and seen.any():
        # A protected interval may reach further this way than its rows do.
        nearest = int(np.argmax(frozen | seen))
        if frozen[nearest : np.argmax(seen)].all():
            return _Side(int(outward[0]), int(outward[wanted]), int(outward[nearest]), is_gap=True)
    is_walled = frozen[: last + 1].any()
    last = int(np.argmax(frozen)) if is_walled else last
    if across and is_walled:
        wall = np.logical_and.accumulate(frozen[last : last + fade])
        if (behind := last + np.flatnonzero(wall & seen[last : last + fade])).size:
            end = int(outward[behind[-1]])
            return _Side(end, end, end)
    accepted = np.flatnonzero((seen & ~frozen)[: last + 1])
    span, nearest = (accepted[-1], accepted[0]) if accepted.size else (0, 0)
    # The gap up to a neighbour is crossed in full, or the two fades would leave a notch in it.
    full = last if is_walled else max(wanted, nearest)
    return _Side(*outward[[span, full, last]].tolist())


def _bridge(a: float, b: float, slopes: tuple[float, float], steps: int, scale: float) -> Floats:
    """The cubic strictly between a and b with these slopes, which swings at most 0.3 `scale`."""
    along, chord = np.arange(1.0, steps), (b - a) / steps
    bridge = a + chord * along
    for turn, distance in ((slopes[0] - chord, along), (chord - slopes[1], steps - along)):
        length = steps if abs(turn) * steps <= scale else max(scale / abs(turn), 1)
        bridge += turn * distance * np.maximum(1 - distance / length, 0) ** 2
    return bridge


def _beyond_doubt(value: float, variance: float) -> float:
    """`value` shrunk by the share of it that noise explains."""
    return value - max(variance, 0) / value if value * value > max(variance, 0) else 0.0


def _levelling(values: Floats, limit: float) -> Floats:
    """All but equal to `values` up to half of `limit`, and never larger than it."""
    return values / (1 + (values / limit) ** 8) ** (1 / 8) if limit else np.zeros(values.size)
