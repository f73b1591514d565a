"""Start-up, memory, durable commits and behaviour under load."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing

from benchmarks import inputs, load
from benchmarks.servers import RETCERT, Server, as_json, as_npz, running
from benchmarks.timing import Row, duration, medians, once
from retcert.client import Client

COLUMNS = ("Measure", "retcert", "Beside")

_CERTIFY = "/v1/linear/certify"
_CROWD = [_CERTIFY] * 32
_SMALL = as_json(**inputs.budget(5, 4, 128), update=inputs.updates(128))


def rows() -> Iterator[Row]:
    start = time.perf_counter()
    with running(RETCERT, "serve") as server:
        yield "Start-up, to the first answer", duration(time.perf_counter() - start), "target 3 s"
        _let_workers_start()
        yield from _memory(server)
        yield _commits(server)
        idle = load.apply(server, _CROWD, _SMALL)
        yield "`certify`, 32 connections, one process", _said(idle), ""
        yield from _studies(server)
        yield _during_a_study(server, idle)
    with running(RETCERT, "serve", "--workers", "2") as server:
        _let_workers_start()
        yield "The same, two processes", _said(load.apply(server, _CROWD, _SMALL)), ""


def _let_workers_start() -> None:
    time.sleep(8)


def _said(found: load.Load) -> str:
    return f"{found.per_second:,.0f} a second, p99 {duration(found.p99)}"


def _memory(server: Server) -> Iterator[Row]:
    idle = server.megabytes("VmRSS")
    yield "An idle API process", f"{idle:.0f} MB", "target 200 MB"
    body = as_npz(**inputs.budget(5, 1000, 4096), update=inputs.updates(4096))
    server.forget_peak()
    server.call(_CERTIFY, body)
    size = len(body.content) / 1e6
    growth = (server.megabytes("VmHWM") - idle) / size
    yield (
        f"Its peak above that, for a {size:.0f} MB npz",
        f"{growth:.1f} times the body",
        "target 4",
    )


def _commits(server: Server) -> Row:
    session = server.create("linear", **inputs.budget(5, 4, 128, tau=1e9))
    ours = server.accepting(f"{session}/updates", as_json(update=inputs.updates(128)))
    with closing(sqlite3.connect(server.folder / "bare.sqlite3")) as bare:
        bare.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (record)"
        )

        def insert() -> None:
            with bare:
                bare.execute("INSERT INTO log VALUES (?)", [bytes(1500)])

        our_time, bare_time = medians(ours, insert)
    bare_rate = f"{1 / bare_time:,.0f} for a bare SQLite insert"
    return "Durable commits, one caller", f"{1 / our_time:,.0f} a second", bare_rate


def _studies(server: Server) -> Iterator[Row]:
    """The first also waits for the workers to load the studies."""
    with Client(server.url) as client:
        for study in client.studies.catalogue():
            taken = once(client.studies.start(study.name).wait)
            yield f"`{study.name}`, as a job", duration(taken), "target 30 s"


def _during_a_study(server: Server, idle: load.Load) -> Row:
    jobs = [json.loads(server.call("/v1/jobs", as_json(study="spline_mismatch"))) for _ in range(3)]
    time.sleep(1)
    busy = load.apply(server, _CROWD, _SMALL)
    if json.loads(server.call(f"/v1/jobs/{jobs[-1]['id']}"))["status"] not in ("queued", "running"):
        raise RuntimeError("The studies ended before the load did")
    return (
        "`certify`, 32 connections, during a study",
        _said(busy),
        f"p99 {busy.p99 / idle.p99:.1f}x idle, target 5x",
    )
