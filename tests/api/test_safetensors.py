import json

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save

from retcert.client import Client
from retcert.store.records import pack, unpack
from retcert.verify.files import confirm
from tests.harness import create, ok, problem

OPERATORS = np.array([[[1.0, 0, 0]], [[0, 1.0, 0]]])
STEP = np.array([0.5, 1, 9])
REQUEST = {"operators": OPERATORS.tolist(), "update": STEP.tolist(), "rho": 0.25, "tau": 1}


def post(api, path, content, media_type="application/x-safetensors"):
    return api.post(path, content=content, headers={"Content-Type": media_type})


def request(dtype=float, **metadata):
    tensors = {"operators": OPERATORS.astype(dtype), "update": STEP.astype(dtype)}
    return save(tensors | {"tau": np.array(1.0)}, {"rho": "0.25", "format": "pt"} | metadata)


@pytest.mark.parametrize("dtype", [float, np.float32, np.float16, ml_dtypes.bfloat16])
def test_a_body_gives_the_same_certificate_as_json_and_the_checker_reads_it(api, dtype, tmp_path):
    answer = ok(post(api, "/v1/linear/certify", request(dtype), "application/octet-stream"))
    assert answer == ok(api.post("/v1/linear/certify", json=REQUEST))
    (tmp_path / "request").write_bytes(request(dtype))
    (tmp_path / "answer").write_text(json.dumps(answer))
    assert confirm(tmp_path / "request", tmp_path / "answer").facts["certified"]


def test_text_in_the_metadata_stays_text(api):
    body = save({"operators": OPERATORS}, {"rho": "0", "tau": "1", "name": "2024"})
    assert ok(post(api, "/v1/linear/sessions", body), 201)["name"] == "2024"
    session = create(api, "linear", operators=OPERATORS.tolist(), rho=0, tau=0.25)
    body = save({"update": STEP}, {"on_excess": "scale"})
    assert ok(post(api, f"{session}/updates", body))["reason"] == "scaled"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (request()[:-1], 400, "damaged"),
        (b"\x10" + bytes(7) + b"{", 400, "damaged"),
        (b"PK\x03\x04", 400, "not a safetensors file"),
        (request(tau="2"), 422, "/tau: found it as a tensor and in the metadata"),
        (request(rho="small"), 422, "/rho"),
        (request(np.complex64), 422, "found dtype C64"),
    ],
    ids=range(6),
)
def test_a_bad_body_is_named(api, body, status, words):
    assert words in problem(post(api, "/v1/linear/certify", body), status)["detail"]


def test_the_client_sends_bfloat16_and_transposed_arrays_as_they_read(server):
    operators = np.asfortranarray(OPERATORS).astype(ml_dtypes.bfloat16)
    with Client(server.url) as client:
        session = client.linear.create(operators, rho=0.25, tau=0.375, name="7")
        assert session.state().name == "7"
        decision = session.update(STEP.astype(ml_dtypes.bfloat16), on_excess="scale")
    assert decision.scale == pytest.approx(0.5)


@pytest.mark.parametrize("dtype", [float, np.float32, np.float16, ml_dtypes.bfloat16])
def test_a_record_keeps_an_array_in_its_dtype(dtype):
    array = np.arange(1000).reshape(10, 100).astype(dtype).T
    stored = pack({"x": array})
    assert len(stored) < array.nbytes + 40
    assert unpack(stored)["x"].dtype == dtype
    assert np.array_equal(unpack(stored)["x"], array)
