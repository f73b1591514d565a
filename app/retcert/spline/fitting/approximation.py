"""Approximates a target function by the spline: finds knots to insert, and an update.

The target is sampled, cells are halved until it is nearly a cubic on each, and the coefficients
that may move are fitted to the samples by banded least squares. Time and memory are linear in the
knots. Nothing here is trusted: the gate judges the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from retcert.arrays import Floats, Mask
from retcert.spline.fitting import banded, knot_placement
from retcert.spline.fitting.bounded_fit import BoundedFit, change_bounds, fit_change
from retcert.spline.fitting.monotone_fit import least_rises, ordered
from retcert.spline.fitting.samples import Curve, Sampler, Samples, decay
from retcert.spline.proof.grid import Interval
from retcert.spline.proof.monotone import SIGNS, Direction
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState, Step

MOST_KNOTS = 4096
"""How many knots one drawing inserts at most, besides the few close to ends."""
MOST_ROUNDS = 40
"""Of fitting, and halving the cells that still miss."""
FINEST = 1e-60
"""No tolerance is taken as less than this share of the largest change, lest a square overflow."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """`knots` to insert and an `update` on the grid that results, for the gate to judge.

    `state` has both applied, at the same version. Where no protection held the curve back, it
    misses the target by at most `miss` tolerances, which is `error` at x = `at`. Those three
    leave out what making it monotone has cost. `clipped` says that a positive tolerance bound it.
    """

    knots: Floats
    update: Update
    state: SplineState
    miss: float
    error: float
    at: float
    clipped: bool


def draw(
    state: SplineState,
    target: Curve,
    span: Interval,
    tolerance: float | Curve,
    *,
    points: Floats | None = None,
    fade: float | tuple[float, float] = 0.0,
    join: float = 0.0,
    direction: Direction | None = None,
    guard: Sequence[Interval] = (),
) -> Drawing:
    """Draw `target(x)`, the whole curve with its carrier, on `span` to within `tolerance`.

    - `points` are checked too, so that detail narrower than a cell is not overlooked.
    - Beyond each end of `span`, the change there dies away over the distance `fade`.
    - A miss at the end of a protected interval is taken out over the distance `join`.
    - `direction` makes the curve monotone on `span`. A monotone session stays so everywhere.
    - Close knots go outside each interval in `guard`, so that protecting it freezes little else.
    """
    sampler = Sampler(state, target, span, tolerance, join)
    most = MOST_KNOTS if state.grid.refining else 0
    points = np.empty(0) if points is None else points[(points >= span[0]) & (points <= span[1])]
    knots, parts = knot_placement.halve_until_cubic(sampler, points, state.protection, most)
    fades = _shorten_fades(state, span, fade)

    new = knot_placement.close_knots(state.protection, knots, span, guard) if most else knots
    for _ in range(MOST_ROUNDS):
        knots = np.union1d(knots, new)
        finer, refinement = state.refined(knots)
        if new.size and (beside := knot_placement.pieces_beside(finer.grid, span, new))[0].size:
            parts.append(sampler.on_pieces(*beside))
        samples, unit = _in_units(Samples.joined(parts))
        guess, bounds = _guess(finer, samples, fades), change_bounds(finer)
        fit = fit_change(finer.grid, samples, guess, bounds / unit)
        if knots.size >= most or not (new := _halve_misses(finer, fit, most - knots.size)).size:
            break
        more = knot_placement.close_knots(state.protection, np.append(knots, new), span, guard)
        new = np.append(new, more)

    redrawn = (fit.band[0] > 0) | (fit.change != 0)
    if refinement is not None:
        redrawn[refinement.indices] = True
    if state.monotone:
        bounds[:, _is_measured(state, finer) & ~redrawn] = 0
    update = _finish(finer, fit, unit, bounds, redrawn, span, direction)
    reached = finer.protection.reached
    clipped = bool((fit.held & reached & ~finer.protection.mask).any())
    if reached[update.indices].any() and not finer.candidate(update).certificate().certified:
        # Rounding, or a caller's update, has left a tolerance less room than the bounds assume.
        bounds[:, reached], clipped = 0, True
        fit = fit_change(finer.grid, samples, guess, bounds / unit)
        update = _finish(finer, fit, unit, bounds, redrawn, span, direction)

    worst = int(fit.miss.argmax())
    return Drawing(
        knots=knots,
        update=update,
        state=replace(finer.replay([Step(update)]), version=state.version),
        miss=float(fit.miss[worst]),
        error=float(fit.error[worst] * unit),
        at=float(samples.x[worst]),
        clipped=clipped,
    )


def _in_units(samples: Samples) -> tuple[Samples, float]:
    """Return the samples divided by a power of two near their largest change, and that power."""
    unit = float(np.ldexp(0.5, np.frexp(np.abs(samples.change).max())[1]))
    with np.errstate(over="ignore"):
        tolerance = np.clip(samples.tolerance / unit, FINEST, 1 / FINEST)
    return Samples(samples.x, samples.change / unit, tolerance), unit


def _shorten_fades(
    state: SplineState, span: Interval, fade: float | tuple[float, float]
) -> tuple[float, float]:
    """Return the two distances, cut short where a protected interval is nearer."""
    (a, b), (left, right) = span, fade if isinstance(fade, tuple) else (fade, fade)
    starts, ends = state.protection.starts, state.protection.ends
    return (
        max((a - ends[starts < a]).min(initial=left), 0.0),
        max((starts[ends > b] - b).min(initial=right), 0.0),
    )


def _guess(state: SplineState, samples: Samples, fades: tuple[float, float]) -> Floats:
    """Return the wanted change at the x that each coefficient stands for."""
    centres, (a, b) = state.grid.centres, samples.x[[0, -1]]
    share = decay(a - centres, fades[0]) * decay(centres - b, fades[1])
    share[state.grid.support(a, b)] = 1
    # Beyond the domain there are no samples. Mirrored in its end, they keep the slope there.
    ends = np.clip(centres, state.grid.lo, state.grid.hi)
    at_end, mirrored = np.interp([ends, ends + (ends - centres)], samples.x, samples.change)
    guess: Floats = (at_end + (at_end - mirrored)) * share
    return guess


def _halve_misses(state: SplineState, fit: BoundedFit, most: int) -> Floats:
    """Return the middles of the cells that miss more than their neighbours' ringing explains."""
    failing = np.flatnonzero(fit.miss > 1)
    if not failing.size:
        return np.empty(0)
    miss, edges = np.zeros(state.grid.cells), state.grid.edges
    np.maximum.at(miss, fit.cell[failing], fit.miss[failing])
    miss[miss < maximum_filter1d(miss, 5) / 2] = 0
    return knot_placement.halves(edges[:-1], edges[1:], miss, state.protection, most)[1]


def _is_measured(state: SplineState, finer: SplineState) -> Mask:
    """Return which coefficients of `finer` stand beside accepted rows."""
    has_rows = state.statistics.band[0] > 0
    nearness: Floats = np.interp(finer.grid.centres, state.grid.centres, has_rows)
    return nearness > 0


def _finish(
    state: SplineState,
    fit: BoundedFit,
    unit: float,
    bounds: Floats,
    redrawn: Mask,
    span: Interval,
    direction: Direction | None,
) -> Update:
    """Return the fitted change as an update, made monotone if the session or the caller asks."""
    change = fit.change.copy()
    if direction := state.monotone or direction:
        sign = SIGNS[direction]
        part = slice(0, change.size) if state.monotone else state.grid.support(*span)
        # The unit is a power of two, so the sums round in it as they will when stored.
        change[part] = sign * ordered(
            sign * state.coefficients[part] / unit,
            sign * change[part],
            sign * bounds[::sign, part] / unit,
            banded.block(fit.band, part),
            least_rises(state, sign)[part.start : part.stop - 1] / unit,
            redrawn[part],
        )
    indices = np.flatnonzero(change)
    return Update(indices, change[indices] * unit)
