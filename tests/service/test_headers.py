"""Content-Encoding, If-Match and If-None-Match."""

import gzip
import json

import pytest

from tests.examples import KINDS, OPERATIONS, example_of, tagged
from tests.harness import create, npz, ok, problem

SMALL = {"operators": [[[1]]], "rho": 0, "tau": 100}
STEP = json.dumps({"update": [1]}).encode()


@pytest.fixture
def session(api):
    return create(api, "linear", **SMALL)


def post(api, path, content, encoding="gzip", media_type="application/json", **headers):
    headers |= {"Content-Type": media_type, "Content-Encoding": encoding}
    return api.post(path, content=content, headers=headers)


def test_a_gzip_body_of_each_form_is_read(api, session):
    updates, fits = f"{session}/updates", f"{session}/observations"
    members = gzip.compress(STEP[:5]) + gzip.compress(STEP[5:] + b" " * 2**20)
    ok(post(api, updates, members))
    ok(post(api, updates, (bytes([byte]) for byte in gzip.compress(STEP)), "X-GZIP"))
    ok(post(api, updates, STEP, "identity"))
    ok(post(api, updates, gzip.compress(npz(update=[1])["content"]), "gzip", "application/x-npz"))
    assert ok(api.get(session))["coefficients"] == [4]

    table = b"x,y\n1,5\n2,10\n3,15.1\n"
    plain = ok(post(api, f"{fits}?dry_run=true", table, "identity", "text/csv"))
    assert ok(post(api, f"{fits}?dry_run=true", gzip.compress(table), "gzip", "text/csv")) == plain

    export = gzip.compress(api.get(f"{session}/export").content)
    copy = post(api, "/v1/linear/sessions/import", export, "gzip", "application/zip")
    assert ok(copy, 201)["coefficients"] == [4]


def test_a_retry_is_known_however_it_is_compressed(api, session):
    key, path = {"Idempotency-Key": "once"}, f"{session}/updates"
    first = ok(post(api, path, gzip.compress(STEP, mtime=1), **key))
    assert ok(post(api, path, gzip.compress(STEP, mtime=2), **key)) == first


@pytest.mark.parametrize(
    "damage",
    [lambda z: STEP, lambda z: z[:-1], lambda z: z + b"more", lambda z: z[:-8] + bytes(4) + z[-4:]],
    ids=["not gzip", "cut short", "followed by more", "wrong checksum"],
)
def test_damaged_gzip_changes_nothing(api, session, damage):
    problem(post(api, f"{session}/updates", damage(gzip.compress(STEP))), 400)
    assert ok(api.get(session))["version"] == 0


@pytest.mark.parametrize("encoding", ["br", "deflate", "gzip, gzip"])
def test_another_encoding_is_refused(api, session, encoding):
    for path in (f"{session}/updates", "/v1/linear/sessions/import"):
        response = post(api, path, STEP, encoding)
        assert encoding in problem(response, 415)["detail"]
        assert response.headers["accept-encoding"] == "gzip"


@pytest.mark.parametrize(
    ("conditions", "status"),
    [
        ([("If-Match", '"7"'), ("If-Match", '"0"')], 200),
        ([("If-Match", 'W/"0", "8"'), ("If-Match", '"7"')], 200),
        ([("If-Match", '"7"'), ("If-Match", '"8"')], 412),
        ([("If-Match", "")], 412),
        ([("If-None-Match", '"7"')], 200),
        ([("If-None-Match", '"7"'), ("If-None-Match", '"0"')], 412),
        ([("If-None-Match", "*")], 412),
    ],
)
def test_every_line_of_a_condition_counts(api, session, conditions, status):
    ok(api.post(f"{session}/updates", json={"update": [1]}, headers=conditions), status)
    assert ok(api.get(session))["version"] == (status == 200)


@pytest.mark.parametrize("kind", KINDS)
def test_a_read_gives_304_until_the_version_changes(api, kind):
    session = create(api, kind, **example_of(f"{kind}_create_session"))
    conditional = [OPERATIONS[name] for name in tagged(kind)]
    paths = [
        session + o["path"].partition("{id}")[2] for o in conditional if "304" in o["responses"]
    ]
    assert session in paths
    tag = {"If-None-Match": '"9", W/"0"'}
    for path in paths:
        response = api.get(path, headers=tag)
        assert (response.status_code, response.headers["etag"], response.text) == (304, '"0"', "")

    ok(api.post(f"{session}/observations", json=example_of(f"{kind}_submit_observations")))
    answers = [api.get(path, headers=tag) for path in paths]
    assert {(r.status_code, r.headers["etag"]) for r in answers} == {(200, '"1"')}
    assert api.get(f"{session}?version=0", headers=tag).status_code == 304
    problem(api.get(f"{session}?version=9", headers=tag), 404)
    api.delete(session)
    problem(api.get(session, headers=tag), 404)


def test_what_grows_without_a_new_version_has_no_tag(api, session):
    assert ok(api.post(f"{session}/updates", json={"update": [1000]}))["version"] == 0
    for path in (f"{session}/history", f"{session}/export"):
        response = api.get(path, headers={"If-None-Match": '"0"'})
        assert (response.status_code, response.headers.get("etag")) == (200, None)
