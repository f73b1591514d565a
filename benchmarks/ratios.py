"""Each job through HTTP, beside its best alternative."""

import json
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.interpolate import make_smoothing_spline

from benchmarks import inputs, peers
from benchmarks.servers import RETCERT, Server, as_json, as_npz, running
from benchmarks.timing import Row, Work, duration, medians

COLUMNS = ("Work", "Peer", "retcert", "The peer", "Ratio", "Target")

_PLAIN_ROUTE = (sys.executable, "-m", "uvicorn", "benchmarks.plain_route:app")
_CERTIFY = "/v1/linear/certify"


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        with running(*_PLAIN_ROUTE) as plain:
            yield from _certify(server, plain)
        yield from _screen(server)
        yield _project(server, (5, 4, 128), target=3)
        yield _project(server, (4, 120, 200), target=15)
        yield from _fit(server)


def _row(work: str, peer: str, ours: Work, theirs: Work, target: float, items: int = 1) -> Row:
    our_time, their_time = medians(ours, theirs, turns=25)
    ratio = their_time / (our_time / items)
    verdict = f"{target}x" if ratio >= target else f"{target}x, **missed**"
    return work, peer, duration(our_time / items), duration(their_time), f"{ratio:.1f}x", verdict


def _certify(server: Server, plain: Server) -> Iterator[Row]:
    for work, shape, encode, target in (
        ("`certify`, JSON, 5 x 4 x 128", (5, 4, 128), as_json, 2),
        ("`certify`, npz, 5 x 120 x 500", (5, 120, 500), as_npz, 15),
    ):
        request = inputs.budget(*shape) | {"update": inputs.updates(shape[2])}
        ours = server.caller(_CERTIFY, encode(**request))
        theirs = plain.caller(_CERTIFY, as_json(**request))
        yield _row(work, "plain FastAPI route, JSON", ours, theirs, target)


def _screen(server: Server) -> Iterator[Row]:
    budget, candidates = inputs.budget(5, 4, 128), inputs.updates(5000, 128)
    session = server.create("linear", **budget)
    ours = server.caller(f"{session}/screen", as_npz(updates=candidates))
    theirs = partial(peers.worst_case, budget["operators"], candidates[0], budget["rho"])
    for work in ("`screen`, 5,000 candidates, each", "The same, with some budget used"):
        yield _row(work, "CVXPY, Clarabel", ours, theirs, 600, items=len(candidates))
        server.accepting(f"{session}/updates", as_json(update=inputs.updates(128) / 50))()


def _project(server: Server, shape: tuple[int, int, int], target: float) -> Row:
    budget, candidate = inputs.budget(*shape), inputs.updates(shape[2])
    path = f"{server.create('linear', **budget)}/updates?dry_run=true"
    ours = server.accepting(path, as_json(update=candidate, on_excess="project"))
    theirs = partial(peers.projection, target=candidate, **budget)
    return _row(
        f"`project`, {' x '.join(map(str, shape))}", "CVXPY, Clarabel", ours, theirs, target
    )


def _fit(server: Server) -> Iterator[Row]:
    session = server.create("spline", domain=[0, 10])
    path, knots = f"{session}/observations?dry_run=true", json.loads(server.call(session))["knots"]

    few = inputs.curve(2000)
    order = np.argsort(few["x"])
    theirs = partial(make_smoothing_spline, few["x"][order], few["y"][order])
    ours = server.accepting(path, as_npz(**few))
    yield _row("spline fit, 2,000 rows", "`make_smoothing_spline`", ours, theirs, 10)

    many = inputs.curve(1_000_000)
    theirs = partial(peers.least_squares_spline, knots=np.array(knots), **many)
    ours = server.accepting(path, as_npz(**many))
    yield _row("spline fit, 1,000,000 rows", "sort, `make_lsq_spline`", ours, theirs, 3)
