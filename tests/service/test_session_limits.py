"""No accepted request leaves a session that the limits would lock, and imports keep to them."""

import io
import json
import tracemalloc
from zipfile import ZipFile

import numpy as np
import pytest

from retcert.verify.export import Export, Limits
from retcert.verify.history import HistoryAudit
from retcert.verify.metering import metered
from tests.harness import Server, create, npz, ok, problem

LIMITS = {"memory_bytes": "16MiB", "max_operations": 2e9}
IMPORT = "/v1/linear/sessions/import"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    server = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}", **LIMITS)
    yield server.ready().api
    server.stop()


def require_usable(api, session):
    weights = np.array(ok(api.get(session))["coefficients"])
    new = weights + np.random.default_rng(0).normal(size=weights.shape) / 1e9
    for body in (npz(old=weights, new=new), npz(update=new - weights)):
        assert ok(api.post(f"{session}/updates", **body))["accepted"]
    ok(api.post(f"{session}/fork"), 201)
    ok(api.get(f"{session}/history"))
    assert api.get(f"{session}/export").is_success


@pytest.mark.parametrize("axis", ["shifts", "rows", "features", "outputs"])
def test_the_largest_linear_session_that_can_be_made_can_be_used(api, axis):
    def attempt(size):
        m, r, p, k = (size if axis == a else 1 for a in ("shifts", "rows", "features", "outputs"))
        fields = {
            "operators": np.ones((m, r, p), np.int8),
            "coefficients": np.ones((p, k), np.int8),
        }
        return api.post("/v1/linear/sessions", **npz(**fields, rho=0.1, tau=1e6))

    made, refused = 1, 2**17
    while refused > 1.01 * made:
        middle = (made + refused) // 2
        if (response := attempt(middle)).is_success:
            made, session = middle, response.headers["location"]
        else:
            assert "RETCERT_MEMORY_BYTES" in problem(response, 413)["detail"]
            refused = middle
    assert 10_000 < made < refused < 2**17
    require_usable(api, session)


def test_fits_are_refused_before_their_statistics_lock_the_session(api):
    rng, features = np.random.default_rng(0), 4000
    budget = npz(operators=np.eye(1, features)[None], rho=0, tau=1e6)
    session, truth = (
        api.post("/v1/linear/sessions", **budget).headers["location"],
        np.ones(features),
    )
    for _ in range(50):
        x = rng.normal(size=(3, features))
        response = api.post(f"{session}/observations", **npz(x=x, y=x @ truth, ridge=1e-6))
        if not response.is_success:
            break
    problem(response, 413)
    assert ok(api.get(session))["version"] > 1
    require_usable(api, session)


def test_tolerances_are_refused_before_their_references_lock_a_spline(api):
    session = create(api, "spline", domain=[0, 1], cells=4000)
    for start in range(20):
        promise = {"interval": [start / 1000, 1], "tolerance": 0.1}
        if not (response := api.post(f"{session}/protection", json=promise)).is_success:
            break

    assert "would then need" in problem(response, 413)["detail"]
    everything = npz(indices=np.arange(4003), values=np.full(4003, 0.01))
    assert ok(api.post(f"{session}/updates", **everything))["accepted"]
    assert len(ok(api.get(f"{session}/protection"))["intervals"]) == start > 3
    ok(api.post(f"{session}/fork", json={"release": [[0, 1]]}), 201)
    assert api.get(f"{session}/export").is_success


def export_of(api, shape, updates=1, decades=0):
    """Return the export of a linear session whose numbers spread over so many decades."""
    rng = np.random.default_rng(0)

    def numbers(size):
        return rng.normal(size=size) * 10 ** rng.uniform(-decades, 0, size)

    budget = npz(operators=numbers(shape), rho=0.25, tau=1e9)
    session = api.post("/v1/linear/sessions", **budget).headers["location"]
    for _ in range(updates):
        ok(api.post(f"{session}/updates", **npz(update=numbers(shape[2]))))
    return api.get(f"{session}/export").content


def with_bound_raised(export):
    """The first bound is still true, but no longer the service's own, so it is checked exactly."""
    edited = io.BytesIO()
    with ZipFile(io.BytesIO(export)) as source, ZipFile(edited, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "history.jsonl":
                entry = json.loads(content)
                entry["certificate"]["bound"] = np.nextafter(entry["certificate"]["bound"], np.inf)
                content = json.dumps(entry)
            target.writestr(name, content)
    return edited.getvalue()


def test_the_history_of_an_import_counts(api):
    ok(api.post(IMPORT, content=export_of(api, (2, 1, 3), updates=20)), 201)
    refusal = problem(api.post(IMPORT, content=export_of(api, (2, 1, 3), updates=140)), 422)
    assert "RETCERT_MAX_OPERATIONS" in refusal["detail"]


@pytest.mark.parametrize(
    ("shape", "decades", "status", "limit"),
    [((2, 1, 10_000), 150, 413, "MEMORY_BYTES"), ((80, 80, 2), 0, 422, "MAX_OPERATIONS")],
)
def test_the_exact_check_of_an_import_counts(api, shape, decades, status, limit):
    ok(api.post(IMPORT, content=with_bound_raised(export_of(api, (3, 4, 50)))), 201)
    export = export_of(api, shape, decades=decades)
    ok(api.post(IMPORT, content=export), 201)
    assert limit in problem(api.post(IMPORT, content=with_bound_raised(export)), status)["detail"]


@pytest.mark.parametrize("decades", [0, 100])
@pytest.mark.parametrize("shape", [(2, 1, 10_000), (2, 10_000, 1), (10_000, 2, 2), (3, 200, 300)])
def test_the_exact_check_announces_the_memory_that_it_takes(server, shape, decades):
    archive = ZipFile(io.BytesIO(export_of(server.api, shape, decades=decades)))
    export, announced = Export(archive, Limits()), []
    audit, (entry,) = HistoryAudit(export), export.history()
    tracemalloc.start()
    try:
        with metered(lambda operations, peak_bytes: announced.append(peak_bytes)):
            audit.confirm(entry)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= 2 * max(announced)
