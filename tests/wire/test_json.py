import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retcert.errors import UnreadableError
from retcert.wire.formats.json import decode

NUMBERS = st.floats() | st.integers() | st.integers(2**53, 2**64)
ANYTHING = st.recursive(
    NUMBERS | st.booleans() | st.none() | st.sampled_from(["2", "[", "{"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
)
RAGGED = st.recursive(NUMBERS, lambda inner: st.lists(inner, min_size=1, max_size=2))


def in_floats(value):
    return list(map(in_floats, value)) if isinstance(value, list) else float(value)


@given(st.dictionaries(st.sampled_from(["x", "y", "a/b", "\0"]), ANYTHING | RAGGED))
def test_arrays_hold_what_the_standard_library_reads(fields):
    decoded = decode(json.dumps(fields).encode(), arrays=True)
    assert list(decoded) == list(fields)
    for name, value in decoded.items():
        if isinstance(value, np.ndarray):
            assert repr(value.tolist()) == repr(in_floats(fields[name]))
        else:
            assert repr(value) == repr(fields[name])


def test_a_regular_block_becomes_an_array_bit_for_bit():
    block = np.random.default_rng(0).integers(2**64, size=(3, 50, 40), dtype="u8").view(float)
    block[~np.isfinite(block)] = -0.0
    fields = {"x": block.tolist(), "flags": [True, False], "none": [], "method": "auto"}
    decoded = decode(json.dumps(fields).encode(), arrays=True)
    assert (decoded["x"].shape, decoded["x"].tobytes()) == (block.shape, block.tobytes())


@pytest.mark.parametrize(
    "entries",
    [
        "[1, [2]]",
        "[1, [], [2, 3]]",
        "[[1, 2], [3], [4, 5, 6]]",
        "[[1], 2]",
        '[[1], "2"]',
        "[1, true]",
    ],
)
def test_what_is_not_a_regular_block_is_left_for_validation_to_name(entries):
    assert decode(f'{{"x": {entries}}}'.encode(), arrays=True) == {"x": json.loads(entries)}


@pytest.mark.parametrize("text", ['{"x": [1], "x": [2]}', '{"a": {"x": 1, "x": 2}}'])
def test_a_key_given_twice_is_refused(text):
    with pytest.raises(UnreadableError, match="duplicate key"):
        decode(text.encode(), arrays=True)
