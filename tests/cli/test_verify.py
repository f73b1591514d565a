import json

import numpy as np
import pytest

from tests.harness import ok
from tests.sessions.kinds import SPLINE

LINEAR = {"operators": [[[1, 2]], [[0, 1]]], "update": [0.3, -0.1], "rho": 0.25, "tau": 0.2}
CURVE = {
    "domain": [0, 4],
    "cells": 4,
    "indices": [3],
    "values": [1],
    "protected": [{"interval": [0, 1], "tolerance": 0.5}],
}


@pytest.fixture
def verify(cli, tmp_path):
    def run(*documents, status=0):
        files = [tmp_path / f"{number}.json" for number in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            file.write_text(json.dumps(document))
        return cli("verify", *files, status=status)

    return run


@pytest.mark.parametrize(("kind", "asked"), [("linear", LINEAR), ("spline", CURVE)])
def test_a_certificate_is_confirmed_beside_inside_or_apart_from_its_request(
    api, verify, kind, asked
):
    certificate = ok(api.post(f"/v1/{kind}/certify", json=asked))
    nested = {"request": asked, "certificate": certificate}
    for documents in ([nested], [asked | certificate], [asked, certificate]):
        assert verify(*documents).stdout.startswith("Confirmed")


def test_a_lowered_bound_and_an_altered_input_are_refuted(api, verify):
    certificate = ok(api.post("/v1/linear/certify", json=LINEAR))
    lowered = certificate | {"bound": certificate["attained"]}
    for documents in ([LINEAR, lowered], [LINEAR | {"update": [0.29, -0.1]}, certificate]):
        assert verify(*documents, status=1).stdout.startswith("Refuted")


def test_an_npz_request_and_an_export_are_read(api, cli, tmp_path):
    np.savez(tmp_path / "request.npz", **LINEAR)
    (tmp_path / "answer.json").write_bytes(api.post("/v1/linear/certify", json=LINEAR).content)
    assert cli.json("verify request.npz answer.json")["confirmed"]

    session = SPLINE.create(api)
    SPLINE.protect(api, session)
    (tmp_path / "session.zip").write_bytes(api.get(f"{session}/export").content)
    assert "version 2" in cli("verify session.zip").stdout


@pytest.mark.parametrize("document", [[], {}, {"request": 1}])
def test_what_cannot_be_checked_is_an_error_and_not_a_verdict(verify, document):
    assert len(verify(document, status=2).stderr.splitlines()) == 1
