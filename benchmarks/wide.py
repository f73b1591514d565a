"""Every route, the client and the command, on a small input and on a large one."""

import subprocess
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import inputs
from benchmarks.servers import RETCERT, Body, Server, as_csv, as_json, as_npz, running
from benchmarks.timing import Row, Work, duration, medians, once
from retcert.client import Client

COLUMNS = ("Work", "Small", "Large")

_Jobs = Iterator[tuple[str, Work]]
_QUICK_SECONDS = 0.5


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        for title, jobs, small, large in (
            ("Linear", _linear, (5, 4, 128), (3, 1000, 4096)),
            ("Spline (cells, rows)", _spline, (1024, 2000), (100_000, 1_000_000)),
            ("Versions in the session", _history, (100,), (100_000,)),
            ("Sessions", _listing, (10,), (10_000,)),
        ):
            sizes = map(inputs.worded, (small, large))
            yield tuple(f"**{text}**" for text in (title, *sizes))
            pairs = zip(jobs(server, *small), jobs(server, *large), strict=True)
            for (name, quick), (_, slow) in pairs:
                yield name, _timed(quick), _timed(slow)


def _timed(work: Work) -> str:
    first = once(work)
    return duration(first if first > _QUICK_SECONDS else medians(work, turns=3)[0])


def _linear(server: Server, count: int, retained: int, features: int) -> _Jobs:
    budget, update = inputs.budget(count, retained, features), inputs.updates(features)
    yield "`certify`", server.caller("/v1/linear/certify", as_npz(**budget, update=update))
    yield "`analyze`", server.caller("/v1/linear/analyze", as_npz(operators=budget["operators"]))
    transitions = inputs.updates(2, *[min(features, 1000)] * 2)
    body = as_npz(baseline=transitions[0, :4], transitions=transitions)
    yield "`closure`, p up to 1,000", server.caller("/v1/linear/closure", body)
    yield "create", server.caller("/v1/linear/sessions", as_npz(**budget))
    session = server.create("linear", **budget)
    yield "read", server.caller(session)
    for on_excess in ("scale", "project"):
        body = as_npz(update=update, on_excess=on_excess)
        yield f"`{on_excess}`", server.accepting(f"{session}/updates?dry_run=true", body)
    candidates = as_npz(updates=inputs.updates(1000, features))
    yield "`screen`, 1,000 candidates", server.caller(f"{session}/screen", candidates)
    data = as_npz(**inputs.regression(1000, features))
    yield "`optimal`, 1,000 rows", server.accepting(f"{session}/observations?dry_run=true", data)
    yield from _copies(server, session)

    with Client(server.url) as client:
        yield "the client's `certify`", partial(client.linear.certify, update=update, **budget)
    np.savez(file := server.folder / f"{features}.npz", **budget | {"tau": 9}, update=update)
    yield "`retcert certify`", _command(server, "certify", file)


def _spline(server: Server, cells: int, rows: int) -> _Jobs:
    yield "create", server.caller("/v1/spline/sessions", as_json(domain=[0, 10], cells=cells))
    session, data = server.create("spline", domain=[0, 10], cells=cells), inputs.curve(rows)
    rehearsal = f"{session}/observations?dry_run=true"
    for form, body in (("npz", as_npz(**data)), ("JSON", as_json(**data)), ("CSV", as_csv(**data))):
        yield f"`observations`, {form}", server.accepting(rehearsal, body)
    (file := server.folder / f"{rows}.csv").write_bytes(as_csv(**data).content)
    session_id = session.rpartition("/")[2]
    yield "`retcert observe`, CSV", _command(server, "observe", session_id, file, "--dry-run")
    server.accepting(f"{session}/observations", as_npz(**data, protect=[0, 4]))()

    server.call(f"{session}/protection", as_json(interval=[5, 6], tolerance=0.01))
    step = as_json(indices=[cells - 9], values=[1e-6])
    yield "a sparse update, committed", server.accepting(f"{session}/updates", step)
    everywhere = {"indices": np.arange(cells), "values": inputs.rng.normal(size=cells)}
    body = as_npz(**everywhere, on_excess="project")
    yield "a dense update, projected", server.accepting(f"{session}/updates?dry_run=true", body)
    protected = [{"interval": [5, 6], "tolerance": 0.01}]
    body = as_json(domain=[0, 10], cells=cells, protected=protected, **everywhere)
    yield "`certify`, dense", server.caller("/v1/spline/certify", body)
    yield "`predict`, one x", server.caller(f"{session}/predict", as_json(x=[5]))
    yield "`predict`, every row", server.caller(f"{session}/predict", as_npz(x=data["x"]))
    for route in ("", "/protection", "/statistics"):
        yield f"read {route[1:]}".strip(), server.caller(session + route)
    yield "the session's page", server.caller(session.removeprefix("/v1"))
    yield from _copies(server, session)


def _history(server: Server, versions: int) -> _Jobs:
    session = server.create("linear", **inputs.budget(3, 2, 16, tau=1e9))
    commit = server.accepting(f"{session}/updates", as_json(update=inputs.updates(16)))
    for _ in range(versions):
        commit()
    yield "read an earlier version", server.caller(f"{session}?version={versions // 2}")
    yield "a page of history", server.caller(f"{session}/history?cursor={versions - 100}")
    yield "the session's page", server.caller(session.removeprefix("/v1"))
    yield from _copies(server, session)
    yield "commit", commit


def _listing(server: Server, sessions: int) -> _Jobs:
    for _ in range(sessions):
        server.create("linear", **inputs.budget(2, 1, 3))
    yield "a page of the listing", server.caller(f"/v1/linear/sessions?cursor={sessions // 2}")
    yield "the front page", server.caller("/")


def _copies(server: Server, session: str) -> _Jobs:
    export = Body(server.call(f"{session}/export"), "application/zip")
    yield "fork", server.caller(f"{session}/fork", as_json())
    yield "export", server.caller(f"{session}/export")
    yield "import", server.caller(f"{session.rpartition('/')[0]}/import", export)


def _command(server: Server, *arguments: object) -> Work:
    command = [RETCERT, *map(str, arguments), "--url", server.url]
    return partial(subprocess.run, command, check=True, capture_output=True)
