"""Seeded inputs."""

from typing import Any

import numpy as np

from retcert.arrays import Floats

rng = np.random.default_rng(0)


def budget(count: int, rows: int, features: int, tau: float = 0.03) -> dict[str, Any]:
    """Rows of about unit length, and the paper's radius."""
    operators = rng.normal(size=(count, rows, features)) / np.sqrt(features)
    return {"operators": operators, "rho": 0.25, "tau": tau}


def updates(*shape: int) -> Floats:
    """Of about unit length, which is well past the paper's budget."""
    return rng.normal(size=shape) / np.sqrt(shape[-1])


def regression(rows: int, features: int) -> dict[str, Floats]:
    x = rng.normal(size=(rows, features))
    return {"x": x, "y": x @ updates(features) + 0.1 * rng.normal(size=rows)}


def curve(rows: int) -> dict[str, Floats]:
    """On [0, 10], unsorted."""
    x = rng.uniform(0, 10, rows)
    return {"x": x, "y": np.sin(x) + np.exp(-((x - 6) ** 2) * 8) + 0.05 * rng.normal(size=rows)}


def worded(shape: tuple[int, ...]) -> str:
    return " x ".join(f"{length:,}" for length in shape)
