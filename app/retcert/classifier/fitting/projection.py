"""The certified head nearest to a given one, Euclidean over weight and bias.

Each round finds the worst points of the balls that the present answer fails on, and asks for a
lead at each: a cutting plane. Few bind, so each round solves a small problem. Every cut is moved
inwards by a cushion, of the size that rounding to the dtype can undo.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.classifier.fitting.cuts import MOST_DENSE, Cuts
from retcert.classifier.proof.examples import Examples, ExampleSet
from retcert.classifier.proof.head import Head, norms
from retcert.classifier.proof.margins import leads
from retcert.classifier.proof.screen import failing

MOST_ROUNDS = 100
MOST_CUT_NUMBERS = 2**25

_PATIENT_ROUNDS = 30
"""After so many rounds the cushion grows in every one, trading nearness for an end."""
_LEAST_CUSHION = 2.0**-22
"""As a share of the distance to the farthest cut."""
_LOSS_FACTOR = 1.25
_BIAS_LEVER = 2.0**10
"""Beside features far below 1, a bias moves almost for free. It is charged as if its constant were
only so many times their length, which keeps the Gram matrix solvable."""
_EXTRA_ALLOWANCE = 1 / 16
"""The allowance for rounding changes a little as the head moves."""


@dataclass(frozen=True, eq=False)
class _Violations:
    """Cuts in the space of heads, where the distance to a cut is its shortfall over sqrt 2."""

    cuts: Cuts
    bounds: Floats
    """What each cut's lead must reach, before the cushion."""
    shortfalls: Floats

    def joined(self, *others: Self) -> Self:
        parts = (self, *others)
        bounds = np.concatenate([part.bounds for part in parts])
        shortfalls = np.concatenate([part.shortfalls for part in parts])
        return type(self)(Cuts.joined([part.cuts for part in parts]), bounds, shortfalls)

    def __getitem__(self, rows: Mask) -> Self:
        return type(self)(self.cuts[rows], self.bounds[rows], self.shortfalls[rows])


def project(target: Head, examples: ExampleSet) -> Head:
    """Return the nearest certified head, or the last that was tried if none is found."""
    with np.errstate(all="ignore"):
        return _Projection(target, examples).run()


class _Projection:
    """Works on heads with a row for each class, whose bias column is divided by `lever`."""

    def __init__(self, target: Head, examples: ExampleSet) -> None:
        self._target, self._examples = target, examples
        typical = np.median(examples.gather(lambda block: block.feature_norms))
        self._lever = min(1.0, _BIAS_LEVER * float(typical))
        self._units = np.append(np.ones(target.width), self._lever)
        self._origin = target.by_class.matrix / self._units
        self._lengths = self._lever + examples.gather(
            lambda block: block.feature_norms + block.radius * block.view_norms + block.etas
        )

    def run(self) -> Head:
        head, classes = self._target, len(self._origin)
        if (held := self._violations(head, binding=0)) is None:
            return head
        cushion = least = _LEAST_CUSHION * max(held.shortfalls.max(), held.bounds.max())
        multipliers = np.zeros(len(held.cuts))
        for count in range(MOST_ROUNDS):
            needs = held.bounds + cushion - held.cuts.leads(self._origin)
            if not (np.isfinite(needs).all() and needs.max() > 0):
                break
            multipliers = held.cuts.solve(needs, multipliers, classes)
            if not (moved := self._head(held.cuts.combination(multipliers, classes))).is_finite:
                break
            head, binds = moved, multipliers > 0
            if (found := self._violations(head, int(binds.sum()))) is None:
                break
            # What the solver and the dtype lost this time, they may lose the next.
            lost = needs - held.cuts.leads(head.by_class.matrix / self._units - self._origin)
            haste = 2 ** max((count - _PATIENT_ROUNDS) / 2, 0)
            cushion = max(least, _LOSS_FACTOR * lost.max()) * haste
            held = held[binds].joined(found)
            multipliers = np.pad(multipliers[binds], (0, len(found.cuts)))
        return head

    def _head(self, move: Floats) -> Head:
        """Return the target after this move, rounded."""
        matrix = (self._origin + move) * self._units
        # One row is the difference of two, and nearness in the one is nearness in the other.
        is_one_row = len(self._target.weight) == 1
        return Head.rounded(np.diff(matrix, axis=0) if is_one_row else matrix, self._target.dtype)

    def _violations(self, head: Head, binding: int) -> _Violations | None:
        """Return cuts for the examples that miss their floors by most, or None if there are none.

        At most half as many are added as are `binding` already, so that a round stays cheap.
        """
        examples = self._examples
        missed, brackets = failing(head, examples)
        if not missed.size or binding * (head.width + 1) > MOST_CUT_NUMBERS:
            return None
        order = np.argsort(((brackets.high - examples.floors) / self._lengths)[missed])
        worst = np.sort(missed[order[: max(MOST_DENSE // 4, binding // 2)]])
        first, *rest = (self._cut(head.by_class, c) for c in examples.chunks(head.classes, worst))
        return first.joined(*rest)

    def _cut(self, head: Head, examples: Examples) -> _Violations:
        """Return a cut against the closest rival of each example."""
        found = leads(head, examples)
        rows: Indices = np.arange(len(examples))
        rivals = found.margins.argmin(axis=1)
        x = examples.features.astype(np.float64)
        thetas = found.worst_directions(rows, rivals) * examples.radius[:, None]
        x += np.einsum("nv,vnp->np", thetas, examples.views - x)
        if examples.etas.any():
            towards = head.weight[rivals] - head.weight[examples.labels]
            x += np.nan_to_num(towards / norms(towards, axis=1)[:, None]) * examples.etas[:, None]

        points = np.column_stack([x, np.full(len(x), self._lever)])
        lengths = norms(points, axis=1)
        allowance = found.allowance[rows, rivals]
        shortfalls = (examples.floors + allowance - found.least[rows, rivals]) / lengths
        bounds = (examples.floors + allowance * (1 + _EXTRA_ALLOWANCE)) / lengths
        cuts = Cuts(points / lengths[:, None], examples.labels, rivals)
        return _Violations(cuts, bounds, shortfalls)
