"""The service and a plain FastAPI one, and the contenders that are made of calls to them."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from benchmarks.servers import RETCERT, Body, Server, environment, running
from benchmarks.timing import once

PLAIN_STORE = (sys.executable, "-m", "uvicorn", "benchmarks.plain_store:app")
SIGNING_KEY = ec.generate_private_key(ec.SECP256R1())

_PLAIN_CLIENT = Path(__file__).parents[1] / "plain_client.py"
_ID = re.compile(r"(?<=sessions/)(?!import)[^/]+|(?<=jobs/)[^/]+")
_STORE = "floor: FastAPI and sqlite3"


class Contender(NamedTuple):
    name: str
    seconds: Callable[[], float]
    """Does the work once, and returns how long that took."""


class Pair(NamedTuple):
    ours: Contender
    theirs: Contender
    detail: str = ""


def peer(name: str, work: Callable[..., object], *arguments: Any, **keywords: Any) -> Contender:
    return Contender(name, partial(once, partial(work, *arguments, **keywords)))


def afresh(make: Callable[[], Contender]) -> Contender:
    """Return a contender that is made anew for each turn, outside the time."""
    return Contender(make().name, lambda: make().seconds())


def id_of(path: str) -> str:
    return path.rpartition("/")[2]


@dataclass(frozen=True)
class Bench:
    server: Server
    plain: Server

    def route(self, path: str, body: Body | None = None, method: str | None = None) -> Contender:
        return peer(_name(path, body, method), self.server.call, path, body, method)

    def accepted(self, path: str, body: Body) -> Contender:
        return peer(_name(path, body), self.server.accepting(path, body))

    def floor(self, path: str, body: Body | None = None) -> Contender:
        """Return a plain route that takes the same body, and answers with as many bytes."""
        size = len(self.server.call(path, body))
        return peer("floor: FastAPI, same bytes", self.plain.call, f"/bytes/{size}", body)

    def beside_floor(self, path: str, body: Body | None = None, detail: str = "") -> Pair:
        return Pair(self.route(path, body), self.floor(path, body), detail)

    def beside_read(self, path: str, detail: str = "") -> Pair:
        """Return a GET beside one that reads the same answer from SQLite."""
        return Pair(self.route(path), self.stored(self.keep(self.server.call(path))), detail)

    def keep(self, content: bytes) -> str:
        """Return the path under which the plain service now keeps these bytes."""
        return f"/files/{int(self.plain.call('/files', Body(content, 'application/octet-stream')))}"

    def stored(self, path: str, body: Body | None = None, method: str | None = None) -> Contender:
        return peer(_STORE, self.plain.call, path, body, method)

    def command(self, line: str) -> Contender:
        """Return a command that calls the service."""
        return self.local_command(f"{line} --url {self.server.url}")

    def local_command(self, line: str) -> Contender:
        words = line.split()
        name = " ".join(words[: 2 if words[0] in ("create", "study") else 1])
        return peer(f"retcert {name}", self.run, RETCERT, *words)

    def script(self, *paths: str, body: Body | None = None, method: str | None = None) -> Contender:
        """Return a script that makes a command's requests, from a body that is ready."""
        content, media_type = body or (b"", "")
        arguments = method or ("POST" if body else "GET"), self.file("body", content), media_type
        urls = (self.server.url + path for path in paths)
        return self.python("floor: httpx script", _PLAIN_CLIENT, *arguments, *urls)

    def python(self, name: str, *arguments: object) -> Contender:
        return peer(name, self.run, sys.executable, *map(str, arguments))

    def file(self, name: str, content: bytes) -> str:
        """Write a file where the commands run, and return its name."""
        (self.server.folder / name).write_bytes(content)
        return name

    def run(self, *words: str) -> None:
        folder = self.server.folder
        ended = subprocess.run(words, cwd=folder, env=environment(folder), capture_output=True)
        if ended.returncode:
            raise RuntimeError(f"{words}: {ended.stdout[:500]!r} {ended.stderr[-500:]!r}")


@contextmanager
def started() -> Iterator[Bench]:
    """The service signs, and has no job workers: their start would slow the first rows."""
    with TemporaryDirectory() as folder:
        key = Path(folder, "key.pem")
        key.write_bytes(
            SIGNING_KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        )
        settings = {"RETCERT_SIGNING_KEY_FILE": str(key), "RETCERT_JOB_WORKERS": "0"}
        with running(RETCERT, "serve", **settings) as server, running(*PLAIN_STORE) as plain:
            yield Bench(server, plain)


def _name(path: str, body: Body | None, method: str | None = None) -> str:
    """Return the route as the API's description has it."""
    return f"{method or ('POST' if body else 'GET')} {_ID.sub('{id}', path.partition('?')[0])}"
