"""Studies, each run once for all the tests that read it."""

import json
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from retcert.studies.catalogue import STUDIES

SMALL = {
    "structured_shift": {"seeds": [1, 2, 3], "p": [24], "n": [40, 80], "r": [2], "m": [2]},
    "spline_development": {"seeds": [1]},
    "spline_confirmation": {"seeds": [1]},
    "spline_mismatch": {"seeds": [1], "families": ["aligned", "bump"]},
    "counterexamples": {},
    "classifier_update": {"seeds": [1, 2], "classes": 4, "examples": 60, "rows": 80},
}


@dataclass
class Run:
    study: Any
    parameters: Any
    pieces: list

    @cached_property
    def findings(self):
        return self.study.examine(self.parameters, self.pieces)

    @cached_property
    def products(self):
        return self.study.conclude(self.parameters, self.pieces)

    @property
    def checks(self):
        return {check.name: check for check in (*self.findings.checks, *self.findings.claims)}

    @property
    def failed(self):
        return {name for name, check in self.checks.items() if not check.passed}

    def value(self, method, metric):
        return self.findings.summary[method][metric].value

    def copy(self):
        return Run(self.study, self.parameters, deepcopy(self.pieces))


def run(name, **fields):
    """The small form of a study, with any of its parameters replaced."""
    return _run(name, json.dumps(SMALL[name] | fields))


def default(name):
    return _run(name, "{}")


@cache
def _run(name, fields):
    study = STUDIES[name]
    parameters = study.parameters_model.parse(json.loads(fields))
    chunks = range(study.chunks(parameters))
    return Run(study, parameters, [study.run(parameters, chunk) for chunk in chunks])
