import httpx
import pytest

from retcert.api.access import fingerprint
from tests.harness import Server, ok, problem, retcert, whole_history
from tests.sessions.kinds import SPLINE

KEYS = {"first": "k3y-of-the-first", "second": "k3y-of-the-second", "reader": "k3y-that-only-reads"}
STEP = {"indices": [200], "values": [1]}


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyed")
    server = Server(
        folder,
        f"sqlite:///{folder / 'retcert.sqlite3'}",
        api_keys=f"{KEYS['first']}, {KEYS['second']},",
        read_only_api_keys=KEYS["reader"],
    )
    server.ready().api.headers.update(bearer("first"))
    yield server
    server.stop()


def bearer(holder):
    return {"Authorization": f"Bearer {KEYS[holder]}"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "retcert.example"])
def test_without_keys_the_service_starts_on_loopback_only(host, tmp_path):
    done = retcert("serve", "--host", host, database_url=f"sqlite:///{tmp_path}/db", api_keys=" ,")
    assert done.returncode == 2
    assert "RETCERT_API_KEYS" in done.stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "retcert.example"}, 403),
        ({"Host": "localhost.retcert.example:8000"}, 403),
        ({"Host": "127.0.0.1.retcert.example"}, 403),
        ({"Origin": "https://retcert.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_without_keys_a_foreign_host_or_origin_is_refused(api, headers, status):
    assert api.get("/v1/linear/sessions", headers=headers).status_code == status


def test_with_keys_only_health_and_the_description_are_open(keyed):
    paths = {*ok(keyed.api.get("/openapi.json"))["paths"], "/", "/docs", "/openapi.json", "/other"}
    with httpx.Client(base_url=keyed.url, trust_env=False) as stranger:
        statuses = {path: stranger.get(path).status_code for path in paths}
    open_paths = {path for path, status in statuses.items() if status != 401}
    assert open_paths == {"/healthz", "/readyz", "/docs", "/openapi.json"}


@pytest.mark.parametrize(
    "credential", ["Bearer wrong", "Bearer", "Basic !!", "k3y-of-the-first", ""]
)
def test_a_wrong_credential_is_challenged(keyed, credential):
    response = keyed.api.get("/v1/linear/sessions", headers={"Authorization": credential})
    problem(response, 401)
    assert "Basic" in response.headers["www-authenticate"]


def test_a_browser_gives_its_key_as_the_basic_password_but_not_for_another_origin(keyed):
    login = ("anyone", KEYS["second"])
    ok(keyed.api.get("/v1/linear/sessions", auth=login, headers={"Host": "retcert.example"}))
    fork = f"{SPLINE.create(keyed.api)}/fork"
    problem(keyed.api.post(fork, auth=login, headers={"Origin": "https://other.example"}), 403)


def test_a_read_only_key_reads_and_rehearses_but_stores_nothing(keyed):
    api, reader = keyed.api, bearer("reader")
    session = SPLINE.create(api)
    ok(api.post(f"{session}/predict", json={"x": [1]}, headers=reader))
    ok(api.post(f"{session}/updates?dry_run=true", json=STEP, headers=reader))
    writes = {
        "/v1/spline/sessions": SPLINE.definition,
        "/v1/spline/sessions/import": {},
        f"{session}/updates": STEP,
        f"{session}/observations": {"x": [1], "y": [1]},
        f"{session}/protection": {"interval": [0, 1]},
        f"{session}/fork": {},
    }
    for path, body in writes.items():
        problem(api.post(path, json=body, headers=reader), 403)
    problem(api.delete(session, headers=reader), 403)
    assert ok(api.get(f"{session}/history", headers=reader))["items"] == []


def test_history_tells_the_keys_apart_and_nothing_gives_one_away(keyed):
    session = SPLINE.create(keyed.api)
    for holder in ("first", "second"):
        # The idempotency key is the same, but the callers are not.
        headers = bearer(holder) | {"Idempotency-Key": "1"}
        ok(keyed.api.post(f"{session}/updates", json=STEP, headers=headers))
    keyed.api.get(f"/{KEYS['first']}", params={"key": KEYS["first"]})

    callers = [entry["caller"] for entry in whole_history(keyed.api, session)]
    assert callers == [fingerprint(KEYS["first"]), fingerprint(KEYS["second"])]
    written = b"".join(file.read_bytes() for file in keyed.log.parent.iterdir())
    assert b"k3y" not in written + keyed.api.get("/metrics").content
