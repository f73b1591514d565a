"""Scores a learner on a stream: its error, and how far its earlier predictions drifted.

Drift is measured by predicting, independently of the certificates that promise there is none.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import Floats
from retcert.studies.measures import Row, stacked_arrays
from retcert.studies.stream.blocks import FITTING, Block
from retcert.studies.stream.law import GRID, Curve, Law, correction
from retcert.studies.stream.learners import Step
from retcert.studies.study import Piece

EVERYWHERE = np.linspace(GRID.lo, GRID.hi, 4001)
DRAWN = EVERYWHERE[::4]
POINTS_PER_INTERVAL = 401


def score(method: str, seed: int, law: Law, blocks: list[Block], steps: list[Step[Curve]]) -> Piece:
    """Return one method's record on one stream: its row, and its arrays."""
    curves = [step.curve for step in steps]
    errors = _derivative_errors(curves, law, EVERYWHERE)
    regression = sampled = protected = 0.0
    for position, (block, step) in enumerate(zip(blocks, steps, strict=True)):
        since = list(dict.fromkeys(curves[position:]))
        across = np.linspace(*block.interval, POINTS_PER_INTERVAL)
        if block.kind == "novel":
            local_errors = _derivative_errors(since, law, across)
            regression = max(regression, float(local_errors.max() - local_errors[0]))
        if step.refusal is None:
            sampled = max(sampled, _drift(since, block.u[FITTING]))
            protected = max(protected, _drift(since, across))
    accepted = np.array([step.refusal is None for step in steps])
    row: Row = {
        "seed": seed,
        "method": method,
        "derivative_error": float(errors[-1]),
        "sampled_error": float(_derivative_errors(curves[-1:], law, _sampled(blocks))[0]),
        "region_regression": regression,
        "sampled_drift": sampled,
        "protected_drift": protected,
        "accepted_blocks": int(accepted.sum()),
    }
    arrays = {
        "coefficients": curves[-1].coefficients,
        "correction": correction(curves[-1], DRAWN),
        "error_by_block": errors,
        "accepted": accepted,
    }
    return {"method": method, "row": row, "arrays": arrays}


def stacked(records: list[Piece]) -> dict[str, NDArray[Any]]:
    """Return each method's arrays, with the seed as first axis. A correction is given at `u`."""
    seeds = dict.fromkeys(record["row"]["seed"] for record in records)
    return {"seeds": np.array(list(seeds)), "u": DRAWN} | stacked_arrays(records, "method")


def _sampled(blocks: Sequence[Block]) -> Floats:
    """Return the points of `EVERYWHERE` within the fitting rows of some region's first visit."""
    spans = [block.u[FITTING] for block in blocks if block.kind == "novel"]
    return EVERYWHERE[np.any([(u.min() <= EVERYWHERE) & (u.max() >= EVERYWHERE) for u in spans], 0)]


def _derivative_errors(curves: Sequence[Curve], law: Law, u: Floats) -> Floats:
    """Return each curve's L2 error of slope at `u`, relative to the true correction's slope."""
    truth, size = law.predict(u, derivative=True), np.linalg.norm(correction(law, u, True))
    misses = {curve: np.linalg.norm(curve.predict(u, True) - truth) for curve in set(curves)}
    return np.array([misses[curve] / size for curve in curves])


def _drift(curves: Sequence[Curve], u: Floats) -> float:
    values = np.array([curve.predict(u) for curve in curves])
    return float(np.abs(values - values[0]).max())
