"""The examples whose labels are retained, each with the ball on which it is held."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import AnyFloats, Floats, Indices, Mask
from retcert.rounding import NEGLIGIBLE, lengths, require_standard_thread

CHUNK_NUMBERS = 2**17
"""How many features are widened to float64 at a time. So many stay in a core's cache."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Examples that were added together. `features` [r, p] and `views` [v, r, p] keep their dtype.

    The ball of example i is features[i] + sum_l theta_l (views[l, i] - features[i]) + e, for
    ||theta|| <= radius[i] and ||e|| <= etas[i]. All other fields are [r].
    """

    features: AnyFloats
    views: AnyFloats
    labels: Indices
    retained: Mask
    radius: Floats
    etas: Floats
    floors: Floats
    feature_norms: Floats
    """||x||, but for rounding."""
    view_norms: Floats
    """The norm over l of ||view_l|| + ||x||, but for rounding."""

    @classmethod
    def of(cls, features: AnyFloats, views: AnyFloats, labels: Indices, **held: Any) -> Self:
        """`held` gives `retained`, `radius`, `etas` and `floors`."""
        own = row_lengths(features)
        each = np.array([row_lengths(view) + own for view in views]).reshape(len(views), len(own))
        with np.errstate(over="ignore"):
            return cls(
                features, views, labels, **held, feature_norms=own, view_norms=lengths(each.T)
            )

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: slice | Indices) -> Self:
        taken = {name: array[rows] for name, array in vars(self).items() if name != "views"}
        return replace(self, views=self.views[:, rows], **taken)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values())


def without_float16(values: AnyFloats) -> AnyFloats:
    """Return finite float16 as the same numbers in float32, four times as fast as NumPy casts.

    The sign, exponent and fraction are moved to where float32 has them. They then stand for 2^-112
    times the number, subnormal or not, and scaling that up is exact. An infinity or a NaN would
    come out finite, so those must have been refused. Other dtypes are returned as they are.
    """
    if values.dtype != np.float16:
        return values
    require_standard_thread()
    bits = np.left_shift(values.view(np.int16), 13, dtype=np.int32)
    bits &= ~(0b111 << 28)  # The sign was copied into these.
    singles = bits.view(np.float32)
    return np.multiply(singles, 2.0**112, out=singles)


def doubles(values: AnyFloats) -> Floats:
    """Return a copy in float64."""
    return without_float16(values).astype(np.float64)


def row_lengths(rows: AnyFloats) -> Floats:
    """Return the norm of each row, raised to cover underflow; infinity if its square overflows."""
    step = max(CHUNK_NUMBERS // rows.shape[1], 1)
    chunks = (doubles(rows[start : start + step]) for start in range(0, len(rows), step))
    with np.errstate(over="ignore"):
        return np.concatenate([lengths(chunk) for chunk in chunks]) + NEGLIGIBLE


@dataclass(frozen=True, eq=False)
class ExampleSet:
    """Blocks of examples, numbered through. Blocks may differ in dtype and in number of views."""

    blocks: tuple[Examples, ...]

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    @cached_property
    def labels(self) -> Indices:
        return self.gather(lambda block: block.labels)

    @cached_property
    def retained(self) -> Mask:
        return self.gather(lambda block: block.retained)

    @cached_property
    def floors(self) -> Floats:
        return self.gather(lambda block: block.floors)

    def gather(self, measure: Callable[[Examples], NDArray[Any]]) -> NDArray[Any]:
        """Return what `measure` gives for each block, joined along the first axis."""
        return np.concatenate([measure(block) for block in self.blocks])

    def take(self, indices: Indices) -> "ExampleSet":
        """Return a copy of the examples with these numbers, which must ascend."""
        return ExampleSet(tuple(block[rows] for block, rows in self._located(indices)))

    def chunks(
        self, classes: int, indices: Indices | None = None, numbers: int = CHUNK_NUMBERS
    ) -> Iterator[Examples]:
        """Yield all examples, or those with these strictly ascending numbers, a few at a time.

        A chunk has about `numbers` features or scores, whichever there are more of.
        """
        for block, rows in self._located(np.arange(len(self)) if indices is None else indices):
            views, count, width = block.views.shape
            step = max(numbers // ((views + 1) * max(width, classes)), 1)
            for start in range(0, len(rows), step):
                span = slice(start, start + step)
                yield block[span if len(rows) == count else rows[span]]

    def _located(self, indices: Indices) -> Iterator[tuple[Examples, Indices]]:
        starts = np.cumsum([0, *map(len, self.blocks)])
        cuts = np.searchsorted(indices, starts)
        for place in np.flatnonzero(np.diff(cuts)):
            yield self.blocks[place], indices[cuts[place] : cuts[place + 1]] - starts[place]
