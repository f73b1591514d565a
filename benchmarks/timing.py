"""Medians of contenders that take turns, so that a busy moment slows them alike."""

import statistics
import time
from collections.abc import Callable
from typing import TypeAlias

Work: TypeAlias = Callable[[], object]
Row: TypeAlias = tuple[str, ...]

_TURN_SECONDS = 0.2


def medians(*contenders: Work, turns: int = 7) -> list[float]:
    """The first call of each is a warm-up, and is not counted."""
    times: list[list[float]] = [[] for _ in contenders]
    for work in contenders:
        work()
    for _ in range(turns):
        for work, taken in zip(contenders, times, strict=True):
            turn_ends = time.perf_counter() + _TURN_SECONDS
            while time.perf_counter() < turn_ends:
                taken.append(once(work))
    return [statistics.median(taken) for taken in times]


def once(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def duration(seconds: float) -> str:
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * factor:.3g}'):g} {unit}"
