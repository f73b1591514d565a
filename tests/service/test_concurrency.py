from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.harness import create, npz, ok, whole_history


def test_a_budget_that_holds_fifty_steps_takes_fifty_of_two_hundred(launch, database_url):
    """The replicas start together on an empty database, so they also race to migrate it."""
    starting = [launch(database_url=database_url), launch(database_url=database_url)]
    replicas = [server.ready().api for server in starting]
    session = create(replicas[0], "linear", operators=[[[1]]], rho=0, tau=50.5)

    def step(number):
        return ok(replicas[number % 2].post(f"{session}/updates", json={"update": [1]}))

    with ThreadPoolExecutor(32) as pool:
        decisions = list(pool.map(step, range(200)))

    assert Counter(d["reason"] for d in decisions) == {"within_budget": 50, "over_budget": 150}
    assert sorted(d["version"] for d in decisions if d["accepted"]) == list(range(1, 51))
    assert [entry["number"] for entry in whole_history(replicas[1], session)] == [*range(1, 201)]
    for api in replicas:
        assert ok(api.get(session))["coefficients"] == [50]

    # Both have the state in their caches by now.
    assert replicas[0].delete(session).status_code == 204
    assert replicas[1].get(session).status_code == 404
    assert replicas[1].post(f"{session}/screen", json={"updates": [[0]]}).status_code == 404


def test_a_session_in_the_cache_is_not_changed_by_another_kinds_route(api):
    session = create(api, "linear", operators=[[[1]]], rho=0, tau=100)
    elsewhere = f"{session.replace('linear', 'spline')}/protection"
    assert api.post(elsewhere, json={"interval": [0, 1]}).status_code == 404


def test_of_simultaneous_writes_against_one_version_one_wins(stored_api):
    session = create(stored_api, "linear", operators=[[[1]]], rho=0, tau=100)

    def step(_):
        headers = {"If-Match": '"0"'}
        return stored_api.post(f"{session}/updates", json={"update": [1]}, headers=headers)

    with ThreadPoolExecutor(16) as pool:
        assert Counter(r.status_code for r in pool.map(step, range(16))) == {200: 1, 412: 15}


def test_a_slow_fit_holds_up_neither_other_sessions_nor_the_health_check(api):
    rng = np.random.default_rng(0)
    budget = npz(operators=rng.normal(size=(3, 300, 900)), rho=0.25, tau=0.1)
    slow = api.post("/v1/linear/sessions", **budget).headers["location"]
    other = create(api, "linear", operators=[[[1]]], rho=0, tau=1e9)
    x = rng.normal(size=(900, 900))
    rounds = 0

    with ThreadPoolExecutor() as pool:
        fit = pool.submit(api.post, f"{slow}/observations", **npz(x=x, y=x[:, 0]))
        while not fit.done():
            ok(api.get("/healthz"))
            assert ok(api.post(f"{other}/updates", json={"update": [1]}))["accepted"]
            rounds += 1
    assert ok(fit.result())["accepted"]
    # Were the fit to hold a lock or the event loop, only the rounds during its upload would pass.
    assert rounds > 10
