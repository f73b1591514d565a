"""Chooses for each new example the ball on which its label is retained, and its least margin."""

from dataclasses import dataclass, replace

import numpy as np

from retcert.arrays import AnyFloats, Floats, Indices, Mask
from retcert.classifier.proof.examples import Examples, ExampleSet
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.margins import SPARE_ROUNDINGS, clears, margins
from retcert.classifier.proof.screen import screen


@dataclass(frozen=True)
class Held:
    """How many examples are held in each way."""

    ball: int
    """On their whole ball."""
    point: int
    """At their point, and perhaps on a part of their ball."""
    not_held: int


@dataclass(frozen=True)
class Retention:
    """What is asked for each example: the ball's `rho` and `eta`, and a `margin` to keep."""

    rho: float = 1.0
    eta: float = 0.0
    margin: float = 0.0

    def hold(self, head: Head, features: AnyFloats, views: AnyFloats, labels: Indices) -> Examples:
        """Return the examples, each held on the first ball that `head` has a margin on."""
        retained = np.zeros(len(labels), np.bool_)
        radius, etas, floors = np.zeros((3, len(labels)))
        examples = Examples.of(
            features, views, labels, retained=retained, radius=radius, etas=etas, floors=floors
        )
        for rho, eta in self._balls(len(views)):
            trial = replace(
                examples, radius=np.full_like(radius, rho), etas=np.full_like(etas, eta)
            )
            pending = np.flatnonzero(~retained)
            found = self._deciding_margins(head, ExampleSet((trial,)), pending)
            held = pending[found > 0]
            retained[held], radius[held], etas[held] = True, rho, eta
            floors[held] = np.minimum(self.margin, found[found > 0] / 2)
        return examples

    def on_whole_ball(self, examples: ExampleSet) -> Mask:
        return examples.gather(lambda b: b.retained & (b.radius == self.rho) & (b.etas == self.eta))

    def count(self, examples: ExampleSet) -> Held:
        ball, held = int(self.on_whole_ball(examples).sum()), int(examples.retained.sum())
        return Held(ball, held - ball, len(examples) - held)

    def _deciding_margins(self, head: Head, examples: ExampleSet, indices: Indices) -> Floats:
        """Return the margins, or a lower bound where that gives the same verdict and floor."""
        found = screen(head, examples, indices)
        is_open = (found.high > 0) & ~clears(found.low / 2, self.margin)
        found.low[is_open] = margins(head, examples, indices[is_open], SPARE_ROUNDINGS)
        return found.low

    def _balls(self, views: int) -> list[tuple[float, float]]:
        """Return each radius and eta to try: the whole ball, eta alone, views alone, the point."""
        views_alone = [(self.rho, 0.0)] if views else []
        return [*dict.fromkeys([(self.rho, self.eta), (0.0, self.eta), *views_alone, (0.0, 0.0)])]
