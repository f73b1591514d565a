"""Pulls a fit towards the caller's head, which may have been trained on many more rows.

A head trained on a million rows and guarded by two hundred would lose most of its accuracy in a fit
to those two hundred. A head trained on the retained examples themselves has nothing to add, though
it looks perfect on them. The two differ in how closely a fresh fit points along the head.
"""

import numpy as np

from retcert.arrays import Floats, Mask, Singles
from retcert.classifier.proof.head import norms


def pull_towards(anchor: Floats, fitted: Singles, taught: Mask) -> Singles:
    """Return the move from `fitted` [k, p + 1] towards the `anchor`, scaled to the same length.

    The move goes the share 1 - cos^2 of the way, the share of the anchor that the fit does not
    explain. If the anchor has a class that is not `taught`, it goes all the way, as nothing else
    knows that class.
    """
    known = taught[: len(anchor)]
    move = np.zeros_like(fitted)
    # Only differences between rows count, and it takes two rows to have one.
    if known.sum() < 2:
        anchor = anchor - anchor[known if known.any() else ~known].mean(axis=0)
        move[: len(anchor)] = np.nan_to_num(anchor, posinf=0, neginf=0)
        return move
    old = fitted[: len(anchor)].astype(np.float64)
    old[known] -= (level := old[known].mean(axis=0))
    old[~known] -= level
    anchor = anchor - anchor[known].mean(axis=0)
    ours, theirs = old[known, :-1].ravel(), anchor[known, :-1].ravel()
    length, their_length = norms(ours, axis=0), norms(theirs, axis=0)
    cosine = (ours / length) @ (theirs / their_length)
    share = 1 - cosine**2 if known.all() else 1.0
    towards = share * (anchor * (length / their_length) - old)
    move[: len(anchor)] = np.nan_to_num(towards, posinf=0, neginf=0)
    return move
