"""Keeps a factorisation of a budget's operators for as long as the budget lives.

All versions of a cached session share one budget. Only the latest factorisation is kept. None
takes more than twice the operators' memory and `pair_numbers`, which a session's footprint counts.
"""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from retcert.linear.proof.budget import Budget

Factorisation = TypeVar("Factorisation")

_latest: WeakKeyDictionary[Budget, tuple[str, Any]] = WeakKeyDictionary()


def remembered(budget: Budget, name: str, make: Callable[[], Factorisation]) -> Factorisation:
    """Return what `make` returns, which must depend on `budget` alone and not refer to it."""
    kept = _latest.get(budget)
    if kept is None or kept[0] != name:
        kept = _latest[budget] = name, make()
    factorisation: Factorisation = kept[1]
    return factorisation
