"""A session of each kind, with requests that it accepts and one that it rejects."""

import numpy as np

from tests.harness import create, ok


class Kind:
    model = "coefficients"

    def __str__(self):
        return self.name

    def create(self, api):
        return create(api, self.name, **self.definition)


class Linear(Kind):
    name = "linear"

    def __init__(self):
        operators = np.eye(2, 300)[:, None]
        self.definition = {"operators": operators.tolist(), "rho": 0.25, "tau": 1}
        self.harmful = {"update": [5] + [0] * 299}

    def protect(self, api, session):
        """Returns the number of history entries that it took."""
        return 0

    def harmless(self, rng):
        return {"update": (rng.normal(size=300) / 1000).tolist()}

    def observations(self, rng):
        x = np.zeros((40, 300))
        x[:, :5] = rng.normal(size=(40, 5))
        return {"x": x.tolist(), "y": (x.sum(axis=1) + rng.normal(size=40) / 10).tolist()}


class Spline(Kind):
    name = "spline"

    def __init__(self):
        self.definition = {"domain": [0, 10], "cells": 300, "carrier": {"formula": "cos(x)"}}
        self.harmful = {"indices": [3], "values": [1]}

    def protect(self, api, session):
        ok(api.post(f"{session}/protection", json={"interval": [0, 1]}))
        ok(api.post(f"{session}/protection", json={"interval": [1, 4], "tolerance": 0.5}))
        return 2

    def harmless(self, rng):
        return {"indices": list(range(100, 300)), "values": (rng.normal(size=200) / 1000).tolist()}

    def observations(self, rng):
        x = rng.uniform(5, 9, 200)
        return {"x": x.tolist(), "y": (np.sin(x) + rng.normal(size=200) / 100).tolist()}


class Classifier(Kind):
    """Class 0, 1 or 2 is the one whose feature is largest, of the first three."""

    name = "classifier"
    model = "weight"

    def __init__(self):
        self.weight = np.eye(3, 100)
        self.definition = {"weight": self.weight.tolist(), "features": (4 * self.weight).tolist()}
        self.harmful = {"weight": self.weight[::-1].tolist()}

    def protect(self, api, session):
        features = 3 * self.weight + 0.1
        ok(api.post(f"{session}/protection", json={"features": features.tolist()}))
        examples = {"features": features.tolist(), "views": [(features + 0.1).tolist()]}
        ok(api.post(f"{session}/protection", json=examples))
        return 2

    def harmless(self, rng):
        return {"weight": (self.weight + rng.normal(size=(3, 100)) / 1000).tolist()}

    def observations(self, rng):
        x, labels = np.zeros((45, 100)), np.arange(45) % 3
        x[:, 3:] = 3 * rng.normal(size=(3, 97))[labels] + rng.normal(size=(45, 97))
        return {"x": x.tolist(), "labels": labels.tolist()}


KINDS = LINEAR, SPLINE, CLASSIFIER = Linear(), Spline(), Classifier()
