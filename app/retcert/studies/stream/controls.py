"""The paper's baseline learners, which protect nothing: gradient steps, and no learning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.polynomial import polyval

from retcert.arrays import Floats
from retcert.spline.state import SplineState
from retcert.studies.stream.blocks import FITTING, Block
from retcert.studies.stream.law import BLANK, CARRIER, GRID
from retcert.studies.stream.learners import Step, least_squares

GRADIENT_STEPS = 60
PERIOD = 3.0
FREQUENCIES = 2 * np.pi / PERIOD * np.arange(GRID.size // 2 + 1)


@dataclass(frozen=True, eq=False)
class FourierCurve:
    """The carrier and as many functions as the spline has: a constant, cosines, then sines."""

    coefficients: Floats

    def predict(self, x: Floats, derivative: bool = False) -> Floats:
        cosines, sines = np.split(self.coefficients, [FREQUENCIES.size])
        amplitudes = (cosines - 1j * np.append(0, sines)) * (1j * FREQUENCIES if derivative else 1)
        # Horner's rule in exp(i w x) spares a sine and a cosine for every term.
        series: Floats = np.real(polyval(np.exp(1j * FREQUENCIES[1] * x), amplitudes))
        return CARRIER.evaluate(x, derivative) + series

    @staticmethod
    def slopes(x: Floats) -> Floats:
        """Return the slope of each function at `x` [n, functions]."""
        phases = np.outer(x, FREQUENCIES)
        return np.hstack([-FREQUENCIES * np.sin(phases), (FREQUENCIES * np.cos(phases))[:, 1:]])


def sequential(blocks: Sequence[Block]) -> Iterator[Step[SplineState]]:
    state = BLANK
    for block in blocks:
        change = _descend(*least_squares(state, block))
        state = replace(state, coefficients=state.coefficients + change)
        yield Step(state)


def fourier(blocks: Sequence[Block]) -> Iterator[Step[FourierCurve]]:
    curve = FourierCurve(np.zeros(GRID.size))
    for block in blocks:
        u, factor, y = block.u[FITTING], block.factor[FITTING], block.y[FITTING]
        residual = y - factor * curve.predict(u, derivative=True)
        change = _descend(factor[:, None] * curve.slopes(u), residual)
        curve = FourierCurve(curve.coefficients + change)
        yield Step(curve)


def carrier_only(blocks: Sequence[Block]) -> Iterator[Step[SplineState]]:
    return (Step(BLANK) for _ in blocks)


def _descend(design: Floats, residual: Floats) -> Floats:
    """Take gradient steps on one block's squared error, at the rate 1 / max eig(Gram)."""
    gram, pull = design.T @ design, design.T @ residual
    rate = 1 / np.linalg.eigvalsh(gram)[-1]
    change = np.zeros(len(gram))
    for _ in range(GRADIENT_STEPS):
        change += rate * (pull - gram @ change)
    return change
