"""Seeded heads, examples and learning tasks."""

import numpy as np

from retcert.classifier.inputs import examples_of, head_of
from retcert.classifier.proof.holding import Retention
from retcert.classifier.state import ClassifierState

DTYPES = ["float32", "float64", "float16", "bfloat16"]


def state_of(weight, bias, features, labels=None, views=None, dtype="float32", **retention):
    head, terms = head_of(np.asarray(weight, float), bias, dtype), Retention(**retention)
    return ClassifierState(terms, head, head, (examples_of(head, terms, features, labels, views),))


def random_state(rng, examples=60, width=8, classes=4, views=0, **options):
    x = rng.normal(size=(examples, width)).astype(np.float32)
    shifted = (x + 0.1 * rng.normal(size=(views, *x.shape))).astype(np.float32)
    weight, bias = rng.normal(size=(classes, width)), rng.normal(size=classes)
    return state_of(weight, bias, x, views=shifted, **options)


def disturbed(rng, head, size, more_rows=0):
    matrix = np.pad((head.by_class if more_rows else head).matrix, ((0, more_rows), (0, 0)))
    matrix = matrix + size * rng.normal(size=matrix.shape)
    return head_of(matrix[:, :-1], matrix[:, -1], head.dtype)


class Task:
    """Overlapping classes behind a ReLU layer: correlated, off centre, and with dead features."""

    def __init__(self, seed, classes=6, width=48, latent=12, separation=1.1):
        self.rng, self.classes = np.random.default_rng(seed), classes
        self.centres = separation * self.rng.normal(size=(classes, latent))
        self.layer = self.rng.normal(size=(latent, width)) / np.sqrt(latent)

    def draw(self, count, classes=None):
        labels = self.rng.choice(range(self.classes) if classes is None else classes, count)
        latent = self.centres[labels] + self.rng.normal(size=(count, self.centres.shape[1]))
        x = np.maximum(latent @ self.layer + 0.5, 0).astype(np.float32)
        x[:, :2] *= 1e-33
        return x, labels
