"""Short ways to make the things that the tests of retention are about."""

from dataclasses import asdict

import numpy as np

from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.verify.spline.cells import EvenCells, UnevenCells

GRIDS = [
    EvenGrid(0.0, 10.0, 10),
    EvenGrid(0.0, 0.9, 3),
    EvenGrid(-1.0, 2.0, 1),
    EvenGrid(-1.475, 1.475, 118),
    EvenGrid(1.8e9, 1.8e9 + 9, 70),
    EvenGrid(-3e-200, 1e-200, 12),
]
"""Exact knots, a last knot short of hi, one cell, the paper's, time stamps, and a tiny domain."""


def wild_grid(rng, cells=12):
    """Neighbouring cells differ by up to twelve decades, at any scale, near the origin or not."""
    widths = 10.0 ** rng.uniform(-rng.choice([1, 4, 12]), 0, cells + 6)
    knots = np.append(0, np.cumsum(widths)) - rng.choice([0, 1, -3])
    knots = knots * 2.0 ** rng.choice([0, 0, -400, 400])
    return UnevenGrid(((knots[3], knots[-4]),), knots)


def cells_of(grid):
    """The same grid, for the exact checker."""
    if grid.refining:
        return UnevenCells(grid.knots, grid.domains[-1])
    return EvenCells(grid.domains[0], len(grid.first_cells), grid.domains[-1])


def update(entries):
    return Update(np.array(list(entries), np.intp), np.array(list(entries.values()), float))


def dense(values):
    return Update(np.arange(len(values)), np.asarray(values, float))


def session(*promises, grid=GRIDS[0], carrier=None, coefficients=None):
    state = SplineState.create(grid, carrier, coefficients)
    for interval, tolerance in promises:
        _, state = decide_protection(state, interval, tolerance)
    return state


def around(grid, points):
    """The points and the floats on either side of each, as far as they are in the domain."""
    near = [np.nextafter(points, -np.inf), points, np.nextafter(points, np.inf)]
    return np.unique(np.clip(near, grid.lo, grid.hi))


def awkward_interval(grid, rng):
    """Ends on, beside or between knots; one time in five a single point."""
    between = rng.uniform(grid.lo, grid.hi, grid.cells + 1)
    a, b = np.sort(rng.choice(np.append(around(grid, grid.edges), between), 2)).tolist()
    return (a, a) if rng.random() < 0.2 else (a, b)


def points_of(grid, interval, count=200):
    a, b = interval
    return np.clip(np.append(np.linspace(a, b, count), around(grid, grid.edges)), a, b)


def random_history(grid, seed, length):
    """A first state, and the (decision, state) of each of some mixed requests after it."""
    rng = np.random.default_rng(seed)
    start = state = session(grid=grid, coefficients=rng.normal(size=grid.size))
    steps = []
    for step in range(length):
        if step % 6 == 0:
            tolerance = 0.0 if step % 12 else rng.uniform(0.1, 1)
            decision, state = decide_protection(state, awkward_interval(grid, rng), tolerance)
        else:
            values = rng.normal(size=grid.size) * (rng.random(grid.size) < 4 / grid.size)
            on_excess = ("reject", "scale", "project")[rng.integers(3)]
            decision, state = decide_update(state, dense(values), on_excess=on_excess)
        steps.append((decision, state))
    return start, steps


def certificate_json(certificate):
    return {
        "certified": certificate.certified,
        "blocked": certificate.blocked.tolist(),
        "intervals": [asdict(i) | {"interval": list(i.interval)} for i in certificate.intervals],
    }


def update_json(change):
    return {"indices": change.indices.tolist(), "values": change.values.tolist()}


def decision_json(decision, state):
    return {
        "accepted": decision.accepted,
        "version": state.version,
        "refinement": decision.refinement and vars(decision.refinement),
        "update": update_json(decision.update),
        "certificate": certificate_json(decision.certificate),
        "protected": decision.protected and decision.protected._asdict(),
    }


def request_json(grid, change, protected):
    return update_json(change) | {
        "domain": [grid.lo, grid.hi],
        **({"knots": grid.knots} if grid.refining else {"cells": grid.cells}),
        "protected": [{"interval": list(i), "tolerance": t} for i, t in protected],
    }
