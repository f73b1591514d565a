import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retcert.errors import InvalidInputError, UnreadableError
from retcert.wire.arrays import to_floats
from retcert.wire.formats.json import decode, encode

NUMBERS = (
    st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.integers(2**53, 2**64)
)


def array_of(body):
    return to_floats(decode(body), ("[n]", "[n, p]", "[m, r, p]"), may_be_empty=True)


@given(st.lists(NUMBERS), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]))
def test_an_array_holds_what_the_standard_library_reads(numbers, encoding):
    found = array_of(json.dumps(numbers).encode(encoding))
    assert repr(found.tolist()) == repr(list(map(float, numbers)))


def test_a_block_is_written_and_read_bit_for_bit():
    block = np.random.default_rng(0).integers(2**64, size=(3, 50, 40), dtype="u8").view(float)
    block[~np.isfinite(block)] = -0.0
    found = array_of(encode(block))
    assert (found.shape, found.tobytes()) == (block.shape, block.tobytes())


@pytest.mark.parametrize(
    "entry", ["true", "false", "null", '"2"', "[2]", "[]", "{}", "NaN", "1e999", "9" * 400]
)
def test_what_is_no_finite_number_is_named_by_position(entry):
    with pytest.raises(InvalidInputError, match=r"/1/1: found .*, expected a finite number"):
        array_of(f"[[2, 3], [4, {entry}]]".encode())


@pytest.mark.parametrize("entries", ["[[1, 2], [3], [4, 5, 6]]", "[[1], 2]", '[[1], "2"]'])
def test_ragged_rows_are_named_by_position(entries):
    with pytest.raises(InvalidInputError, match=r"/1: found .*, expected shape"):
        array_of(entries.encode())


@pytest.mark.parametrize("name", [b"caf\xe9", b"\xed\xa0\x80", b"\xc0\xaf"])
def test_text_that_is_not_unicode_is_refused(name):
    with pytest.raises(UnreadableError, match="not valid JSON"):
        decode(b'{"name": "%b"}' % name)


@pytest.mark.parametrize("text", ['{"x": [1], "x": [2]}', '{"a": {"x": 1, "x": 2}}'])
def test_a_key_given_twice_is_refused(text):
    with pytest.raises(UnreadableError, match="duplicate key"):
        decode(text.encode())
