import pytest

from retcert.errors import InvalidInputError
from retcert.wire.studies import SplineDevelopment, SplineMismatch, StructuredShift

SEEDS = list(range(64))


@pytest.mark.parametrize(
    ("model", "fields", "pointer", "words"),
    [
        (StructuredShift, {"seeds": []}, "/seeds", "expected 1 to 64"),
        (StructuredShift, {"seeds": [*SEEDS, 64]}, "/seeds", "found 65 values"),
        (StructuredShift, {"seeds": [4, 7, 4]}, "/seeds/2", "found 4 again"),
        (StructuredShift, {"p": [64, 257]}, "/p/1", "256"),
        (StructuredShift, {"m": [True]}, "/m/0", "found true"),
        (StructuredShift, {"p": [3, 64]}, "/r", "the smallest p, 3"),
        (StructuredShift, {"tau": 1e-200}, "/tau", "0 or at least"),
        (StructuredShift, {"seeds": SEEDS, "n": [1, 2, 3, 4, 5]}, "/seeds", "2560 tasks"),
        (StructuredShift, {"seeds": SEEDS, "p": [256], "n": [4096]}, "/seeds", "units of work"),
        (StructuredShift, {"seeds": SEEDS, "r": [16], "m": [15, 16]}, "/seeds", "numbers to keep"),
        (StructuredShift, {"seeds": [0], "n": list(range(1, 18))}, "", "136 configurations"),
        (SplineDevelopment, {"ridge": 0}, "/ridge", "at least 1e-12"),
        (SplineMismatch, {"families": ["square"]}, "/families/0", "'three_atoms'"),
        (SplineMismatch, {"cells": 10**6}, "/cells", "2048"),
        (SplineMismatch, {"noise": -1}, "/noise", "found -1"),
    ],
)
def test_a_request_past_a_limit_is_refused_at_its_field(model, fields, pointer, words):
    with pytest.raises(InvalidInputError) as refusal:
        model.parse(fields)
    assert refusal.value.problem.errors[0].pointer == pointer
    assert words in refusal.value.problem.errors[0].detail


def test_the_defaults_are_256_tasks_and_16_that_exhaust_the_rank():
    parameters = StructuredShift.parse({})
    assert len(parameters.seeds) * len(parameters.grid) == 256
    assert len(parameters.seeds) * len(parameters.configurations) == 256 + 16


def test_a_grid_that_holds_the_exhausted_configuration_runs_it_once():
    parameters = StructuredShift.parse({"p": [64], "n": [96], "r": [4], "m": [16]})
    assert parameters.configurations == parameters.grid


def test_the_schema_gives_the_limits_of_an_axis():
    axis = StructuredShift.model_json_schema()["properties"]["p"]
    assert axis["items"] == {"type": "integer", "minimum": 1, "maximum": 256}
    assert (axis["minItems"], axis["maxItems"], axis["default"]) == (1, 64, [64, 128])
