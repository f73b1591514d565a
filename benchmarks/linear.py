"""The linear kind beside CVXPY, SciPy, plain NumPy and a plain FastAPI route."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.linalg import svdvals

from benchmarks import inputs, peers
from benchmarks.servers import Body, Server, as_json, as_npz, running
from benchmarks.targets import as_fast, as_long
from benchmarks.timing import Row, medians, once
from retcert.arrays import Floats
from retcert.linear.decision import decide_observations
from retcert.linear.proof.budget import Budget
from retcert.linear.state import LinearState

_PLAIN_ROUTE = (sys.executable, "-m", "uvicorn", "benchmarks.plain_route:app")
_CERTIFY = "/v1/linear/certify"
_CVXPY = "CVXPY, Clarabel"


def rows(server: Server) -> Iterator[Row]:
    with running(*_PLAIN_ROUTE) as plain:
        yield _certify(server, plain, (5, 4, 128), "JSON", as_json, target=2)
        yield _certify(server, plain, (5, 120, 500), "npz", as_npz, target=25)
        yield _certify(server, plain, (5, 120, 500), "JSON", as_json, target=2)
    yield from _screen(server)
    yield _project(server, (5, 4, 128), target=3)
    yield _project(server, (4, 120, 200), target=50)
    for shape in ((3, 400, 2048), (4, 100, 10_000)):
        yield _second(server, shape, "project", "updates", _candidate)
    yield _second(server, (3, 400, 2048), "optimal", "observations", _batch)
    operators = inputs.budget(3, 400, 2048)["operators"]
    yield _analyze(server, "`analyze`, 3 x 400 x 2,048", operators)
    yield _analyze(server, "The same, ill-conditioned", operators * np.logspace(0, -10, 2048))
    yield from _paper_methods()


def _certify(
    server: Server,
    plain: Server,
    shape: tuple[int, int, int],
    form: str,
    encode: Callable[..., Body],
    target: float,
) -> Row:
    request = inputs.budget(*shape) | {"update": inputs.updates(shape[2])}
    ours = server.caller(_CERTIFY, encode(**request))
    times = medians(ours, plain.caller(_CERTIFY, as_json(**request)))
    work = f"`certify`, {form}, {inputs.worded(shape)}"
    return as_fast(work, "plain FastAPI route, JSON", times, target)


def _screen(server: Server) -> Iterator[Row]:
    budget, candidates = inputs.budget(5, 4, 128), inputs.updates(5000, 128)
    session = server.create("linear", **budget)
    ours = server.caller(f"{session}/screen", as_npz(updates=candidates))
    theirs = partial(peers.worst_case, budget["operators"], candidates[0], budget["rho"])
    works = {"`screen`, 5,000 candidates, each": 1500, "The same, with some budget used": 1000}
    for work, target in works.items():
        our_time, their_time = medians(ours, theirs)
        yield as_fast(work, _CVXPY, (our_time / len(candidates), their_time), target)
        server.accepting(f"{session}/updates", as_json(update=inputs.updates(128) / 50))()


def _project(server: Server, shape: tuple[int, int, int], target: float) -> Row:
    budget, candidate = inputs.budget(*shape), inputs.updates(shape[2])
    path = f"{server.create('linear', **budget)}/updates?dry_run=true"
    ours = server.accepting(path, as_json(update=candidate, on_excess="project"))
    times = medians(ours, partial(peers.projection, target=candidate, **budget))
    return as_fast(f"`project`, {inputs.worded(shape)}", _CVXPY, times, target)


def _second(
    server: Server, shape: tuple[int, int, int], name: str, route: str, body: Callable[[int], Body]
) -> Row:
    """Each turn has a new session, and each request new numbers."""
    times = []
    for _ in range(3):
        path = f"{server.create('linear', **inputs.budget(*shape))}/{route}?dry_run=true"
        times.append([once(server.accepting(path, body(shape[2]))) for _ in range(2)])
    first, second = np.median(times, axis=0)
    return as_fast(f"A second `{name}`, {inputs.worded(shape)}", "the first", (second, first), 5)


def _candidate(features: int) -> Body:
    return as_npz(update=inputs.updates(features), on_excess="project")


def _batch(features: int) -> Body:
    return as_npz(**inputs.regression(200, features))


def _analyze(server: Server, work: str, operators: Floats) -> Row:
    ours = server.caller("/v1/linear/analyze", as_npz(operators=operators))
    times = medians(ours, partial(svdvals, np.vstack(operators)), turns=3)
    return as_long(work, "`svdvals` of the stack", times, 1)


def _paper_methods() -> Iterator[Row]:
    """In process. Ours is a whole decision: evidence, fit and proof. It keeps its kernel."""
    budget, data = inputs.budget(5, 4, 128), inputs.regression(256, 128)
    operators = budget["operators"]
    nominal = partial(peers.null_space_ridge, operators[0], **data)
    direct = {
        "nominal_null": nominal,
        "robust_null": partial(peers.null_space_ridge, np.vstack(operators), **data),
        "scalar_budget": lambda: peers.triangle_scaled(update=nominal(), **budget),
    }
    state = LinearState.create(Budget(**budget), None)
    for method, theirs in direct.items():
        ours = partial(decide_observations, state, **data, method=method, ridge=None)
        work = f"`{method}`, 256 x 128, with its proof"
        yield as_long(work, "plain NumPy, without", medians(ours, theirs, turns=5), 1.5)
