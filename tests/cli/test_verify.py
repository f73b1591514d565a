import hashlib
import json
from zipfile import ZipFile

import numpy as np
import pytest
from typer.testing import CliRunner

from retcert.cli.main import app
from tests.harness import create, ok
from tests.sessions.kinds import SPLINE
from tests.verify.edits import npy, zipped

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


@pytest.mark.parametrize("on_excess", ["reject", "scale", "project"])
def test_decisions_and_states_are_confirmed_against_the_session_that_they_are_about(
    api, verify, on_excess
):
    budget = {"operators": LINEAR["operators"], "rho": 0.25, "tau": 0.2, "coefficients": [1e9, 3]}
    session, sent = create(api, "linear", **budget), {"update": [3, 1], "on_excess": on_excess}
    first = ok(api.post(f"{session}/updates", json=sent))
    verify(budget | sent, first)
    verify({"request": budget | sent, "certificate": first})
    verify(budget | sent | {"rho": 0.3}, first, status=1)

    ok(api.post(f"{session}/updates", json={"update": [-0.01, 0]}))
    state = ok(api.get(session))
    verify(budget, state)
    verify(budget, state | {"coefficients": [1e9, 4]}, status=1)

    later = ok(api.post(f"{session}/updates", json=sent))
    verify(budget | state | sent, later)
    verify(budget | state | sent | {"rho": 0.3}, later, status=1)
    assert "export" in verify(budget | sent, later, status=2).stderr


def test_a_scaled_spline_decision_is_confirmed_for_what_was_applied(api, verify):
    session = create(api, "spline", domain=[0, 4], cells=4)
    ok(api.post(f"{session}/protection", json=CURVE["protected"][0]))
    update = {"indices": [3], "values": [9]}
    sent = update | {"on_excess": "scale"}
    decision = ok(api.post(f"{session}/updates", json=sent))
    assert decision["reason"] == "scaled"
    assert "the scaled update is certified" in verify(CURVE | sent, decision).stdout
    verify(CURVE | sent, decision | {"update": update}, status=1)
    assert "`on_excess` is reject" in verify(CURVE | update, decision, status=1).stdout


@pytest.mark.parametrize(
    ("member", "true_text", "false_text", "complaint"),
    [
        ("present/protected/0/reference.npy", bytes(8), b"not zero", "protected intervals"),
        ("history.jsonl", b'"reason":"protected"', b'"reason":"over_budget"', "contradicts"),
    ],
)
def test_an_export_with_another_reference_or_reason_is_refuted(
    api, cli, tmp_path, member, true_text, false_text, complaint
):
    session = create(api, "spline", domain=[0, 4], cells=4)
    ok(api.post(f"{session}/protection", json=CURVE["protected"][0]))
    (tmp_path / "true.zip").write_bytes(api.get(f"{session}/export").content)
    with ZipFile(tmp_path / "true.zip") as true, ZipFile(tmp_path / "false.zip", "w") as false:
        for name in true.namelist():
            content = true.read(name)
            false.writestr(
                name, content.replace(true_text, false_text) if name == member else content
            )
    cli("verify true.zip")
    assert complaint in cli("verify false.zip", status=1).stdout


@pytest.mark.parametrize("document", [[], {}, {"request": 1}, LINEAR, {"request": CURVE}])
def test_what_cannot_be_checked_is_an_error_and_not_a_verdict(verify, document):
    assert len(verify(document, status=2).stderr.splitlines()) == 1


def test_a_confirmation_gives_its_terms_and_digests(api, cli, verify):
    asked = LINEAR | {"tau": 1e9}
    certificate = ok(api.post("/v1/linear/certify", json=asked))
    digest = hashlib.sha256(np.asarray(asked["update"], "<f8").tobytes()).hexdigest()
    words = " ".join(verify(asked, certificate).stdout.split())
    for said in "tau 1000000000.0", f"bound {certificate['bound']}", f"of update {digest}":
        assert said in words
    found = cli.json("verify 0.json 1.json")
    assert found["sha256"]["update"] == digest
    assert [found[name] for name in ("kind", "rho", "tau", "eta", "bound", "certified")] == [
        *("linear", 0.25, 1e9, 0, certificate["bound"], True)
    ]

    words = verify(CURVE, ok(api.post("/v1/spline/certify", json=CURVE))).stdout
    assert "interval [0.0, 1.0], tolerance 0.5, max_change 0.1666" in words


def test_a_request_that_says_a_thing_twice_is_not_judged(api, cli, tmp_path):
    (tmp_path / "answer.json").write_bytes(api.post("/v1/linear/certify", json=LINEAR).content)
    members = [(f"{name}.npy", npy(value)) for name, value in LINEAR.items()]
    for content, said in (
        (zipped([("tau.npy", npy(1e-9)), *members]), "duplicate"),
        (zipped([("tau", npy(1e-9)), *members]), "unknown member"),
        (json.dumps(LINEAR).replace("{", '{"tau": 1e-9, ').encode(), "duplicate"),
    ):
        (tmp_path / "request").write_bytes(content)
        assert said in cli.error("verify request answer.json")


def test_a_fault_of_ours_is_neither_a_verdict_nor_blamed_on_the_file(api, tmp_path, monkeypatch):
    file = tmp_path / "saved.json"
    file.write_text(json.dumps(LINEAR | ok(api.post("/v1/linear/certify", json=LINEAR))))
    monkeypatch.setattr("retcert.verify.linear.Checker.confirm", lambda *_: {}["a bug"])
    done = CliRunner().invoke(app, ["verify", str(file)])
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith("Traceback")
