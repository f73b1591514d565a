"""One synthetic regression task, whose target conflicts with what must be retained."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.linalg import null_space

from retcert.arrays import Floats
from retcert.wire.studies import Configuration

TEST_ROWS = 1024
SAMPLED_SHIFTS = 64


@dataclass(frozen=True, eq=False)
class Task:
    operators: Floats
    """B0..Bm [m + 1, r, p]."""
    target: Floats
    x: Floats
    y: Floats
    test_x: Floats
    test_y: Floats
    shifts: Floats
    """Points of the unit ball [SAMPLED_SHIFTS, m]."""
    unmodelled: Floats
    """One more operator [r, p], of which no method is told."""

    @classmethod
    def draw(cls, configuration: Configuration, seed: int, noise: float) -> Self:
        """Draw the task from these arguments alone, so that it is the same in every grid."""
        p, n, r, m = configuration
        random = np.random.default_rng([seed, *configuration])
        operators = np.array([_orthonormal_rows(random, r, p) for _ in range(m + 1)])
        target = _target(random, operators.reshape(-1, p))
        x = random.standard_normal((n + TEST_ROWS, p))
        y = x @ target + noise * random.standard_normal(len(x))
        shifts = _in_unit_ball(random, SAMPLED_SHIFTS, m)
        unmodelled = _orthonormal_rows(random, r, p)
        return cls(operators, target, x[:n], y[:n], x[n:], y[n:], shifts, unmodelled)

    def nmse(self, update: Floats) -> float:
        return float(np.mean((self.test_y - self.test_x @ update) ** 2) / self.test_y.var())

    def changes(self, update: Floats, shifts: Floats) -> Floats:
        """Return ||B_theta d|| for each of `shifts` [n, m], without using any certificate."""
        responses = self.operators @ update
        changes: Floats = np.linalg.norm(responses[0] + shifts @ responses[1:], axis=1)
        return changes


def _orthonormal_rows(random: Generator, r: int, p: int) -> Floats:
    return np.linalg.qr(random.standard_normal((p, r))).Q.T


def _target(random: Generator, stack: Floats) -> Floats:
    """Draw a unit vector with equal parts in the row space of `stack` and its kernel, if any."""
    kernel = null_space(stack)
    conflicting = _unit(stack.T @ random.standard_normal(len(stack)))
    if not kernel.size:
        return conflicting
    harmless = _unit(kernel @ (kernel.T @ random.standard_normal(len(kernel))))
    return _unit(harmless + conflicting)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def _in_unit_ball(random: Generator, count: int, dimensions: int) -> Floats:
    """Draw uniform points of a ball, as uniform points of a sphere less two coordinates."""
    points = random.standard_normal((count, dimensions + 2))
    on_sphere: Floats = points / np.linalg.norm(points, axis=1, keepdims=True)
    return on_sphere[:, :dimensions]
