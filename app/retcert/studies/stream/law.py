"""The flux f of u_t + f(u)_x = 0.04 u_xx: a known carrier, and six local defects to be learnt."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from retcert.arrays import Floats
from retcert.spline.proof.carrier import Formula
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.state import SplineState
from retcert.wire.studies import Family

GRID = EvenGrid(-1.475, 1.475, cells=118)
"""The paper's 121 B-splines, centred from -1.5 to 1.5."""
SPACING = 0.025
CARRIER = Formula("x**2/2 + 0.04*exp(0.3*x)*sin(3.7*x)")
BLANK = SplineState.create(GRID, CARRIER)
"""A session that has learnt nothing."""
CENTRES = np.array([-1.10, -0.68, -0.24, 0.22, 0.67, 1.08])
AMPLITUDES = np.array([0.038, -0.031, 0.044, -0.036, 0.033, -0.040])


class Curve(Hashable, Protocol):
    """A flux, carrier included."""

    @property
    def coefficients(self) -> Floats: ...

    def predict(self, x: Floats, derivative: bool = False) -> Floats: ...


def correction(curve: Curve, u: Floats, derivative: bool = False) -> Floats:
    return curve.predict(u, derivative) - CARRIER.evaluate(u, derivative)


def cubic(t: Floats, derivative: bool) -> Floats:
    """Evaluate the centred cubic B-spline in closed form, independently of `Grid`."""
    outer, inner = np.maximum(2 - np.abs(t), 0), np.maximum(1 - np.abs(t), 0)
    if derivative:
        return np.asarray(np.sign(t) * (4 * inner**2 - outer**2) / 2)
    return np.asarray((outer**3 - 4 * inner**3) / 6)


def gaussian(t: Floats, derivative: bool) -> Floats:
    height: Floats = np.exp(-(t**2) / 2)
    return -t * height if derivative else height


@dataclass(frozen=True, eq=False)
class Law:
    """carrier(u) + sum_j coefficients[j] shape((u - centres[j]) / width)."""

    centres: Floats
    coefficients: Floats
    shape: Callable[[Floats, bool], Floats] = cubic
    width: float = SPACING

    def predict(self, x: Floats, derivative: bool = False) -> Floats:
        shapes = self.shape((x[:, None] - self.centres) / self.width, derivative)
        defects = shapes @ self.coefficients / (self.width if derivative else 1)
        return CARRIER.evaluate(x, derivative) + defects


PAPER_LAW = Law(SPACING * np.round(CENTRES / SPACING), AMPLITUDES)

LAWS: dict[Family, Law] = {
    "aligned": PAPER_LAW,
    "bump": replace(PAPER_LAW, shape=gaussian, width=0.035),
    "off_grid": replace(
        PAPER_LAW, centres=PAPER_LAW.centres + SPACING * np.linspace(-0.5, 0.5, len(CENTRES))
    ),
    "three_atoms": Law(
        np.add.outer(PAPER_LAW.centres, SPACING * np.array([-2, 0, 3])).ravel(),
        np.outer(AMPLITUDES, [0.5, 1, -0.7]).ravel(),
    ),
}
