"""No request that is accepted leaves a session which the same limits would lock."""

import numpy as np
import pytest

from tests.harness import Server, create, npz, ok, problem


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    server = Server(folder, f"sqlite:///{folder / 'retcert.sqlite3'}", memory_bytes="16MiB")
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
