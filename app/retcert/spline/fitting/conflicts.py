"""Whether a batch contradicts a frozen range, or the accepted rows, so that no curve fits both."""

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.decision import Reason, Remedy
from retcert.spline.fitting.batch import Batch
from retcert.spline.fitting.model.posterior import Posterior
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.fitting.objection import Objection, listed, misfits
from retcert.spline.proof.protection import Protection
from retcert.spline.support import support_at

EXACT, UNKNOWN = 1e-5, 5e-4
"""Of the curve's range: the least noise of any row, and that of rows too few to show theirs."""
MOST_NAMED = 1000


def check_conflicts(batch: Batch, accepted: Sites | None) -> Objection | None:
    """Compare the batch with what is frozen under it, then with the `accepted` sites around it."""
    state, sites = batch.state, batch.sites
    frozen = (entry for entry in state.protection.intervals if not entry.tolerance)
    is_frozen = Protection(state.grid, frozen).covers(sites.x)
    if accepted is None:
        # A row on the very end belongs as much to the open side, where it starts a step.
        beside = (np.nextafter(sites.x, way) for way in (-np.inf, np.inf))
        is_frozen &= np.all([*map(state.protection.covers, beside)], axis=0) | is_frozen.all()
    is_shared = np.zeros(len(sites), bool) if accepted is None else _within(sites, accepted)
    if not (is_frozen | is_shared).any():
        return None
    models = [batch.alone] + ([batch.model(accepted)] if accepted and is_shared.any() else [])

    under = sites[is_frozen]
    miss = under.value - batch.curve_at(under)
    doubt = np.nan_to_num(support_at(state, under.x, under.slope).uncertainty)
    deviation = np.hypot(_noise(batch, models, under), doubt)
    if objection := _objection(
        batch, under, miss, deviation, "the protected curve", Remedy.RELEASE
    ):
        return objection
    if len(models) == 1:
        return None

    # The finer rows show what the curve does between the coarser, which are therefore judged.
    new, old = models
    judge, judged = old, sites[is_shared]
    if len(theirs := old.sites[_within(old.sites, sites)]) + 2 < len(judged):
        judge, judged = new, theirs
    miss, doubt = judge.misses(judged, with_noise=False)
    if judge.at_word:
        # So few rows say little of the curve between them.
        x = judge.sites.x
        distance = np.abs(judged.x[:, None] - x).min(axis=1) / (np.ptp(x) or 1)
        doubt = np.hypot(doubt, _size(batch, models, judged) * distance * (2 / x.size) ** 2)
    deviation = np.hypot(_noise(batch, models, judged), doubt)
    return _objection(batch, judged, miss, deviation, "the accepted ones", Remedy.FORGET)


def _within(sites: Sites, others: Sites) -> Mask:
    """Return which sites lie within the range of the `others` of their own kind."""
    is_within = np.zeros(len(sites), bool)
    for kind in others.kinds():
        a, b = others.x[kind][[0, -1]]
        is_within |= (sites.x >= a) & (sites.x <= b) & (sites.slope == others.slope[kind][0])
    return is_within


def _noise(batch: Batch, models: list[Posterior], sites: Sites) -> Floats:
    """Return the standard deviation of a new row less an accepted one, at each of these sites."""
    known = [model.row_variance(sites) for model in models if not model.at_word]
    floor = _size(batch, models, sites) * (EXACT if known else UNKNOWN)
    count = sum(model.sites.count for model in models if not model.at_word)
    # Few rows may scatter less than their noise by luck.
    luck = 1 + 4 / count if known and not batch.noise.has_sigma else 1
    return np.sqrt(floor**2 + (2 * luck**2 * np.mean(known, axis=0) if known else 0))


def _size(batch: Batch, models: list[Posterior], sites: Sites) -> Floats:
    """Return the range of the whole curve's values, or of its slopes, for each of these sites."""
    every = Sites.joined([model.sites for model in models])
    whole, size = every.value + batch.given_at(every.x, every.slope), np.zeros(len(sites))
    for kind in every.kinds():
        least = np.abs(whole[kind]).max() * EXACT if kind.sum() > 1 else abs(whole[kind][0])
        size[sites.slope == every.slope[kind][0]] = max(np.ptp(whole[kind]), least)
    return size


def _objection(
    batch: Batch, sites: Sites, miss: Floats, deviation: Floats, what: str, remedy: Remedy
) -> Objection | None:
    sizes = np.abs(miss) / np.maximum(deviation, np.abs(miss) / 1e9 + np.finfo(float).tiny)
    if not (failing := misfits(sizes**2)).any():
        return None
    x, rows = sites.x[failing], batch.rows.x
    is_named = np.interp(rows, sites.x, failing, left=0, right=0) >= 0.5
    named = np.sort(batch.positions[is_named])[:MOST_NAMED]
    return Objection(
        Reason.CONFLICTS_WITH_HISTORY,
        f"{listed(named) if named.size else 'These rows'}, from x = {x[0]:.10g} to {x[-1]:.10g},"
        f" missed {what} by up to {np.abs(miss[failing]).max():.3g}, which is"
        f" {sizes[failing].max():.3g} times what noise explains.",
        (Remedy.RELEASE, Remedy.FORGET) if remedy is Remedy.RELEASE else (remedy,),
        named if named.size else None,
    )
