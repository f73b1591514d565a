"""Real processes for tests to talk to: the service, and a throwaway PostgreSQL."""

import glob
import io
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np
import psycopg
import pytest

ROOT = Path(__file__).parent.parent
RETCERT = str(Path(sys.executable).with_name("retcert"))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return result


def missing(program):
    """Skips the test, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def environment(**settings):
    """The developer's own RETCERT_ variables must not reach a test."""
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("RETCERT_")}
    return inherited | {f"RETCERT_{name.upper()}": str(v) for name, v in settings.items()}


def retcert(*arguments, cwd=None, **settings):
    return subprocess.run(
        [RETCERT, *map(str, arguments)],
        env=environment(**settings),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=120,
    )


def npz(**fields):
    """Keyword arguments for httpx that send the fields as an npz body."""
    buffer = io.BytesIO()
    np.savez(buffer, **fields)
    return {"content": buffer.getvalue(), "headers": {"Content-Type": "application/x-npz"}}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def problem(response, status):
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert len(response.content) <= 4096
    document = ok(response, status)
    assert document["status"] == status
    return document


def create(api, kind, **fields):
    """The path of a new session."""
    response = api.post(f"/v1/{kind}/sessions", json=fields)
    ok(response, 201)
    return response.headers["location"]


def whole_history(api, session):
    items, cursor = [], "0"
    while cursor is not None:
        page = ok(api.get(f"{session}/history", params={"cursor": cursor}))
        items, cursor = items + page["items"], page["next"]
    return items


class Server:
    """`retcert serve` on a port of its own. `api` is a client for it, once it is ready."""

    def __init__(self, folder, database_url, *arguments, **settings):
        self.log = folder / f"server-{secrets.token_hex(4)}.log"
        self.api = httpx.Client(timeout=60, trust_env=False)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [RETCERT, "serve", "--port", "0", *arguments],
                env=environment(database_url=database_url, **{"job_workers": 0} | settings),
                stdout=log,
                stderr=log,
            )

    def ready(self):
        self.port = int(wait_until(self._announcement)[1])
        self.url = self.api.base_url = f"http://127.0.0.1:{self.port}"
        wait_until(self._answers)
        return self

    def start_request(self, path, body):
        """A connection on which all but the last byte of a request has been sent."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
        )
        connection.sendall(head.encode())
        assert b" 100 " in connection.recv(4096)
        connection.sendall(body[:-1].encode())
        return connection

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.api.close()
        self.process.terminate()
        self.process.wait(60)

    def _announcement(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"running on http://[\d.]+:(\d+)", self.log.read_text())

    def _answers(self):
        try:
            return self.api.get("/readyz").is_success
        except httpx.TransportError:
            return False


class Postgres:
    """A cluster in a temporary folder, listening on loopback."""

    @staticmethod
    def programs():
        """Debian keeps the server's programs off the PATH."""
        found = [*sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")), shutil.which("initdb")]  # noqa: PTH207
        return next((Path(path).resolve().parent for path in found if path), None)

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="retcert-postgres-"))
        # PostgreSQL will not run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.run("initdb", "-D", "data", "-U", "retcert", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def run(self, program, *arguments):
        command = [self.programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        name, server = f"test_{secrets.token_hex(4)}", f"postgresql://retcert@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)
