"""Sets the garbage collector and the C allocator up for a process that serves many requests."""

import ctypes
import gc
import platform

from retcert.settings import MIB

_YOUNG_OBJECTS = 20_000
"""Python's 700 are fewer than the requests in flight hold, so it would search in vain."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune() -> None:
    # Each full collection would otherwise go through all that the libraries have loaded.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    if platform.libc_ver()[0] == "glibc":
        # Keep a request's arrays for the next, as fresh pages can take longer than the arithmetic.
        # These are the most that glibc raises the two to by itself, once it has seen such arrays.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 * MIB)
        mallopt(_M_TRIM_THRESHOLD, 64 * MIB)
