"""A caller who hangs up leaves each queue, and what was under way for it is still committed.

The service runs in this process, so that a test can hold a piece of work for as long as it needs.
"""

import json
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from retcert.api.app import create_app
from retcert.api.protocol import HttpProtocol
from retcert.kinds.linear import operations
from retcert.sessions import limits
from retcert.settings import Settings
from tests.harness import create, ok, wait_until, whole_history

SMALL = {"operators": [[[1]]], "rho": 0, "tau": 1000}
CALLERS = 10


@pytest.fixture
def held(monkeypatch):
    """Holds each linear update as it begins, until `released` is set. `begun` lists them."""
    work = SimpleNamespace(begun=[], released=threading.Event())
    decide = operations.decide_update

    def decide_when_released(state, update, **options):
        work.begun.append(update[0])
        assert work.released.wait(60)
        return decide(state, update, **options)

    monkeypatch.setattr(operations, "decide_update", decide_when_released)
    monkeypatch.setattr(limits.Quota, "is_trivial", lambda *_: False)
    return work


@pytest.fixture
def service(tmp_path, held):
    app = create_app(Settings(database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}"))
    config = uvicorn.Config(app, http=HttpProtocol, ws="none", loop="asyncio", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        port = listener.getsockname()[1]
        running = pool.submit(server.run, [listener])
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as api:
            yield api
        held.released.set()
        server.should_exit = True
        running.result()


def send(api, path, step):
    """Return a connection on which a whole update has been sent."""
    connection = socket.create_connection((api.base_url.host, api.base_url.port))
    # Past 64 kB uvicorn stops reading, and so would not see the caller leave.
    body = json.dumps({"update": [step]}).ljust(100_000)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return connection


def test_callers_who_leave_a_write_queue_are_dropped(service, held, caplog):
    session = create(service, "linear", **SMALL)
    hang_up_and_wait(service, held, caplog, [f"{session}/updates"] * CALLERS, running=1)
    assert [entry["update"] for entry in whole_history(service, session)] == [[1], [100]]


def test_callers_who_leave_the_queue_for_heavy_work_are_dropped(service, held, caplog, monkeypatch):
    sessions = [create(service, "linear", **SMALL) for _ in range(CALLERS)]
    monkeypatch.setattr(limits, "_HEAVY_OPERATIONS", 0)
    hang_up_and_wait(service, held, caplog, [f"{s}/updates" for s in sessions], running=6)
    assert [ok(service.get(s))["version"] for s in sessions] == [1] * 6 + [0, 0, 0, 1]


def test_callers_who_leave_the_queue_for_a_thread_are_dropped(service, held, caplog):
    threads = 40 + limits.HEAVY_IN_FLIGHT
    dry_run = f"{create(service, 'linear', **SMALL)}/updates?dry_run=true"
    hang_up_and_wait(service, held, caplog, [dry_run] * (threads + CALLERS), running=threads)


def hang_up_and_wait(api, held, caplog, paths, running):
    """Send an update to each path and hang up. Only `running` may begin, and then a live one."""
    caplog.set_level(logging.INFO, "retcert.requests")
    connections = [send(api, path, 1) for path in paths[:running]]
    wait_until(lambda: len(held.begun) == running)
    connections += [send(api, path, 2) for path in paths[running:]]
    # Requests are taken up in turn, so by this answer the others are in their queues.
    ok(api.get("/healthz"))
    for connection in connections:
        connection.close()

    def dropped():
        return sum(getattr(r, "fields", {}).get("status") == 499 for r in caplog.records)

    # They leave at once, and not when their turn comes.
    wait_until(lambda: dropped() == len(paths) - running, seconds=20)
    held.released.set()
    assert ok(api.post(paths[-1], json={"update": [100]}))["accepted"]
    assert held.begun == [1] * running + [100]
    wait_until(
        lambda: sum("updates" in str(vars(r).get("fields")) for r in caplog.records) > len(paths)
    )
