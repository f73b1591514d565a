"""The ways of teaching a head one more class that the study compares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.classifier.decision import decide_update
from retcert.classifier.fitting.widening import widened
from retcert.classifier.learning import decide_observations
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.margins import margins
from retcert.classifier.state import ClassifierState
from retcert.linear import decision as linear
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState
from retcert.studies.classifier.task import Sample

OLD, REPLAY, PROJECTED, FIT = "old_head", "replay", "replay_projected", "classifier"
LINEAR_SAFE, LINEAR_LOOSE = "linear_safe_tau", "linear_loose_tau"


def logistic_regression(x: Floats, labels: Indices) -> Floats:
    """Return the head [k, p + 1] that minimises the loss plus ||W||^2 / 2, as scikit-learn does."""
    from scipy.optimize import minimize

    centre, targets = x.mean(axis=0), np.eye(labels.max() + 1)[labels]
    rows = np.column_stack([x - centre, np.ones(len(x))])
    penalised = np.append(np.ones(x.shape[1]), 0)

    def objective(flat: Floats) -> tuple[float, Floats]:
        matrix = flat.reshape(-1, len(penalised))
        scores = rows @ matrix.T
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        value = np.vdot(matrix, matrix * penalised) / 2 - np.vdot(targets, logs)
        return float(value), ((np.exp(logs) - targets).T @ rows + matrix * penalised).ravel()

    options: Any = {"ftol": 1e-7}
    start = np.zeros(targets.shape[1] * len(penalised))
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    matrix = np.reshape(found.x, (-1, len(penalised)))
    return np.column_stack([matrix[:, :-1], matrix[:, -1] - matrix[:, :-1] @ centre])


@dataclass(frozen=True, eq=False)
class Update:
    """A session, and a batch with one class more than its head has."""

    state: ClassifierState
    batch: Sample

    @cached_property
    def start(self) -> Head:
        return widened(self.state.head, self.state.head.classes + 1, self.state.examples)

    @cached_property
    def retrained(self) -> Head:
        (examples,) = self.state.blocks
        x = np.concatenate([examples.features, self.batch.x], dtype=np.float64)
        matrix = logistic_regression(x, np.concatenate([examples.labels, self.batch.labels]))
        return Head.rounded(matrix, self.start.dtype)

    @cached_property
    def held_margins(self) -> Floats:
        examples = self.state.examples
        return margins(self.start, examples, np.flatnonzero(examples.retained))

    def within_budget(self, tau: float) -> Head:
        """Return the linear kind's fit to the retrained head's scores, within the budget tau."""
        (examples,) = self.state.blocks
        held = examples[np.flatnonzero(examples.retained)]
        shifts = (held.views - held.features.astype(np.float64)) * held.radius[:, None]
        operators = np.concatenate(
            [[_with_ones(held.features)], np.pad(shifts, ((0, 0), (0, 0), (0, 1)))]
        )
        state = LinearState.create(Budget(operators, 1.0, tau, 0.0), self.start.matrix.T)
        x = _with_ones(self.batch.x)
        _, state = linear.decide_observations(
            state, x, x @ self.retrained.matrix.T, method="optimal", ridge=None
        )
        return Head.rounded(state.coefficients.T, self.start.dtype)


def _with_ones(x: Any) -> Floats:
    return np.column_stack([x, np.ones(len(x))])


def _safe_tau(update: Update) -> float:
    """Return the largest budget that rules out flips: a lead falls by at most sqrt 2 tau."""
    return float(update.held_margins.min() / np.sqrt(2))


def _loose_tau(update: Update) -> float:
    """Return the budget that lets every example's scores move by a typical margin."""
    return float(np.median(update.held_margins) * np.sqrt(len(update.held_margins)))


METHODS: dict[str, Callable[[Update], Head]] = {
    OLD: lambda u: u.start,
    REPLAY: lambda u: u.retrained,
    LINEAR_SAFE: lambda u: u.within_budget(_safe_tau(u)),
    LINEAR_LOOSE: lambda u: u.within_budget(_loose_tau(u)),
    PROJECTED: lambda u: decide_update(u.state, u.retrained, on_excess="project")[1].head,
    FIT: lambda u: decide_observations(u.state, u.batch.x, u.batch.labels, None)[1].head,
}
