"""Generated glyphs behind a frozen encoder, with shifted copies as their views."""

from dataclasses import dataclass

import numpy as np

from retcert.arrays import Floats, Indices, Singles

SIDE = 10
STROKES = 3
FEATURES = 64
JITTER = 0.9
"""The standard deviation of each end of a stroke, in pixels."""
NOISE = 0.15
SHIFTS = ((0.4, 0.0), (0.0, 0.4))
"""The views, in pixels."""


@dataclass(frozen=True, eq=False)
class Sample:
    x: Singles
    labels: Indices
    views: Singles


class Task:
    """A class is a few strokes. A glyph draws them with jitter and noise."""

    def __init__(self, seed: int, classes: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._ends = self._rng.uniform(1, SIDE - 2, (classes, STROKES, 2, 2))
        self._layer = self._rng.normal(size=(SIDE**2, FEATURES)) / SIDE

    def draw(self, count: int, classes: range, *, with_views: bool = False) -> Sample:
        labels = classes.start + np.arange(count) % len(classes)
        ends = self._ends[labels] + JITTER * self._rng.normal(size=(count, STROKES, 2, 2))
        noise = NOISE * self._rng.normal(size=(count, SIDE**2))
        shifts = [(0.0, 0.0), *(SHIFTS if with_views else ())]
        encoded = np.array([self._encode(_image(ends + shift) + noise) for shift in shifts])
        return Sample(encoded[0], labels, encoded[1:])

    def _encode(self, images: Floats) -> Singles:
        return np.asarray(np.maximum(images @ self._layer + 0.2, 0), np.float32)


def _image(ends: Floats) -> Floats:
    """Return the pixels [n, SIDE^2] of strokes [n, STROKES, 2, 2], each a row of blurred dots."""
    along = np.linspace(0, 1, 5)[:, None]
    dots = (ends[:, :, :1] * (1 - along) + ends[:, :, 1:] * along).reshape(len(ends), -1, 2)
    profiles = np.exp(-0.5 * np.square(dots[..., None] - np.arange(SIDE)))
    images: Floats = profiles[:, :, 0].mT @ profiles[:, :, 1] / 2
    return images.reshape(len(ends), -1)
