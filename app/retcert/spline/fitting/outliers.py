"""Rows that the model of all the others cannot explain: typing errors, and codes for no reading.

A wild row drags a fit towards itself and hides the next, so suspects are set aside first, and
then judged by the model of the rest. A real peak, knee or step leaves that model uncertain where
it lies, or has neighbours that are missed too, and so is cleared.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from retcert.arrays import Floats, Indices, Mask
from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.model.condensing import condensed
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.problem import ENOUGH_ROWS
from retcert.spline.fitting.model.search import SHORT_TABLE, fit_model
from retcert.spline.fitting.model.sites import CHUNK, Sites
from retcert.spline.fitting.objection import Objection, listed
from retcert.spline.fitting.suspects import (
    CLEAR_GAP,
    FEW,
    GROSS,
    LEAST_OTHERS,
    NEARBY,
    SUSPECT,
    reversing_rows,
    standing_out,
    wild_rows,
)

FAR = 15.0
"""In standard deviations of the miss. Real noise has heavier tails than the normal law."""
TURN_ODDS, JUMP_ODDS, CLIFF_ODDS = 5.0, 10.0, 160.0
"""The log odds that a short table must give for one row being wrong: if that row alone turns the
curve back, if it jumps, and if it is an end that runs on steeply. The last is multiplied by the
other rows' share of the range, as real tables end in cliffs, but seldom in very tall ones."""
SLIPS = np.array([-1, 10, 0.1])
"""The factors that mend a slipped sign or decimal point."""
LEAST_MISS = 1e-4
"""As a share of the range of the rows: a smaller miss makes no outlier."""
ROUNDS = 4


def check_outliers(batch: Batch) -> Objection | None:
    rows = batch.rows
    if len(rows) <= LEAST_OTHERS or (span := np.ptp(rows.value)) == 0:
        return None
    if span * np.sqrt(rows.weight.max()) <= batch.noise.resolution:
        return None
    wild = wild_rows(rows.value)
    return _check_misses(batch, wild.copy()) or _check_odds(batch, wild)


def _check_misses(batch: Batch, suspects: Mask) -> Objection | None:
    """Set aside the rows that stand out too, and object to those that the rest cannot explain."""
    rows = batch.rows
    most = min(max(len(rows) // 3 - 2, 2), len(rows) - LEAST_OTHERS)
    for round_ in range(ROUNDS + 1):
        others = rows.where(~suspects)
        model = _model_of(batch, others) if suspects.any() else batch.alone
        fresh = standing_out(_sizes(model.even, others))
        # Among exact rows, some stand out by the last digits of the fit.
        misses = _left_out(model.even, others[fresh])[0]
        fresh = fresh[np.abs(misses) > LEAST_MISS / FAR * np.ptp(model.sites.value)]
        fresh = fresh[: max(most - np.count_nonzero(suspects), 0)]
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


def _check_odds(batch: Batch, wild: Mask) -> Objection | None:
    """Object to one row of a short table, if the table is far likelier with that row wrong.

    Few rows predict another so loosely that no miss is many deviations. The marginal likelihood
    still shows what it costs to bend the curve through it. A wrong value may be any in the range.
    """
    rows, values = batch.rows, batch.rows.value
    if batch.sites.count < ENOUGH_ROWS or len(rows) > 2 * SHORT_TABLE:
        return None
    found, reversing = [], reversing_rows(values)
    # Of several wild rows, none is alone in bending the curve.
    for row in np.union1d(reversing, np.flatnonzero(wild & (wild.sum() <= 2))):
        site, others = rows[row : row + 1], rows[np.arange(len(rows)) != row]
        model, width = _model_of(batch, others), np.ptp(values) * np.sqrt(rows.weight[row])
        odds = model.evidence - batch.alone.evidence - np.log(width)
        (miss,), (deviation,) = model.misses(site)
        bar = TURN_ODDS if row in reversing else JUMP_ODDS
        if _runs_on(values, row) and not _is_slip(batch, site, miss, deviation):
            bar = max(bar, CLIFF_ODDS * np.ptp(others.value) / np.ptp(values))
        # A sound slope, or a rough reading below 0, costs odds just by ruling out a fit to log y.
        usual = deviation if rows.slope[row] else np.sqrt(model.row_variance(site)).item()
        if odds > bar and abs(miss) > max(CLEAR_GAP * usual, _resolution(others.value)):
            found.append((odds, row))
    if not found:
        return None
    odds, row = max(found)
    why = f"alone bends the curve so sharply that it is likelier wrong, by log odds of {odds:.3g}"
    return _objection(batch, np.array([row]), why)


def _runs_on(values: Floats, row: int) -> bool:
    """Say whether the row is an end, and goes on the way that the two beside it lead."""
    steps = np.diff(values[:3] if row == 0 else values[-3:])
    return row in (0, values.size - 1) and bool(np.sign(steps).prod() >= 0)


def _is_slip(batch: Batch, site: Sites, miss: float, deviation: float) -> bool:
    """Say whether another sign or decimal place would put the row where the others predict it."""
    y = site.value + batch.given_at(site.x, site.slope)
    left = np.abs(miss + y * (SLIPS - 1)).min()
    return bool(left < min(CLEAR_GAP * deviation, abs(miss) / FAR))


def _judge(batch: Batch, suspects: Mask, model: Posterior) -> Objection | None:
    """Return the objection to those suspects that the `model` of the other rows cannot explain."""
    rows, others = batch.rows, batch.rows[~suspects]
    sizes, misses = np.zeros((2, len(rows)))
    sizes[~suspects] = _sizes(model, others)
    misses[suspects], deviation = model.misses(rows[suspects])
    sizes[suspects] = np.abs(misses[suspects]) / deviation
    is_gross = np.abs(misses) > GROSS * _range(others.value)
    found, own = suspects.copy(), misses[suspects]
    found[suspects] = np.abs(own) > _least_miss(rows[suspects], others, own, sizes[suspects])
    found &= is_gross | (len(rows) >= ENOUGH_ROWS)
    sizes[suspects & ~found] = np.minimum(sizes[suspects & ~found], SUSPECT)
    # Each suspect that is cleared adds to the scatter that the rest are judged by.
    while (cleared := found & ~_is_far(rows, sizes, found, is_gross)).any():
        found &= ~cleared
    if not found.any():
        return None
    return _objection(
        batch,
        np.flatnonzero(found),
        f"missed the fit to the others by up to {np.abs(misses[found]).max():.3g},"
        f" which is {sizes[found].max():.3g} times what their scatter explains",
    )


def _objection(batch: Batch, rows: Indices, why: str) -> Objection:
    named, remedies = np.sort(batch.positions[rows]), (Remedy.CORRECT_ROWS, Remedy.KEEP_OUTLIERS)
    return Objection(Reason.OUTLIERS, f"{listed(named)} {why}.", remedies, named)


def _model_of(batch: Batch, others: Sites) -> Posterior:
    """Return the model of these rows with their noise, however few: none may pass for exact."""
    return fit_model(condensed(others.merged()), batch.noise._replace(enough_rows=0), batch.given)


def _range(values: Floats) -> float:
    return float(np.ptp(values) or np.abs(values).max() or np.inf)


def _left_out(model: Posterior, rows: Sites) -> tuple[Floats, Floats]:
    """Return each fitted row's miss of the fit to the others, and the variance of that miss."""
    remainder = model.remainder(rows)
    misses = (rows.value - model.near(model.fitted, rows)) / remainder
    return misses, model.near(model.noise, rows) / (remainder * rows.weight)


def _sizes(model: Posterior, rows: Sites) -> Floats:
    """Return the size of each fitted row's miss, in standard deviations."""
    sizes = np.empty(len(rows))
    for start in range(0, len(rows), CHUNK):
        misses, variance = _left_out(model, rows[start : start + CHUNK])
        sizes[start : start + CHUNK] = np.abs(misses) / np.sqrt(variance)
    return sizes


def _resolution(values: Floats) -> float:
    """Return the least miss that can make an outlier, however exact the rows are."""
    levels = np.unique(values)
    if levels.size > values.size / 2:
        return float(LEAST_MISS * np.ptp(levels))
    # Readings that repeat are coarsely rounded, and a count or two off is no outlier.
    return float(2.5 * (np.diff(levels).min() if levels.size > 1 else abs(levels[0]) / 100))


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


def _least_miss(rows: Sites, others: Sites, misses: Floats, sizes: Floats) -> Floats:
    """Return what each suspect must miss by whatever the scatter, as exact rows have none."""
    least, span = np.full(len(rows), _resolution(others.value)), np.ptp(others.value)
    # With a row or two beyond it, a miss within the bend of the curve may be a change of that bend.
    is_near_end = (rows.x < others.x[:3].max()) | (rows.x > others.x[-3:].min())
    bend = np.abs(rows.value - misses - np.interp(rows.x, others.x, others.value))
    is_inner = (rows.x > others.x[0]) & (rows.x < others.x[-1])
    np.maximum(least, bend * (is_inner & is_near_end & (sizes < GROSS)), out=least)
    # Beside a step, the others cannot tell on which side of it a row lies.
    around = np.searchsorted(others.x, rows.x) + np.arange(-2, 2)[:, None]
    before, across, after = np.abs(np.diff(others.value.take(around, mode="clip"), axis=0))
    is_step = (across > SUSPECT * np.maximum(before, after)) & ~is_near_end
    np.maximum(least, (across + before + after) * is_step, out=least)
    is_code = np.isin(rows.value, rows.value[is_inner])
    for is_beyond, end, inward in ((rows.x < others.x[0], 0, 1), (rows.x > others.x[-1], -1, -2)):
        trend = others.value[end] - others.value[inward]
        runs_on = (rows.value - others.value[end]) * trend * ~is_code * (sizes < GROSS) > 0
        ranges = np.where(runs_on, GROSS / np.maximum(sizes, 1), 0.05)
        least[is_beyond] = np.maximum(least, span * ranges)[is_beyond]
    return least
