import numpy as np
import pytest

from tests.harness import create, ok, problem, whole_history
from tests.sessions.kinds import KINDS, SPLINE


def fork(api, session, **fields):
    response = api.post(f"{session}/fork", json=fields)
    ok(response, 201)
    return response.headers["location"]


def reimport(api, session):
    path = f"{session.rpartition('/')[0]}/import"
    response = api.post(path, content=api.get(f"{session}/export").content)
    ok(response, 201)
    return response.headers["location"]


@pytest.mark.parametrize("copy", [fork, reimport])
def test_a_copy_does_not_start_a_new_budget(stored_api, copy):
    session = create(stored_api, "linear", operators=[[[1]]], rho=0, tau=1, coefficients=[7])
    assert ok(stored_api.post(f"{session}/updates", json={"update": [0.9]}))["accepted"]
    again = stored_api.post(f"{copy(stored_api, session)}/updates", json={"update": [0.9]})
    assert ok(again)["reason"] == "over_budget"


@pytest.mark.parametrize("copy", [fork, reimport])
def test_a_copy_does_not_start_a_new_tolerance(stored_api, copy):
    session = create(stored_api, "spline", domain=[0, 1], cells=1)
    ok(stored_api.post(f"{session}/protection", json={"interval": [0, 1], "tolerance": 1}))
    step = {"indices": [0, 1, 2, 3], "values": [0.9] * 4}
    assert ok(stored_api.post(f"{session}/updates", json=step))["accepted"]
    again = stored_api.post(f"{copy(stored_api, session)}/updates", json=step)
    assert ok(again)["reason"] == "over_budget"


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_fork_rolls_back_says_so_and_outlives_its_source(stored_api, kind):
    session = kind.create(stored_api)
    rng = np.random.default_rng(0)
    for _ in range(3):
        ok(stored_api.post(f"{session}/updates", json=kind.harmless(rng)))
    earlier = ok(stored_api.get(session, params={"version": 2}))

    branch = fork(stored_api, session, version=2)
    stored_api.delete(session)
    state = ok(stored_api.get(branch))
    assert (state["version"], state[kind.model]) == (0, earlier[kind.model])
    [entry] = whole_history(stored_api, branch)
    assert (entry["action"], entry["reason"]) == ("fork", "forked")
    assert (entry["origin"]["session"], entry["origin"]["version"]) == (earlier["id"], 2)
    assert ok(stored_api.post(f"{branch}/updates", json=kind.harmless(rng)))["version"] == 1


def test_statistics_follow_only_a_fork_of_the_present_that_does_not_forget(stored_api):
    session = SPLINE.create(stored_api)
    rng = np.random.default_rng(0)
    ok(stored_api.post(f"{session}/observations", json=SPLINE.observations(rng)))
    ok(stored_api.post(f"{session}/updates", json=SPLINE.harmless(rng)))

    def rows(**fields):
        return ok(stored_api.get(f"{fork(stored_api, session, **fields)}/statistics"))["rows"]

    assert [rows(), rows(version=2), rows(forget=True), rows(version=1)] == [200, 200, 0, 0]


def test_a_fork_releases_only_the_intervals_that_it_names(stored_api):
    session = SPLINE.create(stored_api)
    SPLINE.protect(stored_api, session)
    problem(stored_api.post(f"{session}/fork", json={"release": [[0, 0.5]]}), 422)

    branch = fork(stored_api, session, release=[[0, 1]])
    kept = ok(stored_api.get(f"{branch}/protection"))["intervals"]
    assert [entry["interval"] for entry in kept] == [[1, 4]]
    assert whole_history(stored_api, branch)[0]["origin"]["released"] == [[0, 1]]
    assert ok(stored_api.post(f"{branch}/updates", json=SPLINE.harmful))["accepted"]
    assert not ok(stored_api.post(f"{session}/updates", json=SPLINE.harmful))["accepted"]
