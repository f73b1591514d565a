"""The spline kind's routes and commands, beside SciPy, which gives no uncertainty and no proof."""

import io
import json
from collections.abc import Iterator

import numpy as np
from scipy.interpolate import BSpline, make_lsq_spline
from scipy.optimize.elementwise import find_root

from benchmarks import inputs, lookup, peers
from benchmarks.servers import as_csv, as_json, as_npz
from benchmarks.wide import sessions
from benchmarks.wide.bench import Bench, Pair, id_of, peer
from retcert.arrays import Floats

_DOMAIN = [0, 10]
_RISING = 0.1, 1.2
_FIT = "sort, `make_lsq_spline`"


def pairs(bench: Bench, rows: int, cells: int) -> Iterator[Pair]:
    yield from _fixed_grid(bench, cells)
    session, data = bench.server.create("spline", domain=_DOMAIN), inputs.curve(rows)
    yield from _fits(bench, session, data)
    bench.server.accepting(f"{session}/observations", as_npz(**data, protect=[1, 4]))()
    state = json.loads(bench.server.call(session))
    spline = BSpline(state["knots"], state["coefficients"], 3)
    yield from _uses(bench, session, spline, data)
    yield from _lookups(bench, session, spline, rows)
    yield from _protection(bench, session)

    x, drawn = np.linspace(*_DOMAIN, 1000), np.argsort(data["x"][:1000])
    at, y = data["x"][drawn], data["y"][drawn]
    drawing = sessions.plots([(x, spline(x)), (at, y)], [(at, y - spline(at))])
    yield from sessions.shared(bench, session, drawing)


def _fixed_grid(bench: Bench, cells: int) -> Iterator[Pair]:
    grid = {"domain": _DOMAIN, "cells": cells}
    yield from sessions.creation(bench, "spline", as_json(**grid), f"--domain 0 10 --cells {cells}")
    session, held = bench.server.create("spline", **grid), {"interval": [5, 6], "tolerance": 0.01}
    bench.server.call(f"{session}/protection", as_json(**held))

    step = as_json(indices=[cells - 9], values=[1e-6])
    yield Pair(bench.accepted(f"{session}/updates", step), bench.stored("/files", step), "a commit")
    update = {"indices": np.arange(cells + 3), "values": inputs.rng.normal(size=cells + 3)}
    change = BSpline(_even_knots(cells), update["values"], 3)
    samples = np.linspace(5, 6, 16 * cells // 10)
    sampling = peer("`BSpline`, 16 samples a protected cell", lambda: abs(change(samples)).max())
    body = as_json(**grid, protected=[held], **update)
    yield Pair(bench.route("/v1/spline/certify", body), sampling, "dense, JSON")
    path, body = f"{session}/updates?dry_run=true", as_npz(**update, on_excess="project")
    yield Pair(bench.accepted(path, body), sampling, "dense, `project`")
    file = bench.file("update.npz", as_npz(**update).content)
    ours = bench.command(f"update {id_of(session)} {file} --on-excess project --dry-run")
    yield Pair(ours, bench.script(path, body=body))


def _fits(bench: Bench, session: str, data: dict[str, Floats]) -> Iterator[Pair]:
    path, knots = f"{session}/observations?dry_run=true", _even_knots(40)
    theirs = peer(_FIT, peers.least_squares_spline, **data, knots=knots)
    yield Pair(bench.accepted(path, as_npz(**data)), theirs, "npz")
    listed, table = as_json(**data), as_csv(**data)

    def from_json() -> BSpline:
        x, y = map(np.array, json.loads(listed.content).values())
        return peers.least_squares_spline(x, y, knots)

    def from_csv() -> BSpline:
        x, y = np.loadtxt(io.BytesIO(table.content), delimiter=",", skiprows=1).T
        x, first = np.unique(x, return_index=True)  # SciPy refuses the ties of rounded x.
        return make_lsq_spline(x, y[first], knots, method="norm-eq")

    yield Pair(bench.accepted(path, listed), peer(f"`json`, {_FIT}", from_json), "JSON")
    yield Pair(bench.accepted(path, table), peer(f"`loadtxt`, {_FIT}", from_csv), "CSV")
    ours = bench.command(
        f"observe {id_of(session)} {bench.file('rows.csv', table.content)} --dry-run"
    )
    yield Pair(ours, bench.script(path, body=table), "CSV")


def _uses(bench: Bench, session: str, spline: BSpline, data: dict[str, Floats]) -> Iterator[Pair]:
    x, y, name = data["x"], data["y"], id_of(session)
    yield Pair(bench.route(f"{session}/predict", as_npz(x=x)), peer("`BSpline`", spline, x))
    yield bench.beside_floor(f"{session}/predict", as_json(x=[5]), "one x")
    points = len(x) // 10
    theirs = bench.script(f"{session}/predict", body=as_npz(x=np.linspace(1, 9, points)))
    yield Pair(
        bench.command(f"predict {name} --grid 1 9 {points} --csv"), theirs, "a tenth as many"
    )

    body = as_npz(**data, tolerance=1)
    theirs = peer("`BSpline`", lambda: np.flatnonzero(abs(y - spline(x)) > 1))
    yield Pair(bench.route(f"{session}/check", body), theirs)
    ours = bench.command(
        f"check {name} {bench.file('rows.npz', as_npz(**data).content)} --tolerance 1"
    )
    yield Pair(ours, bench.script(f"{session}/check", body=body))

    for route in ("rows", "statistics"):
        yield bench.beside_read(f"{session}/{route}")
    theirs = bench.script(f"{session}/rows{sessions.ALL_PAGES}")
    yield Pair(bench.command(f"rows {name} --csv"), theirs)


def _lookups(bench: Bench, session: str, spline: BSpline, rows: int) -> Iterator[Pair]:
    y = spline(inputs.rng.uniform(*_RISING, rows // 10))
    theirs = peer("`find_root`", find_root, lambda x, y: spline(x) - y, _RISING, args=(y,))
    yield Pair(
        bench.route(f"{session}/inverse", as_npz(y=y, interval=_RISING)), theirs, "a tenth as many"
    )

    error, path = 1 / rows, f"{session}/table"
    body = as_json(max_error=error)
    samples = lookup.SAMPLES_PER_POINT * len(json.loads(bench.server.call(path, body))["x"])
    theirs = peer("longest chords, sampled", lookup.longest_chords, spline, samples, error, False)
    yield Pair(bench.route(path, body), theirs, "an error of 1 / rows")
    ours = bench.command(f"table {id_of(session)} table.c --max-error {error} --overwrite")
    yield Pair(ours, bench.script(path, body=as_json(max_error=error, format="c")))
    export = bench.file("curve.zip", bench.server.call(f"{session}/export"))
    theirs = bench.local_command(f"verify {export}")._replace(name="`verify` of the export alone")
    yield Pair(bench.local_command(f"verify table.c {export}"), theirs, "a table")


def _protection(bench: Bench, session: str) -> Iterator[Pair]:
    path, body = f"{session}/protection?dry_run=true", as_json(interval=[5, 6])
    yield bench.beside_floor(path, body)
    yield bench.beside_read(f"{session}/protection")
    ours = bench.command(f"protect {id_of(session)} 5 6 --dry-run")
    yield Pair(ours, bench.script(path, body=body))


def _even_knots(cells: int) -> Floats:
    return np.arange(-3, cells + 4) * (10 / cells)
