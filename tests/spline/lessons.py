"""Short ways to teach a session a curve."""

import numpy as np
from scipy.interpolate import BSpline

from retcert.spline.fitting.observations import Observations
from retcert.spline.learning import decide_observations
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.state import SplineState

COLUMNS = ("sigma", "factor", "derivative", "validation")


def blank(lo=0.0, hi=10.0, cells=1024, **more):
    return SplineState.create(EvenGrid(float(lo), float(hi), cells), **more)


def refining(lo=0.0, hi=10.0, **more):
    return SplineState.create(UnevenGrid.starting(float(lo), float(hi)), **more)


def learn(state, x, y, **fields):
    columns = {name: fields.pop(name) for name in COLUMNS if name in fields}
    rows = Observations(np.asarray(x, float), np.asarray(y, float), **columns)
    return decide_observations(state, rows, **fields)


def taught(state, x, y, **fields):
    decision, state = learn(state, x, y, **fields)
    assert decision.accepted, decision.finding
    return state


def sample(curve, a, b, rows, noise=0.01, seed=0):
    x = np.linspace(a, b, rows)
    return x, curve(x) + noise * np.random.default_rng(seed).normal(size=rows)


def at(state, *x):
    return state.predict(np.array(x, float))


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def miss(state, curve, a, b):
    """The largest distance from `curve` on [a, b]."""
    x = np.linspace(a, b, 1000)
    return np.abs(state.predict(x) - curve(x)).max()


def dense_design(grid, x, derivative=False):
    basis = BSpline(grid.knots, np.eye(grid.size), 3)
    return np.where(np.reshape(derivative, (-1, 1)), basis(x, 1), basis(x))


def dense_matrix(band):
    lower = sum(np.diag(band[k, : band.shape[1] - k], -k) for k in range(len(band)))
    return lower + np.tril(lower, -1).T
