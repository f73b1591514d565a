"""Cross-entropy of scores [k, n], classes first, and the temperature that suits them."""

import numpy as np

from retcert.arrays import Floats, Indices, Singles

_FARTHEST = np.float32(-60)
"""Probabilities below e^-60 would become subnormal numbers, which are slow."""
_NEWTON_STEPS = 12


def softmax(scores: Singles, labels: Indices) -> tuple[Singles, Singles]:
    """Return the probabilities, which overwrite `scores`, and each row's loss."""
    scores -= scores.max(axis=0)
    own = scores[labels, np.arange(len(labels))]
    np.exp(np.maximum(scores, _FARTHEST, out=scores), out=scores)
    totals = scores.sum(axis=0)
    scores /= totals
    return scores, np.log(totals) - own


def calibrate(scores: Singles, labels: Indices, weights: Floats) -> tuple[float, float]:
    """Return the factor on `scores` with the least cross-entropy, and that cross-entropy.

    As in Platt's scaling, one row's worth of doubt is spread over all rows. Without it, scores that
    make no mistake would grow without end.
    """
    shares = weights / weights.sum()
    centred = scores - scores.mean(axis=0)
    own = centred[labels, np.arange(len(labels))] * (1 - 1 / (len(labels) + 2))
    factor = 1.0
    for _ in range(_NEWTON_STEPS):
        probabilities = softmax(centred * factor, labels)[0]
        mean = (probabilities * centred).sum(axis=0)
        variance = (probabilities * np.square(centred - mean)).sum(axis=0)
        change = float(shares @ (own - mean)) / (factor * float(shares @ variance) + 1e-30)
        factor *= 1 + min(max(change, -0.5), 1.0)
        if abs(change) < 0.02:
            break
    factor = max(factor, 0.25)
    return factor, float(shares @ softmax(centred * factor, labels)[1])
