"""Statistics pooled block by block, against one solve on all the raw rows."""

from collections.abc import Sequence

import numpy as np

from retcert.arrays import Floats
from retcert.spline import banded
from retcert.spline.state import SplineState
from retcert.studies.measures import Row
from retcert.studies.stream.blocks import Block
from retcert.studies.stream.law import BLANK
from retcert.studies.stream.learners import least_squares, solve_with_ridge


def audit(pooled: SplineState, blocks: Sequence[Block]) -> Row:
    """Differences are relative, the gap is absolute, and bytes are for each coefficient."""
    size = pooled.grid.size
    design, y = map(np.concatenate, zip(*(least_squares(BLANK, b) for b in blocks), strict=True))
    gram, rhs = design.T @ design, design.T @ y

    equations = pooled.statistics.normal_equations(pooled.coefficients)
    pooled_gram = np.array([banded.multiply(equations.band, unit) for unit in np.eye(size)])
    solution = solve_with_ridge(gram, rhs)
    kept = [field for field in vars(pooled.statistics).values() if isinstance(field, np.ndarray)]
    return {
        "gram_difference": _difference(pooled_gram, gram),
        "rhs_difference": _difference(equations.rhs, rhs),
        "coefficient_difference": _difference(pooled.coefficients, solution),
        "coefficient_gap": float(np.abs(pooled.coefficients - solution).max()),
        "band_and_rhs_bytes": (equations.band.nbytes + equations.rhs.nbytes) / size,
        "all_statistics_bytes": sum(array.nbytes for array in kept) / size,
    }


def _difference(found: Floats, expected: Floats) -> float:
    return float(np.linalg.norm(found - expected) / np.linalg.norm(expected))
