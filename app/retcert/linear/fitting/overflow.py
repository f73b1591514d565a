"""Norms that cannot overflow, and the error for a fit that leaves the range of float64."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.linalg import norm

from retcert.arrays import Floats
from retcert.errors import InvalidInputError, Place
from retcert.linear.proof.enclosure import UnprovableError


def peak(array: Floats, axis: int | tuple[int, ...] | None = None) -> Floats:
    """Return the largest magnitude, or 1 where all are zero, shaped so that it divides `array`."""
    highest = array.max(axis=axis, keepdims=True, initial=0.0)
    largest: Floats = np.maximum(highest, -array.min(axis=axis, keepdims=True, initial=0.0))
    largest[largest == 0] = 1.0
    return largest


def length(array: Floats) -> float:
    """Return the Frobenius norm, squaring nothing that could overflow or vanish."""
    return float(norm(array.ravel(order="K"), check_finite=False))


def column_lengths(matrix: Floats) -> Floats:
    sizes = peak(matrix, axis=0)
    scaled = matrix / sizes
    lengths: Floats = sizes[0] * np.sqrt(np.einsum("ij,ij->j", scaled, scaled))
    return lengths


def unit_rows(matrix: Floats) -> Floats:
    """Scale each nonzero row to length 1."""
    rows: Floats = matrix / peak(matrix, axis=1)
    rows /= np.maximum(np.sqrt(np.vecdot(rows, rows))[:, None], 1.0)
    return rows


def finite(array: Floats) -> Floats:
    """Return `array`, or raise if it overflowed in LAPACK or the BLAS, unseen by NumPy."""
    if not np.isfinite(array).all():
        raise FloatingPointError
    return array


@contextmanager
def refusing_overflow(argument: Place, what: str) -> Iterator[None]:
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except (FloatingPointError, np.linalg.LinAlgError, UnprovableError) as error:
        raise InvalidInputError.at(
            argument, f"found magnitudes at which {what} overflows float64, expected them nearer 1"
        ) from error
