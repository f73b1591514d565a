"""Rows that the model of all the others cannot explain: typing errors, and codes for no reading.

A wild row drags a fit towards itself and hides the next, so suspects are set aside first, and
then judged by the model of the rest. A real peak, knee or step leaves that model uncertain where
it lies, or has neighbours that are missed too, and so is cleared.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, uniform_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import CHUNK, Batch
from retcert.spline.fitting.model.condensing import condensed
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.problem import ENOUGH_ROWS
from retcert.spline.fitting.model.search import fit_model
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.fitting.objection import Objection, listed

SUSPECT = 6.0
FAR = 15.0
"""Both in standard deviations of the miss. Real noise has heavier tails than the normal law."""
CLEAR_GAP = 3.0
"""Heavy tails thin out gradually, but an outlier is this many times the worst of the others."""
GROSS = 1000.0
"""A miss of so many ranges of the other rows is never a feature. Nor is an end that runs on in the
curve's direction, if its miss in standard deviations, times any number of ranges, is so large."""
FEW = 12
"""So few other rows double the distance, as they may scatter far less than their noise by luck."""
NEARBY = 31
ROUNDS = 4
LEAST_OTHERS = 3


def check_outliers(batch: Batch) -> Objection | None:
    rows = batch.rows
    if (
        len(rows) <= LEAST_OTHERS
        or np.ptp(rows.value * np.sqrt(rows.weight)) <= batch.noise.resolution
    ):
        return None
    suspects = next(
        filter(np.any, (find(rows) for find in (_gross, _codes, _spikes, _steep_ends))),
        np.zeros(len(rows), bool),
    )
    most = min(max(len(rows) // 3 - 2, 2), len(rows) - LEAST_OTHERS)
    for round_ in range(ROUNDS + 1):
        others = rows.where(~suspects)
        model = _model_of(batch, others) if suspects.any() else batch.alone
        sizes = np.abs(_standardised(model.even, others))
        fresh = _standing_out(sizes)[: max(most - suspects.sum(), 0)]
        if not fresh.size or round_ == ROUNDS:
            break
        suspects[np.flatnonzero(~suspects)[fresh]] = True
    if suspects.any():
        misses, deviation = model.misses(rows[suspects])
        # Those that it predicts after all help to judge the rest, as an end does its neighbour.
        if (is_sound := np.abs(misses) < SUSPECT * deviation).any():
            suspects[suspects] = ~is_sound
            others = rows.where(~suspects)
            model = _model_of(batch, others) if suspects.any() else model
    return _judge(batch, suspects, model) if suspects.any() else None


def _judge(batch: Batch, suspects: Mask, model: Posterior) -> Objection | None:
    """Return the objection to those suspects that the `model` of the other rows cannot explain."""
    rows, others = batch.rows, batch.rows[~suspects]
    sizes, misses = np.zeros((2, len(rows)))
    sizes[~suspects] = np.abs(_standardised(model, others))
    misses[suspects], deviation = model.misses(rows[suspects])
    sizes[suspects] = np.abs(misses[suspects]) / deviation
    is_gross = np.abs(misses) > GROSS * _range(others.value)
    found = suspects & (np.abs(misses) > _least_miss(rows, suspects, misses, sizes))
    found &= is_gross | (len(rows) >= ENOUGH_ROWS)
    sizes[suspects & ~found] = np.minimum(sizes[suspects & ~found], SUSPECT)
    # Each suspect that is cleared adds to the scatter that the rest are judged by.
    while (cleared := found & ~_is_far(rows, sizes, found, is_gross)).any():
        found &= ~cleared
    if not found.any():
        return None
    named = np.sort(batch.positions[found])
    return Objection(
        Reason.OUTLIERS,
        f"{listed(named)} missed the fit to the others by up to {np.abs(misses[found]).max():.3g},"
        f" which is {sizes[found].max():.3g} times what their scatter explains.",
        (Remedy.CORRECT_ROWS, Remedy.KEEP_OUTLIERS),
        named,
    )


def _model_of(batch: Batch, others: Sites) -> Posterior:
    """Return the model of these rows with their noise, however few: none may pass for exact."""
    return fit_model(condensed(others.merged()), batch.noise._replace(enough_rows=0), batch.given)


def _codes(rows: Sites) -> Mask:
    """Return the rows with a value that recurs, and that the curve jumps to and back from."""
    steps = np.diff(rows.value)
    ends = np.flatnonzero(steps)
    if ends.size < LEAST_OTHERS:
        return np.zeros(len(rows), bool)
    jumps = steps[ends]
    usual = np.quantile(np.abs(_sample(jumps)), 0.25)
    jumps = np.sign(jumps) * (np.abs(jumps) > 2 * SUSPECT * usual)
    turns = np.append(-jumps[0], jumps) * np.append(jumps, -jumps[-1])
    is_apart = (turns < 0).repeat(np.diff(ends, prepend=-1, append=steps.size))
    values, counts = np.unique(rows.value[is_apart], return_counts=True)
    is_code: Mask = is_apart & np.isin(rows.value, values[counts > 1])
    is_code &= len(rows) - is_code.sum() >= LEAST_OTHERS
    return is_code


def _gross(rows: Sites) -> Mask:
    """Return the rows beyond a gap in the values that dwarfs the range of the majority."""
    distance = np.abs(rows.value - (middle := np.median(_sample(rows.value))))
    usual = np.median(_sample(distance)) or abs(middle)
    if not usual or distance.max() <= GROSS * usual:
        return np.zeros(len(rows), bool)
    ladder = np.sort(np.append(distance[distance > usual], usual))
    rungs = np.flatnonzero(ladder[1:] > GROSS * ladder[:-1])
    is_gross: Mask = distance > (ladder[rungs[0]] if rungs.size else np.inf)
    is_gross &= len(rows) - is_gross.sum() >= LEAST_OTHERS
    return is_gross


def _spikes(rows: Sites) -> Mask:
    """Return the rows that the curve jumps to and back from, which a fit to log y would follow."""
    steps = np.diff(rows.value)
    sizes, is_spike = np.abs(steps), np.zeros(len(rows), bool)
    usual = np.median(_sample(sizes))
    jumps = np.minimum(sizes[:-1], sizes[1:])
    (at,) = np.nonzero(jumps > 2 * SUSPECT * usual)
    padded = np.pad(sizes, 1)
    is_alone = jumps[at] > CLEAR_GAP * np.maximum(padded[at], padded[at + 3])
    is_spike[at + 1] = is_alone & (np.sign(steps[at]) != np.sign(steps[at + 1]))
    is_spike &= len(rows) - is_spike.sum() >= ENOUGH_ROWS - 1
    return is_spike


def _steep_ends(rows: Sites) -> Mask:
    """Return the first and last row if either jumps, which an axis with a pole could follow."""
    is_steep, span = np.zeros(len(rows), bool), np.ptp(rows.value[1:-1])
    for end, inward in ((0, slice(4)), (-1, slice(-1, -5, -1))):
        steps = np.abs(np.diff(rows.value[inward]))
        is_steep[end] = steps[0] > max(CLEAR_GAP * steps[1:].max(), span / 4)
    return is_steep & (len(rows) >= ENOUGH_ROWS)


def _sample(values: Floats) -> Floats:
    """Return at most 1,000 evenly spread values, which is enough for a quantile."""
    return values[:: values.size // 1000 + 1]


def _range(values: Floats) -> float:
    return float(np.ptp(values) or np.abs(values).max() or np.inf)


def _standardised(model: Posterior, rows: Sites) -> Floats:
    """Return each fitted row's miss of the fit to the others, over its standard deviation."""
    sizes = np.empty(len(rows))
    for start in range(0, len(rows), CHUNK):
        part = rows[start : start + CHUNK]
        variance = model.near(model.noise, part) * model.remainder(part) / part.weight
        sizes[start : start + CHUNK] = (part.value - model.near(model.fitted, part)) / variance**0.5
    return sizes


def _standing_out(sizes: Floats) -> Indices:
    """Return the rows that miss more than their neighbours and far too much, worst first."""
    usual = 1.4826 * np.median(_sample(sizes))
    is_large = sizes > min(SUSPECT, sizes.size**0.5) * usual
    if is_large.any():
        is_large &= sizes > min(SUSPECT, sizes.size**0.5) * median_filter(sizes, NEARBY)
        is_large &= sizes == maximum_filter1d(sizes, 5)
    # One row may be nearly all of a short table's misfit, and yet spread it over its neighbours.
    is_most = sizes.max() ** 2 > sizes @ sizes / 4
    is_large[sizes.argmax()] |= is_most and sizes.max() > usual * (sizes.size - FEW) / CLEAR_GAP
    # An end is predicted so loosely that its neighbour takes the blame for it.
    is_large[[0, -1]] |= is_large[[1, -2]]
    chosen = np.flatnonzero(is_large)
    return chosen[np.argsort(-sizes[chosen])]


def _is_far(rows: Sites, sizes: Floats, found: Mask, is_gross: Mask) -> Mask:
    """Return which rows stand out from those that are not `found`, alone, in pairs or as codes."""
    others, place = sizes[~found], np.minimum(np.cumsum(~found), (~found).sum() - 1)
    scatter = np.sqrt(np.maximum(uniform_filter1d(np.minimum(others, 1e4) ** 2, NEARBY), 1))
    scatter = np.maximum(scatter, maximum_filter1d(others, 4) / 2)
    bar = np.maximum(FAR * (1 + (FEW / others.size) ** 2) * scatter, CLEAR_GAP * others.max())
    run = np.cumsum(~found)[found]
    _, value, counts = np.unique(rows.value[found], return_inverse=True, return_counts=True)
    is_far: Mask = sizes > bar[place]
    is_far[found] &= (
        is_gross[found] | (counts[value] > 1) | (np.bincount(run, counts[value] == 1)[run] <= 2)
    )
    return is_far


def _least_miss(rows: Sites, suspects: Mask, misses: Floats, sizes: Floats) -> Floats:
    """Return what each row must miss by, whatever the scatter, of which exact rows have none."""
    others = rows[~suspects]
    levels, span = np.unique(others.value), np.ptp(others.value)
    least = np.full(len(rows), 1e-4 * span, np.float64)
    if levels.size <= len(others) / 2:
        # Readings that repeat are coarsely rounded, and a count or two off is no outlier.
        least[:] = 2.5 * (np.diff(levels).min() if levels.size > 1 else abs(levels[0]) / 100)
    # With a row or two beyond it, a miss within the bend of the curve may be a change of that bend.
    is_near_end = (rows.x < others.x[:3].max()) | (rows.x > others.x[-3:].min())
    bend = np.abs(rows.value - misses - np.interp(rows.x, others.x, others.value))
    is_inner = (rows.x > others.x[0]) & (rows.x < others.x[-1])
    np.maximum(least, bend * (is_inner & is_near_end & (sizes < GROSS)), out=least)
    is_code = np.isin(rows.value, rows.value[suspects & is_inner])
    for is_beyond, end, inward in ((rows.x < others.x[0], 0, 1), (rows.x > others.x[-1], -1, -2)):
        trend = others.value[end] - others.value[inward]
        runs_on = (rows.value - others.value[end]) * trend * ~is_code * (sizes < GROSS) > 0
        ranges = np.where(runs_on, GROSS / np.maximum(sizes, 1), 0.05)
        least[is_beyond] = np.maximum(least, span * ranges)[is_beyond]
    return least
