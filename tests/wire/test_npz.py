import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from retcert.errors import InvalidInputError, RetcertError
from retcert.wire.formats import npz
from retcert.wire.linear import Certify

FIELDS = {"operators": np.arange(24).reshape(2, 3, 4), "update": np.ones(4), "rho": 1, "tau": 2}


def saved(save=np.savez, **fields):
    buffer = io.BytesIO()
    save(buffer, **fields)
    return buffer.getvalue()


def parse(body):
    return Certify.parse(npz.decode(body, lambda size: None))


def received(body):
    """As the service holds a body: in memory that may be written."""
    return np.frombuffer(body, np.uint8).copy().data


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f8", ">f8", "f4", ">f2", "g", "i1", ">i4", "i8", "u2", "u8"])
def test_every_real_dtype_and_layout_gives_the_same_request(save, order, dtype):
    fields = {name: np.array(value, dtype, order=order) for name, value in FIELDS.items()}
    request = parse(saved(save, **fields))
    assert request.operators.tobytes() == FIELDS["operators"].astype(float).tobytes()
    assert request.operators.flags.c_contiguous
    assert (request.rho, request.tau) == (1, 2)


@pytest.mark.parametrize("dtype", [bool, complex, str, bytes, object, "M8[s]", "f8,f8"])
@pytest.mark.parametrize("field", ["update", "tau"])
def test_what_is_not_a_real_number_is_refused_by_name(field, dtype):
    with pytest.raises(InvalidInputError, match=f"/{field}"):
        parse(saved(**FIELDS | {field: np.ones(np.shape(FIELDS[field]), dtype)}))


@given(
    st.sampled_from(sorted(FIELDS)),
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)),
)
def test_any_array_is_taken_as_finite_floats_or_refused(field, array):
    with suppress(RetcertError):
        assert np.isfinite(getattr(parse(saved(**FIELDS | {field: array})), field)).all()


@pytest.mark.parametrize("offset", range(0, 16, 3))
@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_stored_array_that_nearly_fills_a_body_is_aligned_in_place(save, offset):
    rng = np.random.default_rng(0)
    sizes = {"a" + "_" * offset: 9, "large": 70_001, "z": 999}
    fields = {name: rng.normal(size=size) for name, size in sizes.items()}
    body = received(saved(save, **fields))
    for name, array in npz.decode(body, lambda size: None).items():
        assert (array.tobytes(), array.flags.aligned) == (fields[name].tobytes(), True)
        assert np.shares_memory(array, body) == (name == "large" and save is np.savez)


@pytest.mark.parametrize(("others", "spare_bytes"), [(3000, 0), (1, 24_000)])
def test_no_array_holds_on_to_much_more_memory_than_its_own(others, spare_bytes):
    content = saved(large=np.ones(10_000), rest=np.ones(others))
    body = received(content + bytes(spare_bytes))[: len(content)]
    assert not np.shares_memory(npz.decode(body, lambda size: None)["large"], body)


@settings(max_examples=400)
@given(
    st.sampled_from([np.savez, np.savez_compressed]), st.integers(-1000, 400), st.binary(max_size=4)
)
def test_damage_is_refused_or_changes_no_number(save, place, patch):
    fields = FIELDS | {"operators": np.arange(1200).reshape(2, 150, 4)}
    body = saved(save, **fields)
    start = place % len(body)  # Near the ends, where the headers are.
    with suppress(RetcertError):
        request = parse(received(body[:start] + patch + body[start + max(len(patch), 1) :]))
        assert all(np.array_equal(getattr(request, name), fields[name]) for name in fields)
