"""All that a fit learns from, as one float32 matrix, with a fifth of the rows held out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import AnyFloats, Floats, Indices, Mask, Singles
from retcert.classifier.fitting.frame import Frame
from retcert.classifier.fitting.memory import Memory
from retcert.classifier.proof.examples import CHUNK_NUMBERS, Examples, ExampleSet

FOLDS = 5
_SAMPLE_ROWS = 512


@dataclass(frozen=True, eq=False)
class Rows:
    """The examples, then the remembered rows with the batch last, then a view of each example."""

    frame: Frame
    x: Singles
    labels: Indices
    weights: Floats
    held_out: Mask
    examples: slice
    remembered: slice

    @classmethod
    def of(cls, examples: ExampleSet, memory: Memory, rho: float) -> Self:
        parts = [*(block.features for block in examples.blocks), memory.x]
        points = sum(map(len, parts))
        stride = -(-points // _SAMPLE_ROWS)
        frame = Frame.of(np.concatenate([part[::stride].astype(np.float64) for part in parts]))

        viewed = np.flatnonzero(examples.gather(lambda b: np.full(len(b), rho * len(b.views) > 0)))
        parts += [_one_view_each(block) for block in examples.blocks if rho * len(block.views)]
        x, filled = np.empty((points + len(viewed), len(frame.centre)), np.float32), 0
        step = max(CHUNK_NUMBERS // x.shape[1], 1)
        for chunk in (part[at : at + step] for part in parts for at in range(0, len(part), step)):
            filled += len(frame.enter(chunk, x[filled : filled + len(chunk)]))
        if rho < 1:
            x[points:] += (1 - rho) * (x[viewed] - x[points:])

        labels = np.concatenate([examples.labels, memory.labels])
        weights = np.concatenate([np.ones(len(examples)), memory.weights])
        weights[viewed] /= 2
        held_out = _held_out(x[:points], labels)
        labels, weights, held_out = (np.append(a, a[viewed]) for a in (labels, weights, held_out))
        spans = slice(len(examples)), slice(len(examples), points)
        return cls(frame, x, labels, weights, held_out, *spans)


def _one_view_each(block: Examples) -> AnyFloats:
    """Return the views in rotation. Each sort of shift is then seen, at the cost of one."""
    rows = np.arange(len(block))
    return block.views[rows % len(block.views), rows]


def _held_out(x: Singles, labels: Indices) -> Mask:
    """Mark every fifth distinct row of each class. Copies of a row fall on the same side."""
    keys = np.vecdot(x, np.random.default_rng(0).standard_normal(x.shape[1], np.float32))
    _, first, copies = np.unique(keys, return_index=True, return_inverse=True)
    # The keys' last bits shuffle the rows, where their order would sort them along a line.
    shuffled = keys[first].view(np.uint32) * np.uint32(2654435761)
    order = np.lexsort((shuffled, labels[first]))
    classes = labels[first][order]
    marked = np.empty(len(first), np.bool_)
    marked[order] = (np.arange(len(order)) - np.searchsorted(classes, classes)) % FOLDS == 2
    return marked[copies]
