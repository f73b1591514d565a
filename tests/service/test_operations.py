import json
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import create_engine, text

from tests.harness import Postgres, create, ok, retcert, wait_until, whole_history
from tests.manual import blocks, shell
from tests.sessions.kinds import SPLINE


def total(api, name, **labels):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_several_processes_pool_their_metrics_and_end_with_their_parent(launch):
    server = launch("--workers", "2").ready()
    wait_until(lambda: server.log.read_text().count("Application startup complete") == 2)
    api = server.api
    api.headers["Connection"] = "close"
    session = create(api, "linear", operators=[[[1]]], rho=0, tau=10.5)
    for _ in range(40):
        ok(api.post(f"{session}/updates", json={"update": [1]}))

    for reason, count in (("within_budget", 10), ("over_budget", 30)):
        assert total(api, "retcert_decisions_total", kind="linear", reason=reason) == count
    route = "/v1/linear/sessions/{id}/updates"
    wait_until(lambda: total(api, "retcert_request_seconds_count", route=route) == 40)

    server.kill()
    wait_until(lambda: not is_listening(server.port))


def test_a_request_is_logged_under_the_id_that_its_answer_bears(server):
    made_up = server.api.get("/v1/linear/sessions/gone").headers["x-request-id"]
    given = server.api.get("/healthz", headers={"X-Request-ID": "trace-7"}).headers["x-request-id"]
    wait_until(lambda: "trace-7" in server.log.read_text())

    lines = [json.loads(line) for line in server.log.read_text().splitlines()[1:]]
    logged = {line.get("request_id"): (line.get("route"), line.get("status")) for line in lines}
    assert logged[made_up] == ("/v1/linear/sessions/{id}", 404)
    assert (given, logged[given]) == ("trace-7", ("/healthz", 200))


def test_a_database_of_a_newer_release_is_refused(database_url):
    engine = create_engine(database_url)
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE retcert_version AS SELECT '9999' AS version_num"))
    engine.dispose()
    done = retcert("serve", "--port", 0, database_url=database_url)
    assert done.returncode == 2
    assert "newer release" in done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"database_url": "sqlite://"}, "must name a file"),
        ({"database_url": "nonsense"}, "not an SQLAlchemy URL"),
        ({"database_url": "sqlite:///notes.txt"}, "not a database"),
        ({"max_body_bytes": "lots"}, "RETCERT_MAX_BODY_BYTES"),
    ],
)
def test_a_wrong_setting_is_said_in_one_line(settings, cause, tmp_path):
    (tmp_path / "notes.txt").write_text("These are not tables.")
    done = retcert("serve", "--port", 0, cwd=tmp_path, **settings)
    [line] = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (2, True)


def test_the_documented_backup_restores_the_moment_it_was_taken(launch, database_url, tmp_path):
    heading = "SQLite" if database_url.startswith("sqlite") else "PostgreSQL"
    back_up, restore = blocks("docs/deployment.md", f"Backing up {heading}")
    context = {"programs": [Postgres.programs()], "database_url": database_url}
    server = launch(database_url=database_url).ready()
    session = SPLINE.create(server.api)
    SPLINE.protect(server.api, session)
    saved = ok(server.api.get(session)), whole_history(server.api, session)

    shell(back_up, tmp_path, **context)
    ok(server.api.post(f"{session}/updates", json={"indices": [200], "values": [1]}))
    server.kill()
    shell(restore, tmp_path, **context)

    api = launch(database_url=database_url).ready().api
    assert (ok(api.get(session)), whole_history(api, session)) == saved
