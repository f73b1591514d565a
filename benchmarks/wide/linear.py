"""The linear kind's routes and commands, beside NumPy and SciPy. The peers prove nothing."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import orth, svdvals

from benchmarks import inputs, peers
from benchmarks.servers import as_npz
from benchmarks.wide import sessions
from benchmarks.wide.bench import Bench, Contender, Pair, afresh, id_of, peer
from retcert.arrays import Floats
from retcert.client import Client

_CERTIFY = "/v1/linear/certify"
_TRIANGLE = "NumPy, the triangle bound"
_ROWS = 1000


def pairs(bench: Bench, count: int, retained: int, features: int) -> Iterator[Pair]:
    budget, update = inputs.budget(count, retained, features), inputs.updates(features)
    yield from _calculations(bench, budget, update)
    body = as_npz(**budget)
    yield from sessions.creation(bench, "linear", body, bench.file("budget.npz", body.content))
    session = bench.server.create("linear", **budget)
    yield from _decisions(bench, session, budget, update)
    bench.server.accepting(f"{session}/updates", as_npz(update=update, on_excess="scale"))()
    yield from sessions.shared(bench, session, sessions.plots([(np.arange(2), np.arange(2))]))


def _calculations(bench: Bench, budget: dict, update: Floats) -> Iterator[Pair]:
    operators, request = budget["operators"], budget | {"update": update}
    triangle = peer(_TRIANGLE, peers.triangle_scaled, **request)
    yield Pair(bench.route(_CERTIFY, as_npz(**request)), triangle, "npz")
    yield bench.beside_floor(_CERTIFY, as_npz(**request), "npz")
    with Client(bench.server.url) as client:
        ours = peer("Client.linear.certify", client.linear.certify, **request)
        yield Pair(ours, bench.floor(_CERTIFY, as_npz(**request)))
    passing = as_npz(**request | {"tau": 9})
    line = f"certify {bench.file('request.npz', passing.content)} --save saved.npz --overwrite"
    yield Pair(bench.command(line), bench.script(_CERTIFY, body=passing))
    loading = "import numpy; dict(numpy.load('request.npz'))"
    theirs = bench.python("floor: a script that loads the arrays", "-c", loading)
    yield Pair(bench.local_command("verify saved.npz"), theirs, "a certificate")

    theirs = peer("`svdvals`", svdvals, np.vstack(operators))
    yield Pair(bench.route("/v1/linear/analyze", as_npz(operators=operators)), theirs)
    transitions = inputs.updates(2, *[min(len(update), 600)] * 2)
    system = {"baseline": transitions[0, :4], "transitions": transitions}
    theirs = peer("`orth`, until the rank stays", _closure, **system)
    yield Pair(bench.route("/v1/linear/closure", as_npz(**system)), theirs, "up to 600 features")


def _decisions(bench: Bench, session: str, budget: dict, update: Floats) -> Iterator[Pair]:
    stack, rehearsal = np.vstack(budget["operators"]), f"{session}/updates?dry_run=true"
    scaling = as_npz(update=update, on_excess="scale")
    triangle = peer(_TRIANGLE, peers.triangle_scaled, update=update, **budget)
    yield Pair(bench.accepted(rehearsal, scaling), triangle, "`scale`")
    file = bench.file("update.npz", as_npz(update=update).content)
    ours = bench.command(f"update {id_of(session)} {file} --on-excess scale --dry-run")
    yield Pair(ours, bench.script(rehearsal, body=scaling))

    def first(route: str, **fields: object) -> Contender:
        path = f"{bench.server.create('linear', **budget)}/{route}?dry_run=true"
        return bench.accepted(path, as_npz(**fields))

    ours = afresh(lambda: first("updates", update=update, on_excess="project"))
    theirs = peer("`lstsq`, onto the null space", np.linalg.lstsq, stack.T, update)
    yield Pair(ours, theirs, "a session's first `project`")
    data = inputs.regression(_ROWS, len(update))
    theirs = peer("SciPy, ridge in the null space", peers.null_space_ridge, stack, **data)
    ours = afresh(lambda: first("observations", **data))
    yield Pair(ours, theirs, f"a session's first, {_ROWS:,} rows")
    body = as_npz(**data, method="scalar_budget")
    file = bench.file("rows.npz", as_npz(**data).content)
    path = f"{session}/observations?dry_run=true"
    bench.server.accepting(path, body)()
    ours = bench.command(f"observe {id_of(session)} {file} --method scalar_budget --dry-run")
    yield Pair(ours, bench.script(path, body=body))

    candidates = inputs.updates(_ROWS, len(update))
    theirs = peer(_TRIANGLE, _triangle_bounds, budget["operators"], candidates, budget["rho"])
    ours = bench.route(f"{session}/screen", as_npz(updates=candidates))
    yield Pair(ours, theirs, f"{_ROWS:,} candidates")


def _triangle_bounds(operators: Floats, updates: Floats, rho: float) -> Floats:
    responses = (operators @ updates.T).transpose(2, 0, 1)
    shifted = np.linalg.matrix_norm(responses[:, 1:], ord=2)
    return np.linalg.norm(responses[:, 0], axis=1) + rho * shifted


def _closure(baseline: Floats, transitions: Floats) -> Floats:
    basis, rank = orth(baseline.T), 0
    while rank < basis.shape[1] < len(basis):
        basis, rank = orth(np.hstack([basis, *(transitions.mT @ basis)])), basis.shape[1]
    return basis
