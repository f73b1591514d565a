"""Model files, attestations and signed exports, and what `verify` makes of changes to them."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from cryptography.hazmat.primitives.asymmetric import ec

from retcert.verify.files import confirm
from retcert.verify.refutation import MalformedError, RefutedError
from tests.cli.conftest import Command
from tests.harness import Server, ok, problem, retcert
from tests.sessions.kinds import KINDS, LINEAR, SPLINE
from tests.signing import KeyPair
from tests.verify.edits import unzipped, zipped

each_kind = pytest.mark.parametrize("kind", KINDS, ids=str)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return KeyPair(tmp_path_factory.mktemp("keys"))


@pytest.fixture(scope="module")
def signer(tmp_path_factory, keys):
    folder = tmp_path_factory.mktemp("server")
    server = Server(folder, f"sqlite:///{folder / 'state.sqlite3'}", signing_key_file=keys.private)
    yield server.ready()
    server.stop()


@pytest.fixture
def shipped(signer, kind, tmp_path, monkeypatch):
    """A session with some history, whose files the command has saved in the working folder."""
    api, rng = signer.api, np.random.default_rng(0)
    session = kind.create(api)
    kind.protect(api, session)
    for step in (kind.harmless(rng), kind.harmful, kind.harmless(rng)):
        ok(api.post(f"{session}/updates", json=step))
    ok(api.post(f"{session}/observations", json=kind.observations(rng)))
    monkeypatch.chdir(tmp_path)
    cli, session_id = Command(signer.url), session.rpartition("/")[2]
    cli(f"model {session_id} model.safetensors --attestation attestation.json")
    cli(f"export {session_id} export.zip")
    return session


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def check(keys, *files, model=None):
    first, second, *_ = *map(Path, files), None
    return confirm(first, second, keys and keys.public, model and Path(model))


@each_kind
def test_the_model_has_the_state_and_the_same_bytes_in_another_service(api, signer, kind, shipped):
    content, state = Path("model.safetensors").read_bytes(), ok(signer.api.get(shipped))
    for name, tensor in safetensors.numpy.load(content).items():
        assert tensor.tolist() == state[name]
    export = Path("export.zip").read_bytes()
    copy = api.post(f"/v1/{kind}/sessions/import", content=export).headers["location"]
    assert api.get(f"{copy}/model.safetensors").content == content
    assert api.get(f"{copy}/model.safetensors?version=0").content != content
    assert "SIGNING_KEY_FILE" in problem(api.get(f"{copy}/attestation"), 409)["detail"]


@pytest.mark.parametrize("kind", [SPLINE], ids=str)
def test_a_carrier_travels_in_the_metadata(shipped):
    with safetensors.safe_open("model.safetensors", "numpy") as file:
        ((name, text),) = file.metadata().items()
    assert (name, json.loads(text)["carrier"]) == ("retcert", SPLINE.definition["carrier"])


@each_kind
def test_the_envelopes_follow_the_specifications(signer, keys, shipped):
    statement = keys.statement_in(json.loads(Path("attestation.json").read_text()))
    digest = sha256(Path("model.safetensors").read_bytes())
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert statement["subject"] == [{"name": "model.safetensors", "digest": {"sha256": digest}}]
    accepted = [e for e in ok(signer.api.get(f"{shipped}/history"))["items"] if e["accepted"]]
    assert statement["predicate"]["certificate"] == accepted[-1]["certificate"]

    members = dict(unzipped(Path("export.zip").read_bytes()))
    subjects = keys.statement_in(json.loads(members.pop("signature.json")))["subject"]
    signed = {subject["name"]: subject["digest"]["sha256"] for subject in subjects}
    assert signed == {name: sha256(content) for name, content in members.items()}


@each_kind
def test_every_version_is_tied_to_its_own_model_alone(signer, keys, shipped):
    cli, session_id = Command(signer.url), shipped.rpartition("/")[2]
    fork = cli.id("fork", session_id)
    cli(f"export {fork} fork.zip")
    latest = ok(signer.api.get(shipped))["version"]
    for source, export, version in [(session_id, "export.zip", v) for v in range(latest + 1)] + [
        (fork, "fork.zip", 0)
    ]:
        cli(f"model {source} then --attestation then.json --version {version} --overwrite")
        found = cli.json(f"verify then.json {export} --key {keys.public} --model then")
        assert (found["version"], found["proof_checked"]) == (version, True)
    assert not check(keys, "attestation.json", model="model.safetensors").facts["proof_checked"]
    check(keys, "export.zip", model="model.safetensors")
    cli(f"model {session_id} first --version 0")
    for file in ("attestation.json", "export.zip"):
        cli(f"verify {file} --key {keys.public} --model first", status=1)


@each_kind
def test_no_changed_byte_of_a_model_or_an_attestation_goes_unnoticed(keys, shipped):
    rng = np.random.default_rng(1)
    for name in ("model.safetensors", "attestation.json"):
        whole = Path(name).read_bytes()
        for place in [*range(0, 120, 7), *rng.integers(len(whole), size=20), *range(-12, 0)]:
            changed = bytearray(whole)
            changed[place] ^= 1
            Path(name).write_bytes(changed)
            with pytest.raises(RefutedError):
                check(keys, "attestation.json", model="model.safetensors")
        Path(name).write_bytes(whole)


@pytest.mark.parametrize("kind", [SPLINE], ids=str)
@pytest.mark.parametrize(
    ("member", "old", "new"),
    [("manifest.json", b"cos(x)", b"sin(x)"), ("history.jsonl", b'"at":"2', b'"at":"1')],
)
def test_an_edit_that_no_certificate_depends_on_is_noticed(api, keys, shipped, member, old, new):
    members = dict(unzipped(Path("export.zip").read_bytes()))
    members[member] = members[member].replace(old, new)
    Path("export.zip").write_bytes(zipped(members.items()))
    for key in (keys, None):
        with pytest.raises(RefutedError, match=member):
            check(key, "export.zip")
    problem(api.post("/v1/spline/sessions/import", content=zipped(members.items())), 422)
    del members["signature.json"]
    Path("export.zip").write_bytes(zipped(members.items()))
    for files in ["export.zip"], ["attestation.json", "export.zip"]:
        with pytest.raises(RefutedError, match="not signed"):
            check(keys, *files)


@each_kind
def test_another_key_or_none_confirms_no_signature(shipped, tmp_path):
    for file in ("attestation.json", "export.zip"):
        with pytest.raises(RefutedError, match="not signed by this key"):
            check(KeyPair(tmp_path), file)
    with pytest.raises(MalformedError, match="public key"):
        check(None, "attestation.json")
    assert "not checked" in check(None, "export.zip").facts["signature"]


@pytest.mark.parametrize("kind", [LINEAR], ids=str)
@pytest.mark.parametrize(
    ("part", "field", "value", "files"),
    [
        ("certificate", "bound", 2.0, ["attestation.json"]),
        ("certificate", "bound", 0.0, ["attestation.json", "export.zip"]),
        ("retained", "rho", 9.0, ["export.zip", "attestation.json"]),
    ],
)
def test_a_signature_does_not_make_a_false_claim_true(keys, shipped, part, field, value, files):
    file = Path("attestation.json")
    statement = keys.statement_in(json.loads(file.read_text()))
    file.write_text(json.dumps(keys.envelope_of(statement)))
    check(keys, *files)
    statement["predicate"][part][field] = value
    file.write_text(json.dumps(keys.envelope_of(statement)))
    with pytest.raises(RefutedError, match=r"above its tau|another certificate|other terms"):
        check(keys, *files)


def test_the_service_does_not_start_with_a_key_of_another_kind(tmp_path):
    key = KeyPair(tmp_path, curve=ec.SECP384R1).private
    done = retcert("serve", signing_key_file=key, database_url=f"sqlite:///{tmp_path / 'db'}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "RETCERT_SIGNING_KEY_FILE" in done.stderr


@each_kind
def test_history_keeps_a_note_and_the_digest_of_what_was_sent(api, kind):
    session = kind.create(api)
    body = json.dumps(kind.harmless(np.random.default_rng(0)) | {"note": "=release 7"}).encode()
    ok(api.post(f"{session}/updates", content=body, headers={"Content-Type": "application/json"}))
    fork = api.post(f"{session}/fork", json={"note": "rollback"}).headers["location"]
    export = api.get(f"{session}/export").content
    copy = api.post(f"/v1/{kind}/sessions/import", content=export).headers["location"]
    (entry,) = ok(api.get(f"{copy}/history"))["items"]
    assert (entry["note"], entry["sha256"]) == ("=release 7", sha256(body))
    assert ok(api.get(f"{fork}/history"))["items"][0]["note"] == "rollback"
