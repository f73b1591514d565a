"""Server processes, and a client thin enough to leave their time visible."""

import io
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

RETCERT = str(Path(sys.executable).with_name("retcert"))


class Body(NamedTuple):
    content: bytes
    media_type: str


def as_json(**fields: Any) -> Body:
    return Body(json.dumps(fields, default=np.ndarray.tolist).encode(), "application/json")


def as_npz(**fields: Any) -> Body:
    buffer = io.BytesIO()
    np.savez(buffer, **fields)
    return Body(buffer.getvalue(), "application/x-npz")


def as_csv(**columns: Any) -> Body:
    text = io.BytesIO()
    table = np.column_stack(list(columns.values()))
    np.savetxt(text, table, "%.9g", ",", header=",".join(columns), comments="")
    return Body(text.getvalue(), "text/csv")


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int, folder: Path) -> None:
        self.process, self.port, self.folder = process, port, folder
        self.url = f"http://127.0.0.1:{port}"
        self._connection = HTTPConnection("127.0.0.1", port)
        self._last_used = 0.0

    def call(self, path: str, body: Body | None = None, method: str | None = None) -> bytes:
        """Answers come in the form that the body was sent in, where the route offers that."""
        if time.monotonic() - self._last_used > 2:
            # The server drops a connection that has been idle.
            self._connection.close()
        headers = {"Content-Type": body.media_type, "Accept": body.media_type} if body else {}
        method = method or ("POST" if body else "GET")
        self._connection.request(method, path, body and body.content, headers)
        response = self._connection.getresponse()
        content = response.read()
        self._last_used = time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {content[:500]!r}")
        return content

    def caller(self, path: str, body: Body | None = None) -> Callable[[], bytes]:
        return lambda: self.call(path, body)

    def accepting(self, path: str, body: Body) -> Callable[[], None]:
        """As `caller`, for a decision: a rejection could be quick for the wrong reason."""

        def decide() -> None:
            if not (answer := self.call(path, body)).startswith(b'{"accepted":true'):
                raise RuntimeError(f"{path}: {answer[:500]!r}")

        return decide

    def create(self, kind: str, **fields: Any) -> str:
        path = f"/v1/{kind}/sessions"
        return f"{path}/{json.loads(self.call(path, as_npz(**fields)))['id']}"

    def megabytes(self, field: str) -> float:
        """VmRSS is the resident memory now, and VmHWM its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 / 1e6

    def forget_peak(self) -> None:
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")

    def wait(self) -> None:
        while self.process.poll() is None:
            with suppress(ConnectionError), closing(self._connection):
                self.call("/healthz")
                return
            time.sleep(0.01)
        raise RuntimeError((self.folder / "log").read_text())


def environment(folder: Path) -> dict[str, str]:
    """Return this process's variables, with no setting of retcert's but a database in `folder`."""
    others = {key: value for key, value in os.environ.items() if not key.startswith("RETCERT_")}
    return others | {"RETCERT_DATABASE_URL": f"sqlite:///{folder}/retcert.sqlite3"}


@contextmanager
def running(*command: str, **settings: str) -> Iterator[Server]:
    """With a database and a log of its own, and default settings but for those given."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as name, (Path(name) / "log").open("wb") as log:
        variables = environment(Path(name)) | settings
        with subprocess.Popen(
            [*command, "--port", str(port)], env=variables, stdout=log, stderr=log
        ) as process:
            try:
                server = Server(process, port, Path(name))
                server.wait()
                yield server
            finally:
                process.terminate()
