"""Type aliases for the NumPy arrays that are used throughout, and helpers for bfloat16."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
AnyFloats: TypeAlias = NDArray[Any]
"""Of float64, float32, float16 or bfloat16, as they were sent."""
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def bfloat16() -> np.dtype[Any]:
    """Return the dtype. Its library takes half a second to load, which few processes need pay."""
    import ml_dtypes

    dtype: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return dtype


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return bool(dtype.type.__name__ == "bfloat16")


def without_bfloat16(array: NDArray[Any]) -> NDArray[Any]:
    """Return bfloat16, which npy and JSON have no name for, as the same numbers in float32."""
    return array.astype(np.float32) if is_bfloat16(array.dtype) else array
