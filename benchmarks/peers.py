"""The same jobs with CVXPY, SciPy and plain NumPy."""

import cvxpy as cp
import numpy as np
from scipy.interpolate import BSpline, make_lsq_spline
from scipy.linalg import null_space

from retcert.arrays import Floats


def _within(
    operators: Floats, update: Floats | cp.Variable, rho: float, radius: float | cp.Variable
) -> cp.Constraint:
    """The S-lemma's linear matrix inequality for "the worst case is at most `radius`"."""
    count, rows, _ = operators.shape
    weight = cp.Variable(nonneg=True)
    responses = cp.vstack([operators[0] @ update, *(rho * b @ update for b in operators[1:])])
    corner = cp.diag(cp.hstack([radius - weight, *[weight] * (count - 1)]))
    return cp.bmat([[corner, responses], [responses.T, radius * np.eye(rows)]]) >> 0


def worst_case(operators: Floats, update: Floats, rho: float) -> float:
    radius = cp.Variable()
    return cp.Problem(cp.Minimize(radius), [_within(operators, update, rho, radius)]).solve(
        cp.CLARABEL
    )


def projection(operators: Floats, target: Floats, rho: float, tau: float) -> Floats:
    update = cp.Variable(len(target))
    objective = cp.Minimize(cp.sum_squares(update - target))
    cp.Problem(objective, [_within(operators, update, rho, tau)]).solve(cp.CLARABEL)
    return update.value


def least_squares_spline(x: Floats, y: Floats, knots: Floats) -> BSpline:
    order = np.argsort(x)
    return make_lsq_spline(x[order], y[order], knots, method="norm-eq")


def null_space_ridge(rows: Floats, x: Floats, y: Floats) -> Floats:
    basis = null_space(rows)
    design = x @ basis
    gram = design.T @ design / len(x) + 0.01 * np.eye(basis.shape[1])
    return basis @ np.linalg.solve(gram, design.T @ y / len(x))


def triangle_scaled(operators: Floats, update: Floats, rho: float, tau: float) -> Floats:
    responses = operators @ update
    bound = np.linalg.norm(responses[0]) + rho * np.linalg.norm(responses[1:], 2)
    return min(1, tau / bound) * update
