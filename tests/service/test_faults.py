"""Whatever was acknowledged stays, and nothing is half applied."""

import itertools
import json
import resource
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from retcert.verify.files import confirm
from tests.harness import Postgres, create, npz, ok, problem, wait_until, whole_history

COUNTER = {"operators": [[[1]]], "rho": 0, "tau": 1e9}
STEP = {"update": [1]}


def count(api, session):
    """The steps that a counter has taken, on which its state and history must agree."""
    state = ok(api.get(session))
    assert state["coefficients"] == [state["version"]] == [len(whole_history(api, session))]
    return state["version"]


def test_kill_9_during_writes_loses_nothing_acknowledged(launch, database_url, tmp_path):
    server = launch(database_url=database_url).ready()
    counter = create(server.api, "linear", **COUNTER)
    curve = create(server.api, "spline", domain=[0, 1000], cells=5000)
    steps, batches = [], []
    crowd = {create(server.api, "linear", **COUNTER): 0 for _ in range(8)}

    def keep_stepping():
        while True:
            steps.append(ok(server.api.post(f"{counter}/updates", json=STEP)))

    def keep_stepping_alone(session):
        while True:
            crowd[session] = ok(server.api.post(f"{session}/updates", json=STEP))["version"]

    def keep_learning():
        for start in itertools.count(step=5):
            x = np.linspace(start, start + 3, 50)
            batch = {"x": x.tolist(), "y": (2 + np.sin(x)).tolist(), "protect": [start, start + 3]}
            batches.append(ok(server.api.post(f"{curve}/observations", json=batch)))

    with ThreadPoolExecutor(16) as pool:
        writers = [pool.submit(work) for work in (keep_stepping, keep_stepping, keep_learning)]
        writers += [pool.submit(keep_stepping_alone, session) for session in crowd]
        wait_until(lambda: len(steps) > 30 and len(batches) > 3)
        server.kill()
    assert all(isinstance(writer.exception(), httpx.TransportError) for writer in writers)

    api = launch(database_url=database_url).ready().api
    assert len(steps) <= count(api, counter) <= len(steps) + 2
    assert all(count(api, session) - answered in (0, 1) for session, answered in crowd.items())
    version = ok(api.get(curve))["version"]
    assert batches[-1]["version"] == len(batches) <= version
    assert ok(api.get(f"{curve}/statistics"))["rows"] == 50 * version
    assert len(ok(api.get(f"{curve}/protection"))["intervals"]) == version
    (tmp_path / "curve.zip").write_bytes(api.get(f"{curve}/export").content)
    assert confirm(tmp_path / "curve.zip").facts["version"] == version


def test_callers_that_retry_elsewhere_lose_and_repeat_nothing_when_a_replica_dies(launch, postgres):
    url = postgres.new_database()
    doomed, survivor = (s.ready() for s in [launch(database_url=url), launch(database_url=url)])
    session = create(doomed.api, "linear", **COUNTER)
    halfway = threading.Event()

    def step(number):
        request = {"json": STEP, "headers": {"Idempotency-Key": str(number)}}
        if number == 60:
            halfway.set()
        try:
            return ok((doomed, survivor)[number % 2].api.post(f"{session}/updates", **request))
        except httpx.TransportError:
            return ok(survivor.api.post(f"{session}/updates", **request))

    with ThreadPoolExecutor(8) as pool:
        decisions = pool.map(step, range(120))
        halfway.wait(60)
        doomed.kill()
        assert sorted(decision["version"] for decision in decisions) == list(range(1, 121))
    assert count(survivor.api, session) == 120


@pytest.mark.usefixtures("postgres")
def test_a_database_crash_means_503_and_then_recovery(launch, request):
    cluster = Postgres()
    request.addfinalizer(cluster.remove)
    api = launch(database_url=cluster.new_database()).ready().api
    session = create(api, "linear", **COUNTER)
    for _ in range(5):
        ok(api.post(f"{session}/updates", json=STEP))

    cluster.crash()
    for refused in (
        api.post(f"{session}/updates", json=STEP),
        api.get(session),
        api.get("/readyz"),
    ):
        problem(refused, 503)
        assert int(refused.headers["retry-after"]) > 0
    ok(api.get("/healthz"))

    cluster.start()
    assert ok(api.post(f"{session}/updates", json=STEP))["version"] == count(api, session) == 6


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_means_503_and_then_recovery(launch):
    server = launch().ready()
    api, session = server.api, create(server.api, "linear", **COUNTER)
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2**20, unlimited))

    acknowledged = 0
    while (response := api.post(f"{session}/updates", json=STEP)).is_success:
        acknowledged += 1
        assert acknowledged < 1000
    problem(response, 503)
    assert count(api, session) == acknowledged
    problem(api.post("/v1/linear/sessions/import", content=bytes(2**20 + 1)), 503)

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    ok(api.post(f"{session}/updates", json=STEP))
    server.kill()
    assert count(launch().ready().api, session) == acknowledged + 1


def test_a_caller_that_hangs_up_or_stalls_changes_nothing_and_blocks_nobody(launch):
    server = launch(stall_seconds=1).ready()
    session = create(server.api, "linear", **COUNTER)
    # What does arrive is valid JSON by itself.
    body = json.dumps(STEP) + " "

    server.start_request(f"{session}/updates", body).close()
    with server.start_request(f"{session}/updates", body) as stalled:
        ok(server.api.post(f"{session}/updates", json=STEP))
        assert b" 408 " in stalled.recv(4096)
    assert count(server.api, session) == 1
    assert "Traceback" not in server.log.read_text()


def test_sigterm_lets_a_request_in_flight_finish(launch):
    server = launch().ready()
    session = create(server.api, "linear", **COUNTER)
    with server.start_request(f"{session}/updates", json.dumps(STEP)) as connection:
        server.process.terminate()
        wait_until(lambda: "Shutting down" in server.log.read_text())
        connection.sendall(b"}")
        assert b" 200 " in connection.recv(4096)
    server.process.wait(30)
    assert count(launch().ready().api, session) == 1


def test_a_caller_that_stops_reading_does_not_keep_the_service_from_ending(launch):
    server = launch(stall_seconds=0.5).ready()
    budget = npz(operators=np.ones((1, 1000, 4000)), rho=0, tau=1)
    session = server.api.post("/v1/linear/sessions", **budget).headers["location"]
    with server.api.stream("GET", f"{session}/export") as unread:
        assert unread.status_code == 200
        server.process.terminate()
        server.process.wait(30)
