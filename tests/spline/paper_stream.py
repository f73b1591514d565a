"""The thirteen-block stream of "Continuous-Domain Retention in Local Spline Adaptation".

The law is u_t + f(u)_x = 0.04 u_xx with f = carrier + correction. With the viscous term taken off,
a row says y = -u_x f'(u) + noise. The paper leaves its profiles open; these are two sinusoids that
stay within the protected radius of the task's centre.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline

DOMAIN = (-1.475, 1.475)
CELLS = 118
SPACING = 0.025
CARRIER = "x**2/2 + 0.04*exp(0.3*x)*sin(3.7*x)"
RADIUS = 0.21
CENTRES = (-1.10, -0.68, -0.24, 0.22, 0.67, 1.08)
AMPLITUDES = (0.038, -0.031, 0.044, -0.036, 0.033, -0.040)
NULL_CENTRE = 0.0
SAMPLES, FITTING_PROFILES, VALIDATION_PROFILES = 256, 4, 2

_atom_slope = BSpline.basis_element(np.arange(-2.0, 3), extrapolate=False).derivative()


def _atom(offset, width=SPACING):
    return np.nan_to_num(_atom_slope(offset / width)) / width


# The slope of one defect of height 1, at an offset from its centre; `task` varies the shape.
DEFECTS = {
    "aligned": lambda offset, task: _atom(offset),
    "off_grid": lambda offset, task: _atom(offset - SPACING * (0.17 * task - 0.43)),
    "three_atoms": lambda offset, task: (
        _atom(offset) - 0.7 * _atom(offset - 3 * SPACING) + 0.5 * _atom(offset + 2 * SPACING)
    ),
    "bump": lambda offset, task: -offset / 0.035**2 * np.exp(-0.5 * (offset / 0.035) ** 2),
    "mixed_widths": lambda offset, task: _atom(offset, SPACING * (0.6 + 0.4 * task)),
}


@dataclass(frozen=True)
class Block:
    """The columns of one request; every row has `derivative` 1."""

    x: np.ndarray
    y: np.ndarray
    factor: np.ndarray
    validation: np.ndarray
    protect: tuple[float, float]


def carrier_slope(u):
    return u + 0.04 * np.exp(0.3 * u) * (0.3 * np.sin(3.7 * u) + 3.7 * np.cos(3.7 * u))


def correction_slope(u, defects="aligned"):
    return sum(
        amplitude * DEFECTS[defects](u - SPACING * round(centre / SPACING), task)
        for task, (centre, amplitude) in enumerate(zip(CENTRES, AMPLITUDES, strict=True))
    )


def blocks(seed, defects="aligned"):
    """The six regions in order, then in reverse, then one with no defect."""
    rng = np.random.default_rng(seed)
    for centre in (*CENTRES, *reversed(CENTRES), NULL_CENTRE):
        shape = (FITTING_PROFILES + VALIDATION_PROFILES, 1)
        a, b = rng.uniform(0.12, 0.16, shape), rng.uniform(0.02, 0.04, shape)
        place = np.linspace(0, 2 * np.pi, SAMPLES, endpoint=False)
        slow, fast = (k * place + rng.uniform(0, 2 * np.pi, shape) for k in (1, 2))
        u = (centre + a * np.sin(slow) + b * np.sin(fast)).ravel()
        factor = -(a * np.cos(slow) + 2 * b * np.cos(fast)).ravel()
        clean = factor * correction_slope(u, defects)
        noise = 0.02 * max(clean.std(), 0.01) * rng.standard_normal(u.size)
        yield Block(
            x=u,
            y=factor * carrier_slope(u) + clean + noise,
            factor=factor,
            validation=np.arange(u.size) >= FITTING_PROFILES * SAMPLES,
            protect=(centre - RADIUS, centre + RADIUS),
        )


def relative_derivative_error(slope, defects="aligned"):
    """Of the learnt correction, where `slope(u)` is that of the whole model, carrier included."""
    u = np.linspace(*DOMAIN, 4001)
    truth = correction_slope(u, defects)
    return float(np.linalg.norm(slope(u) - carrier_slope(u) - truth) / np.linalg.norm(truth))
