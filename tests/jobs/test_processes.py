import base64
import json
import pickle
from pathlib import Path

import pytest

from tests.harness import ok, wait_until
from tests.jobs.fleet import (
    HUGE,
    LONG,
    final_rows,
    id_of,
    is_running,
    long_rows,
    once,
    sql,
    start,
    tasks,
    worker_pids,
)


def under_way(api, job):
    path = start(api, job)
    once(api, path, lambda job: job["progress"]["done"])
    return path


def test_workers_end_quietly_with_the_server_and_hand_back_their_tasks(
    launch, tmp_path, receiver, monkeypatch
):
    # What would have DBOS report to an address of ours, if it heard.
    monkeypatch.setenv("DBOS__CLOUD", "true")
    for name in ("DBOS__CONDUCTOR_URL", "DBOS__OTLP_LOGS_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"):
        monkeypatch.setenv(name, receiver.url())
    connections = receiver.connections
    url = f"sqlite:///{tmp_path / 'retcert.sqlite3'}"
    # So long that a job can end only if no worker is waited for.
    settings = {"job_workers": 1, "takeover_seconds": 3600}

    killed = launch(**settings).ready()
    path = under_way(killed.api, LONG)
    killed.kill()
    [worker] = worker_pids(killed)
    wait_until(lambda: not is_running(worker))
    assert sql(url, "SELECT status FROM jobs") == [("running",)]

    stopped = launch(**settings).ready()
    assert final_rows(stopped.api, path) == long_rows()
    under_way(stopped.api, HUGE)
    stopped.stop()
    assert stopped.process.returncode == 0
    assert [is_running(worker) for worker in worker_pids(stopped)] == [False]
    assert sql(url, "SELECT id FROM workers") == []

    for server in (killed, stopped):
        lines = map(json.loads, server.log.read_text().splitlines()[1:])
        assert {line["level"] for line in lines} == {"INFO"}
    assert receiver.connections == connections


class Touching:
    """Makes a file when it is unpickled."""

    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_tasks_are_stored_as_json_and_a_pickled_one_is_not_loaded(site, tmp_path):
    api, url = site.api, site.database_url
    ahead, path = start(api, HUGE), start(api)
    labels = "SELECT DISTINCT serialization FROM dbos.workflow_status"
    assert sql(url, labels) == [("portable_json",)]

    task = f"{id_of(path)}/chunk/0"
    pickled = base64.b64encode(pickle.dumps(Touching(tmp_path / "loaded"))).decode()
    for table, change in {
        "workflow_input": f"inputs = '{pickled}'",
        "workflow_status": "serialization = 'py_pickle'",
    }.items():
        assert sql(url, f"UPDATE dbos.{table} SET {change} WHERE workflow_uuid = '{task}'") == 1
    ok(api.post(f"{ahead}/cancel"))

    wait_until(lambda: tasks(url, path)[task][0] == "ERROR")
    assert api.delete(path).status_code == 204
    assert not (tmp_path / "loaded").exists()
