"""Computes the span of the retained rows under composed shifts: B0, B0 A_i, B0 A_i A_j, ...

The space grows by an orthonormal basis, because powers of the transitions soon lose their small
directions. No fixed threshold tells a weak new direction from amplified rounding, so the work is
also done on copies whose entries are jittered in their last digits: a direction is real when the
copies agree on it.
"""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.fitting.overflow import finite, length, peak, refusing_overflow, unit_rows
from retcert.linear.fitting.spectrum import rank_tolerance
from retcert.rounding import EPSILON

JITTER = 32 * EPSILON
COPIES = 3
"""The input itself, and two jittered copies."""

AGREEMENT = 8.0
"""How many times larger than the copies' disagreement a quantity must be to count."""


@dataclass(frozen=True)
class Violation:
    """`change` is ||B0 A_i ... A_j d|| for the 1-based `word` (i, ..., j), which may be empty."""

    word: tuple[int, ...]
    change: float


@dataclass(frozen=True)
class Closure:
    """`ranks[n]` is the rank under words of up to n transitions, for as long as it grows."""

    ranks: tuple[int, ...]
    rank: int
    nullity: int
    violation: Violation | None


def close(baseline: Floats, transitions: Floats, update: Floats | None) -> Closure:
    """Close `baseline` [r, p] under `transitions` [q, p, p]; test an `update` [p] or [p, k]."""
    features = baseline.shape[1]
    if transitions.shape[1:] != (features, features):
        raise InvalidInputError.at(
            "transitions",
            f"found shape {list(transitions.shape)}, expected [q, {features}, {features}]"
            f" for a baseline of shape {list(baseline.shape)}",
        )
    if update is not None and len(update) != features:
        raise InvalidInputError.at(
            "update",
            f"found shape {list(update.shape)}, expected [{features}] or [{features}, k]"
            f" for a baseline of shape {list(baseline.shape)}",
        )

    units = transitions / peak(transitions, axis=(1, 2))
    basis, ranks = _grow(unit_rows(baseline), units)
    violation = None
    if update is not None:
        update = update.reshape(features, -1)
        word = _shortest_word(basis, ranks, units, update / peak(update))
        if word is not None:
            violation = Violation(word, _change(baseline, transitions, word, update))
    return Closure(tuple(ranks), ranks[-1], features - ranks[-1], violation)


def _grow(baseline: Floats, transitions: Floats) -> tuple[Floats, list[int]]:
    """Return each copy's basis [COPIES, rank, p], ordered by depth, and each depth's rank."""
    random = np.random.default_rng(0)

    def copies(array: Floats) -> Floats:
        jitter = random.uniform(-JITTER, JITTER, (COPIES, *array.shape))
        jitter[0] = 0.0
        return array + array * jitter

    features = baseline.shape[1]
    jittered = copies(transitions)
    basis = _extended(np.empty((COPIES, 0, features)), copies(baseline))
    ranks, explored = [basis.shape[1]], 0
    while explored < ranks[-1] < features:
        reached = basis[:, None, explored:] @ jittered
        basis, explored = _extended(basis, reached.reshape(COPIES, -1, features)), ranks[-1]
        if basis.shape[1] > explored:
            ranks.append(basis.shape[1])
    return basis, ranks


def _extended(basis: Floats, rows: Floats) -> Floats:
    """Extend `basis` by the new directions in `rows` [COPIES, n, p], the clearest first."""
    rows = _orthogonal_to(basis, rows / peak(rows, axis=(0, 2)))
    floor = rank_tolerance(rows[0], 1.0)
    while basis.shape[1] < basis.shape[2]:
        ratios = _signal_to_noise(rows, floor)
        best = ratios.argmax()
        if ratios[best] <= 1:
            break
        new = _orthogonal_to(basis, rows[:, best, None])
        new /= np.linalg.norm(new, axis=2, keepdims=True)
        basis = np.concatenate([basis, new], axis=1)
        rows -= (rows @ new.mT) * new
    return basis


def _orthogonal_to(basis: Floats, rows: Floats) -> Floats:
    return rows - rows @ basis.mT @ basis


def _signal_to_noise(rows: Floats, floor: float) -> Floats:
    """Return each row's length, divided by what rounding could account for."""
    differences = rows[1:] - rows[0]
    doubt = np.sqrt(np.vecdot(differences, differences).max(axis=0))
    ratios: Floats = np.sqrt(np.vecdot(rows[0], rows[0])) / (AGREEMENT * doubt + floor)
    return ratios


def _shortest_word(
    basis: Floats, ranks: list[int], transitions: Floats, update: Floats
) -> tuple[int, ...] | None:
    """Return a shortest word under which the baseline sees `update`, or None if there is none.

    An update first seen at depth n has a transition that takes it to one seen at depth n - 1.
    """
    floor = rank_tolerance(update, max(length(update), 1.0))
    seen = np.flatnonzero(_signal_to_noise(basis @ update, floor) > 1)
    if not seen.size:
        return None
    word: list[int] = []
    for rank in reversed([rank for rank in ranks if rank <= seen[0]]):
        moved = transitions @ update
        visible = basis[:, None, :rank] @ moved
        floor = rank_tolerance(update, 1.0)
        visible /= peak(np.abs(transitions) @ np.abs(update), axis=(1, 2))
        letter = int(_signal_to_noise(visible.reshape(COPIES, len(moved), -1), floor).argmax())
        word.insert(0, letter + 1)
        update = moved[letter] / peak(moved[letter])
    return tuple(word)


def _change(baseline: Floats, transitions: Floats, word: tuple[int, ...], update: Floats) -> float:
    """Return ||B0 A_i ... A_j d||, with exponents kept apart so that only it can overflow."""
    product, exponent = _split_exponent(update)
    for matrix in reversed([baseline, *(transitions[letter - 1] for letter in word)]):
        mantissas, taken = _split_exponent(matrix)
        product, left = _split_exponent(mantissas @ product)
        exponent += taken + left
    with refusing_overflow("update", "the change"):
        return float(finite(np.ldexp(np.linalg.norm(product), exponent)))


def _split_exponent(array: Floats) -> tuple[Floats, int]:
    exponent = int(np.frexp(np.abs(array).max())[1])
    return np.ldexp(array, -exponent), exponent
