"""Each job beside its best alternative, with the target for their ratio."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.interpolate import make_smoothing_spline

from benchmarks import commands, growth, inputs, linear, load, peers, targets
from benchmarks.servers import RETCERT, Server, as_json, as_npz, running
from benchmarks.targets import as_fast, as_long
from benchmarks.timing import Row, medians

COLUMNS = targets.COLUMNS


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        yield from commands.rows(server)
        yield from linear.rows(server)
        yield from _fit(server)
        yield _commits(server)
    times = [growth.cost(growth.certify, features)[0] for features in (20_000, 2000)]
    yield as_long("`certify`, npz, 5 x 200 x 20,000", "a tenth of the features", times, 10)


def _commits(server: Server) -> Row:
    """The times are one over the rates."""
    budget, body = inputs.budget(5, 4, 128, tau=1e9), as_json(update=inputs.updates(128))
    paths = [f"{server.create('linear', **budget)}/updates" for _ in range(32)]
    rates = [
        [load.apply(server, paths[:callers], body, seconds=1).per_second for callers in (32, 1)]
        for _ in range(3)
    ]
    work = "Durable commits, 32 callers on their own sessions, each"
    return as_fast(work, "one caller", 1 / np.median(rates, axis=0), 3)


def _fit(server: Server) -> Iterator[Row]:
    session = server.create("spline", domain=[0, 10])
    path, knots = f"{session}/observations?dry_run=true", json.loads(server.call(session))["knots"]

    for count, compare, target in ((25, as_long, 5), (2000, as_fast, 30)):
        few = inputs.curve(count)
        order = np.argsort(few["x"])
        theirs = partial(make_smoothing_spline, few["x"][order], few["y"][order])
        times = medians(server.accepting(path, as_npz(**few)), theirs)
        yield compare(f"spline fit, {count:,} rows", "`make_smoothing_spline`", times, target)

    many = inputs.curve(1_000_000)
    theirs = partial(peers.least_squares_spline, knots=np.array(knots), **many)
    ours = server.accepting(path, as_npz(**many))
    yield as_fast("spline fit, 1,000,000 rows", "sort, `make_lsq_spline`", medians(ours, theirs), 5)
