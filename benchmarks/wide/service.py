"""The routes and commands that belong to no one session or job."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import inputs
from benchmarks.servers import RETCERT, running
from benchmarks.wide.bench import PLAIN_STORE, Bench, Contender, Pair
from benchmarks.wide.sessions import ALL_PAGES

_KINDS = {
    "linear": inputs.budget(2, 1, 3),
    "spline": {"domain": [0, 1], "cells": 8},
    "classifier": {"weight": [[1.0], [-1.0]], "features": [[1.0]]},
}
_BACKUP = "import sqlite3; sqlite3.connect('retcert.sqlite3').backup(sqlite3.connect('theirs'))"
_YAML = "import json, yaml; print(yaml.safe_dump(json.load(open('openapi.json'))))"


def listing(bench: Bench, sessions: int) -> Iterator[Pair]:
    for kind, fields in _KINDS.items():
        for _ in range(sessions // len(_KINDS)):
            bench.server.create(kind, **fields)
    paths = [f"/v1/{kind}/sessions" for kind in _KINDS]
    for path in (*paths, "/"):
        yield bench.beside_read(path)
    yield bench.beside_read("/?name=missing", "a search")
    yield Pair(bench.command("list"), bench.script(*(path + ALL_PAGES for path in paths)))
    theirs = bench.python("a script with `sqlite3`'s backup", "-c", _BACKUP)
    yield Pair(bench.local_command(f"backup ours-{sessions}"), theirs)


def pairs(bench: Bench) -> Iterator[Pair]:
    for path in ("/healthz", "/readyz", "/metrics", "/v1/studies", "/openapi.json", "/docs"):
        yield bench.beside_floor(path)
    yield Pair(bench.command("study list"), bench.script("/v1/studies"))
    bench.file("openapi.json", bench.server.call("/openapi.json"))
    theirs = bench.python("floor: a script that turns the JSON into YAML", "-c", _YAML)
    yield Pair(bench.local_command("openapi"), theirs)
    imports = "import fastapi, httpx, scipy.interpolate, sqlalchemy, uvicorn"
    yield Pair(bench.local_command("demo"), bench.python(f"floor: `{imports}`", "-c", imports))
    yield Pair(
        Contender("retcert serve", partial(_start_up, RETCERT, "serve")),
        Contender("floor: FastAPI and sqlite3", partial(_start_up, *PLAIN_STORE)),
        "to its first answer",
    )


def _start_up(*command: str) -> float:
    start = time.perf_counter()
    with running(*command):
        return time.perf_counter() - start
