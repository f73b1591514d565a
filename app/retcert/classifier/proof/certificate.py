"""The certificate of a head: whether every retained example keeps its label, and which do not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Arithmetic, Head
from retcert.classifier.proof.margins import leads, margins
from retcert.classifier.proof.screen import failing

MOST_WITNESSES = 100


@dataclass(frozen=True, eq=False)
class Witness:
    """Under `shift`, a theta [v] in the example's ball, its label leads `rival` by too little."""

    example: int
    label: int
    rival: int
    margin: float
    floor: float
    shift: Floats


@dataclass(frozen=True, eq=False)
class Certificate:
    certified: bool
    arithmetic: Arithmetic
    least_margin: float
    """Never above the true margin of any retained example."""
    flipped: Indices
    witnesses: list[Witness]
    """For the flipped examples that miss their floors by most, worst first."""


def certify(head: Head, examples: ExampleSet) -> Certificate:
    flipped, brackets = failing(head, examples)
    shortfall = brackets.high[flipped] - examples.floors[flipped]
    worst = np.sort(flipped[np.argsort(shortfall, kind="stable")[:MOST_WITNESSES]])
    witnesses = [*_witnesses(head, examples, worst, brackets.high)]
    witnesses.sort(key=lambda witness: witness.margin - witness.floor)

    retained = examples.retained
    closest = np.flatnonzero(retained & (brackets.low <= brackets.high[retained].min()))
    least = float(margins(head, examples, closest).min())
    return Certificate(not flipped.size, head.arithmetic, least, flipped, witnesses)


def _witnesses(
    head: Head, examples: ExampleSet, indices: Indices, ceilings: Floats
) -> Iterator[Witness]:
    """A margin is capped by the figure that condemned it, which may differ in the last places."""
    numbers = iter(indices.tolist())
    for chunk in examples.chunks(head.classes, indices):
        found = leads(head, chunk)
        pairs, rows = found.margins, np.arange(len(chunk))
        rivals = pairs.argmin(axis=1)
        # The step towards 0 keeps a product that underflows inside the ball.
        shifts = np.nextafter(found.worst_directions(rows, rivals) * chunk.radius[:, None], 0)
        columns = chunk.labels, rivals, pairs[rows, rivals], chunk.floors
        for shift, label, rival, margin, floor in zip(
            shifts, *(column.tolist() for column in columns), strict=True
        ):
            example = next(numbers)
            yield Witness(
                example, label, rival, min(margin, float(ceilings[example])), floor, shift
            )
