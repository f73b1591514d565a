"""Lets a caller limit the checker's work, which depends on the digits and not on shapes alone.

Each costly step calls `spend` before it starts. An operation is one flop of a large matrix product.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Meter: TypeAlias = Callable[[float, float], None]
"""Takes a step's operations and the bytes that it holds at its peak. It raises to refuse them."""

PASS = 40
"""The operations that take as long as one pass of NumPy over a number."""
MICROSECOND = 30_000
"""The operations that take as long as a microsecond of the interpreter."""

_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(meter: Meter) -> Iterator[None]:
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)


def spend(operations: float = 0, peak_bytes: float = 0) -> None:
    if (meter := _meter.get()) is not None:
        meter(operations, peak_bytes)
