"""The certified head nearest to a given one, Euclidean over weight and bias.

Each round finds the worst points of the balls that the present answer fails on, and asks for a
lead at each: a cutting plane. Few bind, so each round solves a small problem. Every cut is moved
inwards by a cushion, which grows until the answer is certified as its dtype rounds it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.classifier.fitting.cuts import MOST_DENSE, Cuts
from retcert.classifier.proof.examples import Examples, ExampleSet
from retcert.classifier.proof.head import Head, norms
from retcert.classifier.proof.margins import leads
from retcert.classifier.proof.screen import screen

MOST_ROUNDS = 100
MOST_CUT_NUMBERS = 2**25

_PATIENT_ROUNDS = 40
"""After so many rounds the cushion grows in every one, trading nearness for an end."""
_FIRST_CUSHION = 2.0**-22
"""As a share of the distance to the farthest cut."""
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

    def __add__(self, other: Self) -> Self:
        bounds = np.concatenate([self.bounds, other.bounds])
        shortfalls = np.concatenate([self.shortfalls, other.shortfalls])
        return type(self)(self.cuts + other.cuts, bounds, shortfalls)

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
        head = unrounded = self._target
        found = self._violations(head, 0.0, room=0)
        if found is None:
            return head
        cushion = _FIRST_CUSHION * max(found.shortfalls.max(), found.bounds.max())
        held, multipliers = found, np.zeros(len(found.cuts))
        for count in range(MOST_ROUNDS):
            needs = held.bounds + cushion - held.cuts.leads(self._origin)
            if not (np.isfinite(needs).all() and needs.max() > 0):
                break
            multipliers = held.cuts.solve(needs, multipliers, len(self._origin))
            unrounded = self._head(held.cuts.combination(multipliers, len(self._origin)))
            if not (rounded := Head.rounded(unrounded.matrix, head.dtype)).is_finite:
                break
            head = rounded
            held, multipliers = held[multipliers > 0], multipliers[multipliers > 0]

            found = self._violations(unrounded, cushion / 2, len(multipliers))
            if found is None or count >= _PATIENT_ROUNDS:
                if (found := self._violations(head, 0.0, len(multipliers))) is None:
                    break
                cushion += max(cushion / 2, found.shortfalls.max())
            held, multipliers = held + found, np.pad(multipliers, (0, len(found.cuts)))
        return head

    def _head(self, move: Floats) -> Head:
        """Return the target after this move, not yet rounded to its dtype."""
        matrix = (self._origin + move) * self._units
        # One row is the difference of two, and nearness in the one is nearness in the other.
        matrix = matrix if len(self._target.weight) > 1 else np.diff(matrix, axis=0)
        return replace(self._target, weight=matrix[:, :-1].copy(), bias=matrix[:, -1].copy())

    def _violations(self, head: Head, cushion: float, room: int) -> _Violations | None:
        """Return cuts for the examples that miss their floors by most, with the cushion added.

        `room` is how many cuts bind already. About as many are added, so that a round stays cheap.
        """
        examples, brackets = self._examples, screen(head, self._examples)
        slack = (brackets.low - examples.floors) / self._lengths
        suspects = np.flatnonzero(examples.retained & ~(slack > cushion))
        most = max(MOST_DENSE // 4, room // 2)
        if room * (head.width + 1) > MOST_CUT_NUMBERS:
            return None
        # The surest and worst are looked at first, and the rest only if those are too few.
        order = np.argsort(((brackets.high - examples.floors) / self._lengths)[suspects])
        found: list[_Violations] = []
        for start in range(0, len(order), most):
            chunks = examples.chunks(head.classes, np.sort(suspects[order[start : start + most]]))
            found += [self._cut(head.by_class, chunk, cushion) for chunk in chunks]
            if sum(len(part.cuts) for part in found) >= most // 2:
                break
        found = [part for part in found if len(part.cuts)]
        return sum(found[1:], found[0]) if found else None

    def _cut(self, head: Head, examples: Examples, cushion: float) -> _Violations:
        """Return a cut against the closest rival of each example that fails."""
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
        return _Violations(cuts, bounds, shortfalls)[~(shortfalls < -cushion)]
