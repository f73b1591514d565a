"""Fits a head to all known rows under the retained examples' constraints.

A fifth of the rows are held out while the ridge is chosen. What that trial head does on them is the
forecast for fresh rows. The head itself is then fitted to all rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.classifier.fitting.entropy import calibrate, softmax
from retcert.classifier.fitting.memory import Memory
from retcert.classifier.fitting.objective import Iterate, Objective, score
from retcert.classifier.fitting.prior import pull_towards
from retcert.classifier.fitting.rows import Rows
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import LIMITS, Head

_RIDGES = [4.0**-step for step in range(10)]
"""For rows of length 1. With the first, a fit is about the nearest-mean rule already."""
_UNCALIBRATED_SHARE = 0.15
"""Of a rating. The loss at the best temperature follows accuracy, but is flat and noisy. The loss
as it stands has a clear minimum, at somewhat too weak a ridge."""
_LEAST_GAIN = 0.002
"""In nats a row. A weaker ridge that gains less is not worth its slower fit."""
_LEAST_EVIDENCE = 0.5
"""In nats over all held-out rows. A few rows that gain less would lead the ridge astray."""
_FEWEST_JUDGES = 20
_FINAL_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Fit:
    """`held_out` and `forecast` cover the examples and then the remembered rows."""

    head: Head
    """Rounded to its dtype, and certified or nearly so."""
    held_out: Mask
    forecast: Indices
    """The class that the trial head gives each row."""
    doubts: Floats
    """For each remembered row, the probability that `head` gives to other classes."""


def fit(present: Head, examples: ExampleSet, memory: Memory, classes: int, rho: float) -> Fit:
    """Return the fit with `classes` classes. `memory` includes the new batch."""
    with np.errstate(all="ignore"):
        rows = Rows.of(examples, memory, rho)
        objective = Objective(rows, examples, classes, present.dtype)
        trial = _best_ridge(objective)
        iterate = trial = _with_prior(objective, trial, memory.anchor)
        everything = np.ones_like(rows.held_out)
        for _ in range(_FINAL_ROUNDS):
            iterate = objective.improve(iterate, everything)
            if iterate.is_settled:
                break

        points = slice(rows.remembered.stop)
        forecast = score(trial.matrix, rows.x[points]).argmax(axis=0)
        scores = score(iterate.matrix * iterate.calibration, rows.x[rows.remembered])
        doubts = -np.expm1(-softmax(scores, memory.labels)[1].astype(np.float64))
        head = _shipped(
            objective.head(iterate.matrix, iterate.gain),
            one_row=len(present.weight) == 1 and classes == 2,
        )
    return Fit(head, rows.held_out[points], forecast, np.nan_to_num(doubts))


class _Judges:
    """Held-out rows, which rate a head by its cross-entropy."""

    def __init__(self, objective: Objective, chosen: Indices) -> None:
        rows, self._taught = objective.rows, objective.taught
        self._x, self._weights = rows.x[chosen], rows.weights[chosen]
        # The head is to serve classes that are more even than the rows, so it is rated on such.
        self._weights *= np.exp(-objective.offsets[rows.labels[chosen], 0])
        self._labels = (np.cumsum(self._taught) - 1)[rows.labels[chosen]]

    def __len__(self) -> int:
        return len(self._x)

    def rate(self, iterate: Iterate) -> tuple[Iterate, float]:
        """Return the iterate with its calibration, and its loss. Without rows, all rate alike."""
        if not len(self._x):
            return iterate, 0.0
        scores = score(iterate.matrix[self._taught], self._x)
        calibration, loss = calibrate(scores, self._labels, self._weights)
        plain = float(np.average(softmax(scores, self._labels)[1], weights=self._weights))
        loss += _UNCALIBRATED_SHARE * (plain - loss)
        return replace(iterate, calibration=calibration), loss


def _best_ridge(objective: Objective) -> Iterate:
    """Weaken the ridge for as long as that helps, starting each fit from the last."""
    rows = objective.rows
    # A class too small to hold out a row speaks through its own, or a strong ridge would bury it.
    unheard = ~np.isin(rows.labels, rows.labels[rows.held_out])
    judges = _Judges(objective, np.flatnonzero((rows.held_out | unheard)[: rows.remembered.stop]))
    training = ~rows.held_out
    best, least = objective.start(_RIDGES[0]), np.inf
    for ridge in _RIDGES:
        trial = replace(best, ridge=ridge)
        for _ in range(2):
            trial, loss = judges.rate(objective.improve(trial, training))
            if trial.is_settled:
                break
        if not loss < least - _LEAST_EVIDENCE / len(judges):
            break
        best, least, gain = trial, loss, least - loss
        if gain < _LEAST_GAIN:
            break
    return best


def _with_prior(objective: Objective, trial: Iterate, anchor: Floats) -> Iterate:
    """Move the trial and its prior towards the caller's head, unless held-out rows object.

    That head may have been trained on the examples, so the batches' rows judge where they can.
    """
    rows = objective.rows
    pull = pull_towards(rows.frame.enter_head(anchor), trial.matrix, objective.taught)
    pulled = replace(trial, matrix=trial.matrix + pull, prior=pull)
    able = np.flatnonzero((rows.held_out & (rows.labels < len(anchor)))[: rows.remembered.stop])
    fresh = able[able >= rows.remembered.start]
    judges = _Judges(objective, fresh if len(fresh) >= _FEWEST_JUDGES else able)
    is_needed = not objective.taught.all()
    return pulled if is_needed or judges.rate(pulled)[1] <= judges.rate(trial)[1] else trial


def _shipped(head: Head, *, one_row: bool) -> Head:
    """Return the head rounded, after any scaling that it needs to lie in its dtype's range."""
    matrix = np.diff(head.matrix, axis=0) if one_row else head.matrix
    limits = LIMITS[head.dtype]
    resolved = limits.smallest_normal / limits.eps / np.abs(matrix[:, :-1]).max()
    fitting = limits.max / 4 / np.abs(matrix).max()
    return Head.rounded(np.nan_to_num(matrix * min(max(1.0, resolved), fitting)), head.dtype)
