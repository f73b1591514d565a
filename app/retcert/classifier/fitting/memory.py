"""Earlier batches in bounded storage: their rows while those fit, and then a weighted sample."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import AnyFloats, Floats, Indices
from retcert.classifier.proof.head import Head
from retcert.errors import InvalidInputError

MOST_ROWS = 2**15
MOST_BYTES = 2**26


@dataclass(frozen=True, eq=False)
class Memory:
    """Row i of `x` [n, p] stands for `weights[i]` accepted rows."""

    x: AnyFloats
    labels: Indices
    weights: Floats
    anchor: Floats
    """[k, p + 1]: the last head that a caller gave. Unlike a fit, it does not repeat these rows."""
    fitted: Floats
    """[k, p + 1]: the last fit. A present head that differs from it is a caller's."""

    @classmethod
    def empty(cls, head: Head) -> Self:
        x = np.empty((0, head.width), np.float16)
        return cls(x, np.empty(0, np.intp), np.empty(0), head.by_class.matrix, head.matrix)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values())

    def anchor_for(self, present: Head) -> Floats:
        is_fit = np.array_equal(present.matrix, self.fitted)
        return self.anchor if is_fit else present.by_class.matrix

    def with_rows(self, x: AnyFloats, labels: Indices) -> Self:
        if len(self.x) and self.x.dtype != x.dtype:
            x = x.astype(np.promote_types(x.dtype, np.float32))
        return replace(
            self,
            x=np.concatenate([self.x, x], dtype=np.result_type(self.x, x)) if len(self.x) else x,
            labels=np.concatenate([self.labels, labels]),
            weights=np.concatenate([self.weights, np.ones(len(x))]),
        )

    def thinned(self, doubts: Floats) -> Self:
        """Return as many rows as there is room for, weighted so that sums over them are unbiased.

        `doubts` [n] is the probability that the head gives to wrong classes, and so the size of
        a row's gradient. Half of the room goes by that, and half equally to the classes.
        """
        room = min(MOST_ROWS, max(MOST_BYTES // self.x[0].nbytes, 1))
        if len(self.x) <= room:
            return self
        hard = self.weights * doubts + np.finfo(np.float32).eps
        per_class = self.weights / np.bincount(self.labels, self.weights)[self.labels]
        chances = _chances(hard / hard.sum() + per_class / per_class.sum(), room)
        # One row for each whole number that the running sum passes, class by class.
        order = np.argsort(self.labels, kind="stable")
        passed = np.floor(np.cumsum(chances[order]) + 0.5)
        kept = np.sort(order[np.diff(passed, prepend=0) > 0])
        weights = self.weights[kept] / chances[kept]
        return replace(self, x=self.x[kept], labels=self.labels[kept], weights=weights)

    def check(self, head: Head) -> None:
        """Refuse a memory from outside that no batches for this head could have left."""
        rows, heads = self.labels.shape, (self.anchor, self.fitted)
        possible = (
            self.x.shape == (*rows, head.width)
            and self.weights.shape == rows
            and self.labels.dtype.kind == "i"
            and all(np.isfinite(array).all() for array in vars(self).values())
            and ((self.labels >= 0) & (self.labels < head.classes) & (self.weights >= 1)).all()
            and all(matrix.shape[1:] == (head.width + 1,) for matrix in heads)
            and 2 <= len(self.anchor) <= head.classes
        )
        if not possible:
            raise InvalidInputError.at("statistics", "found rows that no batch could have left")


def _chances(importance: Floats, total: int) -> Floats:
    """Return min(1, c importance) for the c that makes these add up to `total`."""
    descending = np.sort(importance)[::-1]
    tails = np.cumsum(descending[::-1])[::-1][:total]
    factors = (total - np.arange(total)) / tails
    chances: Floats = np.minimum(factors.max() * importance, 1)
    return chances
