"""Refuses to check in a process whose floats do not round and underflow as IEEE 754 says."""

import sys


def require_standard_floats() -> None:
    """Raise unless floats round to nearest and underflow gradually.

    With denormals-are-zero on, even the conversion of a tiny float to a fraction gives 0.
    """
    least, ulp = sys.float_info.min, sys.float_info.epsilon
    if not (least / 2 * 2 == least and 1 + ulp / 4 == 1 < 1 + 3 * ulp / 4):
        raise FloatingPointError(
            "this process flushes tiny floats to zero or does not round to nearest."
            " Look for a library built with -ffast-math, as in LD_PRELOAD"
        )
