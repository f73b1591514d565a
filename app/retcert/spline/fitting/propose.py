"""From the model of the rows, or from a few B-splines, to a proposed change of the spline."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.spline.fitting.approximation import draw
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.earlier_batches import statistics_of
from retcert.spline.fitting.knot_placement import close_knots
from retcert.spline.fitting.objection import misfits
from retcert.spline.fitting.reach import Reach
from retcert.spline.fitting.samples import Curve
from retcert.spline.fitting.sparse import Atoms, fit_atoms
from retcert.spline.fitting.surveying import Findings
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.grid import ORDER, Interval
from retcert.spline.proof.monotone import Direction
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState, Step

Method: TypeAlias = Literal["auto", "one_atom", "sparse", "smooth"]

CLOSENESS = 0.1
"""The spline follows the model to within this share of the model's own uncertainty."""
FINEST = 1e-7
"""Of the curve's size: it need not follow closer than that, unless sigma asks for it."""
LOCAL_ROWS, LOCAL_ATOMS = 100, 12
"""`auto` looks for local defects in batches of so many rows, and of at most so many B-splines."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """`knots` to insert and an `update`. `state` has both applied, unjudged, as a fit's change."""

    method: Method
    knots: Floats
    update: Update
    state: SplineState
    held_out: Floats | None
    """The sum of squares of each judging site's rows, had each not been fitted."""
    clipped: bool = False
    """Whether a positive tolerance held the fit back."""


def as_update(change: Floats) -> Update:
    indices = np.flatnonzero(change)
    return Update(indices, change[indices])


def propose(
    batch: Batch, findings: Findings, reach: Reach, method: Method, protect: Interval | None
) -> Proposal | None:
    """Return the change that `method` makes of the rows, or None if `sparse` finds no atom."""
    fitted, model = batch.fitted, findings.model
    if method == "sparse":
        atoms = _atoms(batch, None)
        return atoms and _from_atoms(batch, atoms, reach)
    is_local = method == "auto" and fitted.count >= LOCAL_ROWS and not model.direction
    if is_local and (atoms := _atoms(batch, LOCAL_ATOMS)):
        proposal, squares = _from_atoms(batch, atoms, reach), model.held_out(fitted).sum()
        theirs = fitted.squares(batch.curve_at(fitted, proposal.state))
        is_close = not misfits(theirs / fitted.weight / model.row_variance(fitted)).any()
        if is_close and theirs.sum() * (1 + atoms.optimism / fitted.count) < squares:
            return proposal
    return _from_model(batch, findings, reach, protect)


def propose_nothing(state: SplineState, method: Method, protect: Interval | None) -> Proposal:
    """Return no change, but close knots if protecting would else freeze twice what was asked."""
    knots, grid = np.empty(0), state.grid
    if protect is not None and grid.refining:
        reached = grid.support(*protect)
        if grid.knots[reached.stop + ORDER - 1] - grid.knots[reached.start] > 2 * np.ptp(protect):
            knots = np.sort(close_knots(state.protection, knots, protect, [protect]))
    finer, _ = state.refined(knots)
    return Proposal("smooth" if method == "auto" else method, knots, Update.empty(), finer, None)


def size_at(y: Floats, least: float) -> Floats:
    """Return the range of y, or where a curve of one sign spans decades, its local size.

    That is never below the share `least` of the range.
    """
    span = np.ptp(y) or np.abs(y).max()
    return (
        np.clip(np.abs(y), least * span, span) if y.min() * y.max() > 0 else np.full(y.size, span)
    )


def _from_model(
    batch: Batch, findings: Findings, reach: Reach, protect: Interval | None
) -> Proposal:
    state, model, x = batch.state, findings.model, findings.x
    direction, level = _direction(batch, findings), _level(batch, findings, reach)
    mean = model.monotone_mean if direction and batch.given is None else model.mean
    finest = FINEST * size_at(findings.mean[0] + batch.given_at(x), FINEST)
    if batch.noise.has_sigma and not model.sites.slope.all():
        finest = np.minimum(
            finest, CLOSENESS * model.sites.weight[~model.sites.slope].max() ** -0.5
        )
    deviation = findings.deviation[0]
    if model.sites.slope.all():
        deviation = findings.deviation[1] * model.bandwidth / ORDER
    tolerance = np.maximum(CLOSENESS * deviation, finest)
    a, b = protect or (float(batch.rows.x[0]), float(batch.rows.x[-1]))
    drawing = draw(
        state,
        lambda at: mean(np.clip(at, *findings.moving)) + level + batch.given_at(at),
        reach.span,
        lambda at: np.interp(at, x, tolerance),
        points=x,
        fade=reach.fades,
        join=_join(batch, reach, model.bandwidth),
        direction=direction,
        # Knots close within each end keep this range free of its neighbour, if it is released.
        guard=[(a, b), (a, a), (b, b)],
    )
    following, sites = _as_learnt(drawing.state, drawing.update), batch.judging
    drawn = batch.curve_at(sites, following)
    held_out = model.held_out(sites, drawn) if sites is batch.fitted else sites.squares(drawn)
    return Proposal("smooth", drawing.knots, drawing.update, following, held_out, drawing.clipped)


def _direction(batch: Batch, findings: Findings) -> Direction | None:
    """Return the one way in which the rows go, if what was given goes no other way among them."""
    sites, x = findings.model.sites, findings.x
    if sites.slope.any() or isinstance(batch.state.carrier, Formula):
        return None
    # Where the curve is protected, it is that which the rest must join.
    y = np.where(batch.state.protection.covers(sites.x), batch.curve_at(sites), sites.value)
    ends = np.append(batch.state.protection.starts, batch.state.protection.ends)
    ends = np.setdiff1d(ends[(ends > sites.x[0]) & (ends < sites.x[-1])], sites.x)
    y = np.append(y + batch.given_at(sites.x), batch.state.predict(ends))
    steps = np.diff(y[np.argsort(np.append(sites.x, ends))])
    sign = int((steps >= 0).all()) - int((steps <= 0).all())
    if not sign or (sign * np.diff(batch.given_at(x)) < 0).any():
        return None
    return "increasing" if sign > 0 else "decreasing"


def _level(batch: Batch, findings: Findings, reach: Reach) -> float:
    """Slopes leave the level open: it stays as it is at the nearest seam, or at accepted rows."""
    if not findings.model.sites.slope.all():
        return 0.0
    state, x = batch.state, np.array(reach.span)
    if (seams := _seams(state, reach)).size:
        x = seams[[np.abs(seams - np.median(batch.rows.x)).argmin()]]
    elif reach.accepted is not None:
        x = reach.accepted.x
    mean = findings.model.mean(np.clip(x, *findings.moving))
    return float(np.mean(state.grid.evaluate(state.statistics.learned, x) - mean))


def _seams(state: SplineState, reach: Reach) -> Floats:
    ends = np.append(state.protection.starts, state.protection.ends)
    return ends[(ends >= reach.span[0]) & (ends <= reach.span[1])]


def _join(batch: Batch, reach: Reach, bandwidth: float) -> float:
    """Return the room for meeting a protected interval: up to the nearest row, or a bandwidth.

    The second is for a model that has seen the interval's own rows, and misses it only by noise.
    """
    state = batch.state
    seams, x = _seams(state, reach), reach.pooled.x[~state.protection.covers(reach.pooled.x)]
    if not (seams.size and x.size):
        return 0.0
    after = np.searchsorted(x, seams)
    gap = np.abs(x[np.clip([after - 1, after], 0, x.size - 1)] - seams).min()
    has_rows = reach.accepted is not None and state.protection.covers(reach.accepted.x).any()
    return float(max(gap, bandwidth * has_rows))


def _atoms(batch: Batch, most: int | None) -> Atoms | None:
    state, sites = batch.state, batch.fitted[batch.is_open(batch.fitted)]
    first, last = state.grid.cell_of(sites.x[[0, -1]])
    span = slice(int(first), int(last) + ORDER)
    own = statistics_of(sites, state.grid, state.statistics.learned)
    return fit_atoms((own + state.statistics).within(span), span, most)


def _from_atoms(batch: Batch, atoms: Atoms, reach: Reach) -> Proposal:
    """Return the atoms as they are, or drawn again if they end in a step or meet a constraint."""
    state, change = batch.state, np.zeros(batch.state.grid.size)
    change[atoms.span] = atoms.change
    knots, update, clipped = np.empty(0), as_update(change), False
    following = replace(state.replay([Step(update)]), version=state.version)
    if not atoms.whole or state.monotone or state.protection.reached[update.indices].any():
        target: Curve = following.predict
        span = float(batch.fitted.x[0]), float(batch.fitted.x[-1])
        fade = _room(reach, span)
        drawing = draw(state, target, span, FINEST * np.abs(change).max(), fade=fade)
        knots, update, following, clipped = (
            drawing.knots,
            drawing.update,
            drawing.state,
            drawing.clipped,
        )
    following, sites = _as_learnt(following, update), batch.judging
    squares = sites.squares(batch.curve_at(sites, following))
    if sites is batch.fitted:
        squares /= (1 - atoms.curves / max(sites.count, 2 * atoms.curves)) ** 2
    return Proposal("sparse", knots, update, following, squares, clipped)


def _room(reach: Reach, span: Interval) -> tuple[float, float]:
    """Return the fades, cut short at the nearest rows beyond `span`."""
    x, (a, b), (left, right) = reach.pooled.x, span, reach.fades
    return (a - x[x < a]).min(initial=left), (x[x > b] - b).min(initial=right)


def _as_learnt(state: SplineState, update: Update) -> SplineState:
    learned = state.statistics.learned.copy()
    learned[update.indices] += update.values
    return replace(state, statistics=replace(state.statistics, learned=learned))
