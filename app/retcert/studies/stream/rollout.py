"""Integrates the conservation law under a learnt flux, and compares it with the true solution."""

from functools import lru_cache

import numpy as np

from retcert.arrays import Floats
from retcert.studies.stream.law import CENTRES, GRID, PAPER_LAW, Curve

POINTS, VISCOSITY, STEP, STEPS = 96, 0.04, 0.00075, 160

_X = np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
_WAVENUMBERS = np.arange(POINTS // 2 + 1)
STARTS = np.array(
    [centre + 0.14 * np.sin(_X + i) + 0.03 * np.sin(2 * _X) for i, centre in enumerate(CENTRES)]
)


def rollout_errors(curve: Curve) -> Floats:
    """Return ||u - u_true|| / ||u_true - u_start|| over the whole trajectory, for each start."""
    truth = trajectories(PAPER_LAW)
    misses, changes = trajectories(curve) - truth, truth - STARTS
    errors: Floats = np.linalg.norm(misses, axis=(0, 2)) / np.linalg.norm(changes, axis=(0, 2))
    return errors


@lru_cache(maxsize=4)  # The truth and the bare carrier are the same in every stream.
def trajectories(flux: Curve) -> Floats:
    """Return u [STEPS, starts, POINTS], by the classical Runge-Kutta method."""
    u, states = STARTS, []
    for _ in range(STEPS):
        k1 = _rate(flux, u)
        k2 = _rate(flux, u + STEP / 2 * k1)
        k3 = _rate(flux, u + STEP / 2 * k2)
        k4 = _rate(flux, u + STEP * k3)
        u = u + STEP / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        states.append(u)
    return np.array(states)


def _rate(flux: Curve, u: Floats) -> Floats:
    """Return -f(u)_x + viscosity u_xx, by spectral derivatives."""
    # Under a badly learnt flux u may leave the domain, beyond which the flux is held constant.
    f = flux.predict(np.clip(u, GRID.lo, GRID.hi).ravel()).reshape(u.shape)
    transport = 1j * _WAVENUMBERS * np.fft.rfft(f)
    return np.fft.irfft(-transport - VISCOSITY * _WAVENUMBERS**2 * np.fft.rfft(u), POINTS)
