"""Draws the thirteen blocks of one stream, whose rows are y = -u_x f'(u) + noise."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from retcert.arrays import Floats
from retcert.spline.fitting.observations import Observations
from retcert.spline.proof.grid import Interval
from retcert.studies.stream.law import CENTRES, Law, correction

Kind: TypeAlias = Literal["novel", "revisit", "null"]

RADIUS = 0.21
NULL_CENTRE = 0.0
SAMPLES, FITTING_PROFILES, VALIDATION_PROFILES = 256, 4, 2
FITTING = slice(FITTING_PROFILES * SAMPLES)
LEAST_SIGNAL = 0.01

VISITS: tuple[tuple[Kind, float], ...] = (
    *(("novel", centre) for centre in CENTRES.tolist()),
    *(("revisit", centre) for centre in CENTRES[::-1].tolist()),
    ("null", NULL_CENTRE),
)


@dataclass(frozen=True, eq=False)
class Block:
    """Rows y = factor * f'(u) + noise from one region, the `FITTING` ones first."""

    kind: Kind
    interval: Interval
    u: Floats
    factor: Floats
    y: Floats

    @property
    def observations(self) -> Observations:
        validation = np.arange(self.u.size) >= FITTING.stop
        return Observations(
            self.u, self.y, factor=self.factor, derivative=True, validation=validation
        )

    @property
    def fitting(self) -> Observations:
        return Observations(
            self.u[FITTING], self.y[FITTING], factor=self.factor[FITTING], derivative=True
        )


def draw_blocks(law: Law, seed: int, noise: float) -> list[Block]:
    random = np.random.default_rng(seed)
    blocks = []
    for kind, centre in VISITS:
        u, u_x = _profiles(random, centre)
        signal = u_x * correction(law, u, derivative=True)
        errors = noise * max(signal.std(), LEAST_SIGNAL) * random.standard_normal(u.size)
        y = -u_x * law.predict(u, derivative=True) + errors
        blocks.append(Block(kind, (centre - RADIUS, centre + RADIUS), u, -u_x, y))
    return blocks


def _profiles(random: Generator, centre: float) -> tuple[Floats, Floats]:
    """Return u = centre + a sin(x + p) + b sin(2 x + q), which stays within `RADIUS`, and u_x."""
    shape = (FITTING_PROFILES + VALIDATION_PROFILES, 1)
    a, b = random.uniform(0.12, 0.16, shape), random.uniform(0.02, 0.04, shape)
    x = np.linspace(0, 2 * np.pi, SAMPLES, endpoint=False)
    slow, fast = (k * x + random.uniform(0, 2 * np.pi, shape) for k in (1, 2))
    u = centre + a * np.sin(slow) + b * np.sin(fast)
    return u.ravel(), (a * np.cos(slow) + 2 * b * np.cos(fast)).ravel()
