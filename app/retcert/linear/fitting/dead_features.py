"""Finds the features that hold only rounding noise, so that a fit leaves their weights alone.

Such a feature acts only through a huge weight, which a cast to float16 turns into infinity. Yet a
projection in standardised units would gladly use it to offset the retained responses. Size alone
cannot tell it from a feature in small units: farads beside volts are as tiny as an encoder's dead
output beside its live ones. So size only makes a group of features suspect, and the rows decide.
"""

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.linear.fitting.design import GAP, Design
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.ridge import STRONG_EVIDENCE, estimate
from retcert.rounding import SMALLEST

MAX_GROUPS = 4
"""Each costs another fit, so only the widest gaps start one."""

UNIT_SPREAD = np.log(1e6)
"""The prior's standard deviation of the log ratio between the sizes of two real features."""

LEAST_GAIN = 0.005
"""Log evidence for each row: a fall of 1% in the variance that one output leaves unexplained."""


def dead_features(evidence: Evidence, design: Design) -> Mask:
    """Return a mask [p] of the features in `design` that are tiny and do not explain the rows.

    The groups below each `GAP` are tried from the smallest up. Then, unless the rows favour
    standardising, so is all that is `GAP` times smaller than the largest, gap or no gap.
    """
    dead = np.zeros_like(design.columns)
    logs = np.log(design.spreads[design.varying] + SMALLEST)
    if not logs.size or np.ptp(logs) < np.log(GAP):
        return dead
    features, smallness = np.flatnonzero(design.columns)[design.varying], logs.max() - logs
    # Fits can be compared only on the same targets: those from before any of them moved.
    evidence = evidence.without_fits(design.columns)
    best = estimate(evidence, design)

    def drop_unless_needed(group: Mask) -> None:
        nonlocal best
        if not group.any():
            return
        others = design.columns & ~dead
        others[features[group]] = False
        without = estimate(evidence, Design.of(evidence, others))
        gains = best.log_evidence - without.log_evidence
        prior = (smallness[group].min() / UNIT_SPREAD) ** 2 / 2
        if best.standardised and not without.standardised:
            prior = max(prior - STRONG_EVIDENCE, 0.0)  # That much is in the gains already.
        if gains.sum() < prior or gains.max() < LEAST_GAIN * evidence.rows:
            dead[features[group]], best = True, without

    for group in _groups_below_gaps(logs):
        drop_unless_needed(group)
    if not best.standardised:
        drop_unless_needed((smallness > np.log(GAP)) & ~dead[features])
    return dead


def _groups_below_gaps(logs: Floats) -> list[Mask]:
    """Split the log sizes at their widest gaps, and return all groups but the top one."""
    ordered = np.sort(logs)
    gaps = np.diff(ordered)
    widest = np.sort(np.argsort(gaps)[-MAX_GROUPS:])
    tops = ordered[widest[gaps[widest] > np.log(GAP)]]
    return [np.searchsorted(tops, logs) == index for index in range(len(tops))]
