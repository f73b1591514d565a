"""Adds rows for new classes to a certified head, in such a way that it stays certified."""

import numpy as np

from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import LIMITS, Head
from retcert.classifier.proof.screen import failing

_ATTEMPTS = 8


@np.errstate(over="ignore")
def widened(head: Head, rows: int, examples: ExampleSet) -> Head:
    """Return the head with `rows` rows, certified unless its dtype has no bias low enough.

    Each new row is the mean of the old ones, over which a label leads by half its margin or more.
    Its bias is lowered by the largest floor, and further if rounding calls for it.
    """
    if rows <= head.classes:
        return head if rows == len(head.weight) else head.by_class
    old, limits = head.by_class.matrix, LIMITS[head.dtype]
    new, drop = np.tile((old / len(old)).sum(axis=0), (rows - len(old), 1)), examples.floors.max()
    for attempt in range(_ATTEMPTS):
        new[:, -1] = np.maximum(new[:, -1] - drop, -limits.max)
        wide = Head.rounded(np.vstack([old, new]), head.dtype)
        missed, brackets = failing(wide, examples)
        if not missed.size:
            break
        shortfall = (examples.floors - brackets.high)[missed].max()
        drop = 2 * 4**attempt * (shortfall + limits.eps * np.abs(wide.bias).max())
    return wide
