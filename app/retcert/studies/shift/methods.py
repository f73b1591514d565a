"""The paper's five methods and `optimal`, each as a decision on a new session."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg import null_space

from retcert.linear.decision import (
    PAPER_RIDGE,
    Method,
    decide_observations,
    decide_update,
)
from retcert.linear.gate import LinearDecision
from retcert.linear.state import LinearState
from retcert.studies.shift.task import Task

NOMINAL = "nominal_null_ridge"
PROJECTOR = "robust_projector_ridge"
BASIS = "optimized_robust_basis_ridge"
SCALAR = "scalar_budget_nominal"
NO_CHANGE = "no_change"
OPTIMAL = "optimal"


def _proposed(method: Method, state: LinearState, task: Task) -> LinearDecision:
    """Return the fit even if it is rejected: the paper scores uncertified updates too."""
    return decide_observations(state, task.x, task.y, method=method, ridge=None)[0]


def _committed(method: Method, state: LinearState, task: Task) -> LinearDecision:
    """Return the fit if it is accepted, and otherwise no change."""
    decision = _proposed(method, state, task)
    if decision.accepted:
        return decision
    return replace(_no_change(state, task), reason=decision.reason, scale=0.0)


def _dense_projector(state: LinearState, task: Task) -> LinearDecision:
    """Fit by ridge with a dense projector on the kernel, in none of the service's fitting code."""
    rows, features = task.x.shape
    kernel = null_space(task.operators.reshape(-1, features))
    design = task.x @ (kernel @ kernel.T)
    gram = design.T @ design / rows + PAPER_RIDGE * np.eye(features)
    update = kernel @ (kernel.T @ np.linalg.solve(gram, design.T @ task.y / rows))
    return decide_update(state, update, on_excess="reject")[0]


def _no_change(state: LinearState, task: Task) -> LinearDecision:
    return decide_update(state, np.zeros_like(task.target), on_excess="reject")[0]


METHODS: dict[str, Callable[[LinearState, Task], LinearDecision]] = {
    NOMINAL: partial(_proposed, "nominal_null"),
    PROJECTOR: _dense_projector,
    BASIS: partial(_proposed, "robust_null"),
    SCALAR: partial(_committed, "scalar_budget"),
    NO_CHANGE: _no_change,
    OPTIMAL: partial(_committed, "optimal"),
}
