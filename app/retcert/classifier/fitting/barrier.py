"""The retained examples as a term of the fit's objective: an augmented Lagrangian."""

import numpy as np

from retcert.arrays import Floats, Indices, Mask, Singles
from retcert.classifier.fitting.rows import Rows
from retcert.classifier.proof.examples import ExampleSet

STIFFNESS = 4.0
"""The penalty's curvature in a lead, where that of one row's cross-entropy is at most 1/4."""
_MOST_NUMBERS = 2**23
_TINY = np.float32(1e-12)


class Barrier:
    """Penalises leads below their targets, on the examples that are near them. All is in the frame.

    With multipliers y, the term is sum max(0, y + STIFFNESS (target - lead))^2 / (2 STIFFNESS) over
    those examples and their rivals, a lead being the least on the example's ball.
    """

    def __init__(self, rows: Rows, examples: ExampleSet) -> None:
        self._rows, self._examples = rows, examples
        self._views = max(len(block.views) for block in examples.blocks)

    def watch(self, near: Mask, slack: Floats, targets: Floats, multipliers: Singles) -> None:
        """Penalise those `near` and those with a multiplier; if too many, the least in `slack`."""
        frame, width = self._rows.frame, self._rows.x.shape[1]
        binding = np.asarray(multipliers.any(axis=0))
        chosen = np.flatnonzero(near | binding)
        most = max(_MOST_NUMBERS // ((self._views + 1) * max(width, len(multipliers))), 1)
        chosen = np.sort(chosen[np.lexsort((slack[chosen], ~binding[chosen]))[:most]])

        points = np.zeros((self._views + 1, len(chosen), width), np.float32)
        points[0], start = self._rows.x[chosen], 0
        self._etas = np.zeros(len(chosen), np.float32)
        for block in self._examples.take(chosen).blocks:
            span = slice(start, start := start + len(block))
            shifts = frame.enter(block.views) - points[0, span]
            points[1 : len(shifts) + 1, span] = shifts * block.radius[:, None].astype(np.float32)
            self._etas[span] = block.etas / frame.spread
        self._chosen: Indices = chosen
        self._points = points.reshape(-1, width)
        self._own = self._rows.labels[chosen], np.arange(len(chosen))
        self._offsets = multipliers[:, chosen] + STIFFNESS * targets[chosen].astype(np.float32)

    def __call__(self, matrix: Singles, gradient: Singles, weight: float) -> float:
        """Return `weight` times the term at a head [k, p + 1], and add as much of its gradient."""
        if not self._chosen.size:
            return 0.0
        forces, slopes, lengths, distances = self._forces(matrix)
        value = float(np.vdot(forces, forces)) / (2 * STIFFNESS) * weight
        forces *= weight
        pulls = np.concatenate([forces[:, None], slopes * (forces / lengths)[:, None]], axis=1)
        pulls[self._own[0], :, self._own[1]] = -pulls.sum(axis=0).T
        gradient[:, :-1] += pulls.reshape(len(matrix), -1) @ self._points
        gradient[:, -1] += pulls[:, 0].sum(axis=1)
        if distances is not None:
            springs = np.zeros_like(distances)
            np.add.at(springs, self._own[0], (forces * self._etas).T)
            springs = (springs + springs.T) / distances
            gradient[:, :-1] += (np.diag(springs.sum(axis=1)) - springs) @ matrix[:, :-1]
        return value

    def multipliers_after(self, matrix: Singles) -> Singles:
        """Return the multipliers [k, r] for the next round: the forces at this head."""
        multipliers = np.zeros((len(matrix), len(self._examples)), np.float32)
        multipliers[:, self._chosen] = self._forces(matrix)[0]
        return multipliers

    def _forces(self, matrix: Singles) -> tuple[Singles, Singles, Singles, Singles | None]:
        """Return the forces [k, n], the slopes [k, v, n], their norms, and the rows' distances."""
        weight, (labels, columns) = matrix[:, :-1], self._own
        scores = (weight @ self._points.T).reshape(len(matrix), self._views + 1, len(columns))
        scores[:, 0] += matrix[:, -1:]
        scores -= scores[labels, :, columns].T
        lengths = np.sqrt(np.square(scores[:, 1:]).sum(axis=1) + _TINY)
        threats, distances = scores[:, 0] + lengths, None
        if self._etas.any():
            gram = weight @ weight.T
            squares = np.diag(gram)[:, None] + np.diag(gram) - 2 * gram
            distances = np.sqrt(np.maximum(squares, _TINY))
            threats += self._etas * distances[:, labels]
        forces = np.maximum(self._offsets + STIFFNESS * threats, 0)
        forces[self._own] = 0
        return forces, scores[:, 1:], lengths, distances
