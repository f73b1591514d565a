import gzip
import io
from zipfile import ZIP_BZIP2, ZipFile

import numpy as np
import pytest

from tests.harness import Server, create, npz, ok, problem, wait_until

JSON = {"Content-Type": "application/json"}
NPZ = {"Content-Type": "application/x-npz"}
CERTIFY = "/v1/linear/certify"
SMALL = {"operators": [[[1]]], "update": [1], "rho": 0, "tau": 1}


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tight")
    limits = {"max_body_bytes": "1MiB", "memory_bytes": "24MiB"}
    server = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}", **limits)
    yield server.ready()
    server.stop()


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(tight):
    problem(tight.api.post(CERTIFY, content=b" " * (2**20 + 1), headers=JSON), 413)
    problem(tight.api.post(CERTIFY, content=iter([b" " * 2**16] * 17), headers=JSON), 413)


def test_a_body_is_measured_by_what_it_becomes(tight):
    compressed = io.BytesIO()
    np.savez_compressed(compressed, **SMALL | {"update": np.zeros(2**18, np.int8)})
    problem(tight.api.post(CERTIFY, content=compressed.getvalue(), headers=NPZ), 413)
    problem(tight.api.post(CERTIFY, content=b"[" + b"[]," * 300_000 + b"[]]", headers=JSON), 413)


def test_a_gzip_body_is_measured_by_what_it_becomes(tight):
    headers = JSON | {"Content-Encoding": "gzip"}
    blanks, lists = b" " * 2**24, b"[" + b"[]," * 300_000 + b"[]]"
    for text, limit in ((blanks, "unzips to more"), (lists, "RETCERT_MEMORY_BYTES")):
        refusal = problem(
            tight.api.post(CERTIFY, content=gzip.compress(text), headers=headers), 413
        )
        assert limit in refusal["detail"]


def test_an_npz_is_not_believed(api):
    overstated = npz(**SMALL)["content"].replace(b"(1,), }          ", b"(99999999999,), }")
    problem(api.post(CERTIFY, content=overstated, headers=NPZ), 400)
    unbounded = io.BytesIO()
    with ZipFile(unbounded, "w", ZIP_BZIP2) as archive, archive.open("tau.npy", "w") as member:
        np.save(member, 1.0)
    assert (
        "deflated"
        in problem(api.post(CERTIFY, content=unbounded.getvalue(), headers=NPZ), 400)["detail"]
    )


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/v1/spline/sessions", {"domain": [0, 1], "cells": 10**12}),
        (CERTIFY, SMALL | {"operators": np.ones((300, 300, 1)), "update": np.ones((1, 90_000))}),
        ("/v1/linear/analyze", {"operators": np.ones((1, 1, 100_000)), "basis": True}),
        (
            "/v1/linear/sessions",
            {
                "operators": np.ones((1, 10**5, 1)),
                "coefficients": np.ones((1, 10**5)),
                "rho": 0,
                "tau": 1,
            },
        ),
    ],
)
def test_a_small_request_cannot_ask_for_huge_work(api, path, fields):
    response = api.post(path, **npz(**fields))
    assert response.status_code in (413, 422)
    assert "RETCERT_" in problem(response, response.status_code)["detail"]


def test_a_closure_pays_for_each_letter_that_its_word_may_have(api):
    """A chain of shifts is seen only at depth p, and each step multiplies all the outputs."""
    features, outputs = 1200, 1200
    update = np.eye(features, outputs, 1 - features, np.int8)
    chain = np.eye(features, k=1, dtype=np.int8)
    fields = {"baseline": np.eye(1, features), "transitions": chain[None], "update": update}
    refusal = problem(api.post("/v1/linear/closure", **npz(**fields)), 422)
    assert "RETCERT_MAX_OPERATIONS" in refusal["detail"]


@pytest.mark.parametrize(
    "formula", ["9**9**9**9", "x" + "+x" * 100_000, "(" * 500 + "x" + ")" * 500]
)
def test_a_formula_cannot_run_long(api, formula):
    request = {"domain": [0, 1], "carrier": {"formula": formula}}
    problem(api.post("/v1/spline/sessions", json=request), 422)


def test_overload_is_a_503_that_passes(tight):
    api = tight.api
    stalled = [tight.start_request(CERTIFY, " " * 2**20) for _ in range(11)]
    rows = npz(x=np.zeros(20_000))
    session = create(api, "spline", domain=[0, 1], cells=10)

    def predict():
        return api.post(f"{session}/predict", **rows)

    wait_until(lambda: predict().status_code == 503)
    assert predict().headers["retry-after"]
    ok(api.get("/healthz"))
    for connection in stalled:
        connection.close()
    wait_until(lambda: predict().status_code == 200)


def test_an_export_larger_than_a_body_can_be_imported(tight):
    api = tight.api
    session = create(api, "spline", domain=[0, 1], cells=10_000)
    values = np.random.default_rng(0).normal(size=10_000)
    for _ in range(5):
        ok(api.post(f"{session}/updates", **npz(indices=np.arange(10_000), values=values)))
    export = api.get(f"{session}/export").content
    assert len(export) > 2**20
    assert ok(api.post("/v1/spline/sessions/import", content=export), 201)["version"] == 5


def test_an_export_with_large_tables_and_tolerances_is_read_as_arrays(tight):
    api, x = tight.api, np.linspace(0, 1, 5000)
    carrier = {"table": {"x": x.tolist(), "y": np.sin(x).tolist()}}
    session = create(api, "spline", domain=[0, 1], cells=1000, carrier=carrier)
    for start in range(70):
        promise = {"interval": [start / 100, start / 100 + 0.1], "tolerance": 1}
        ok(api.post(f"{session}/protection", json=promise))
    export = api.get(f"{session}/export").content
    with np.load(io.BytesIO(export)) as members:
        assert {"definition/carrier/table/x", "present/protected/69/reference"} < set(members)
    ok(api.post("/v1/spline/sessions/import", content=export), 201)


def test_thousands_of_unknown_fields_are_one_fault(api):
    refusal = problem(api.post(CERTIFY, json=dict.fromkeys(map(str, range(5000)), 1)), 422)
    assert (refusal["error_count"], refusal["detail"][:17]) == (1, "found 5000 fields")
