"""Keeps a factorisation of a budget's operators for as long as the budget lives.

All versions of a cached session share one budget. Only the latest factorisation is kept.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from retcert.linear.fitting.factors import PANEL
from retcert.linear.fitting.pair_grams import pair_numbers
from retcert.linear.proof.budget import Budget

Factorisation = TypeVar("Factorisation")

_latest: WeakKeyDictionary[Budget, tuple[Hashable, Any]] = WeakKeyDictionary()


def kept_numbers(budget: Budget) -> int:
    """Return how many numbers a factorisation and its key take at most."""
    count, retained, features = budget.operators.shape
    order = min(count * retained, features)
    reflectors = min(PANEL, order) * order
    return int(2 * budget.operators.size + 3 * features + reflectors + pair_numbers(budget))


def remembered(budget: Budget, key: Hashable, make: Callable[[], Factorisation]) -> Factorisation:
    """Return what `make` returns, which `budget` and `key` fix. It must not refer to `budget`."""
    kept = _latest.get(budget)
    if kept is None or kept[0] != key:
        kept = _latest[budget] = key, make()
    factorisation: Factorisation = kept[1]
    return factorisation
