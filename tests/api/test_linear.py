import io

import numpy as np
import pytest

from retcert.verify.linear import check_certificate
from tests.harness import create, npz, ok, problem

OPERATORS = [[[1, 0, 0]], [[0, 1, 0]]]
BUDGET = {"operators": OPERATORS, "rho": 0.25, "tau": 0.03}


def test_a_certificate_gives_the_worst_case_its_adversary_and_the_papers_terms(api):
    request = BUDGET | {"update": [0.03, -0.08, 12], "eta": 0.001}
    certificate = ok(api.post("/v1/linear/certify", json=request))

    residual = 0.001 * np.linalg.norm(request["update"])
    assert certificate["certified"] is False
    assert certificate["bound"] == pytest.approx(0.05 + residual, rel=1e-12)
    assert certificate["adversary"] == pytest.approx([-0.25])
    terms = [certificate[name] for name in ("nominal", "structured", "residual", "triangle_bound")]
    assert terms == pytest.approx([0.03, 0.02, residual, 0.05 + residual])
    assert certificate["scale"] == pytest.approx(0.03 / (0.05 + residual), rel=1e-6)
    check_certificate(request, certificate)


@pytest.mark.parametrize("outputs", [(), (3,)])
def test_npz_and_json_give_the_same_bytes(api, outputs):
    rng = np.random.default_rng(0)
    arrays = {"operators": rng.normal(size=(4, 3, 9)), "update": rng.normal(size=(9, *outputs))}
    scalars = {"rho": 0.5, "tau": 1}
    lists = {name: array.tolist() for name, array in arrays.items()}

    as_json = api.post("/v1/linear/certify", json=lists | scalars)
    as_npz = api.post("/v1/linear/certify", **npz(**arrays, **scalars))
    assert ok(as_npz) == ok(as_json)


@pytest.mark.parametrize("size", [1e200, 1e-170])
def test_extreme_sizes_survive_the_wire(api, size):
    request = {
        "operators": [np.eye(2).tolist()],
        "update": [3 * size, 4 * size],
        "rho": 1,
        "tau": 1,
    }
    bound = ok(api.post("/v1/linear/certify", json=request))["bound"]
    assert bound == pytest.approx(5 * size, rel=1e-12, abs=0)


def test_a_bound_that_overflows_is_a_refusal(api):
    request = {"operators": [[[1e300]]], "update": [1e300], "rho": 1, "tau": 1}
    assert problem(api.post("/v1/linear/certify", json=request), 422)["errors"][0]["pointer"]


def test_the_budget_is_cumulative(api):
    session = create(api, "linear", **BUDGET)
    step = {"update": [0.027, 0, 0]}
    decisions = [ok(api.post(f"{session}/updates", json=step)) for _ in range(5)]

    assert [d["reason"] for d in decisions] == ["within_budget"] + 4 * ["over_budget"]
    assert [d["version"] for d in decisions] == [1] * 5
    assert decisions[-1]["certificate"]["bound"] == pytest.approx(0.054)
    state = ok(api.get(session))
    assert state["coefficients"] == [0.027, 0, 0]
    assert state["drift"] == decisions[0]["certificate"]


@pytest.mark.parametrize(("on_excess", "reason"), [("scale", "scaled"), ("project", "projected")])
@pytest.mark.parametrize("tau", [1e-6, 0.03])
def test_an_excess_is_brought_back_to_the_budget(api, on_excess, reason, tau):
    budget = {"operators": [np.eye(2).tolist()], "rho": 0.25, "tau": tau}
    session = create(api, "linear", **budget)
    decision = ok(api.post(f"{session}/updates", json={"update": [3, 4], "on_excess": on_excess}))

    assert (decision["accepted"], decision["reason"]) == (True, reason)
    stored = ok(api.get(session))["coefficients"]
    assert stored == decision["update"] == pytest.approx([0.6 * tau, 0.8 * tau], rel=1e-6)
    check_certificate(budget | {"update": stored}, decision["certificate"])


@pytest.mark.parametrize(
    ("method", "accepted"),
    [("nominal_null", False), ("robust_null", True), ("scalar_budget", True), ("optimal", True)],
)
def test_observations_are_fitted_and_gated(api, method, accepted):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(60, 3))
    y = x @ [1, 1, 1]
    session = create(api, "linear", **BUDGET)
    decision = ok(api.post(f"{session}/observations", **npz(x=x, y=y, method=method)))

    assert decision["accepted"] is accepted
    assert decision["error_before"] == pytest.approx(np.sqrt(np.mean(y**2)))
    errors = y - x @ decision["update"]
    assert decision["error_after"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert ok(api.get(session))["coefficients"] == (decision["update"] if accepted else [0, 0, 0])


def test_screen_judges_each_candidate_against_the_present_state(api):
    session = create(api, "linear", **BUDGET)
    ok(api.post(f"{session}/updates", json={"update": [0.02, 0, 0]}))
    candidates = {"updates": [[0.02, 0, 0], [-0.04, 0, 0], [0, 0, 9]]}

    found = ok(api.post(f"{session}/screen", json=candidates))
    assert found["certified"] == [False, True, True]
    assert found["bound"] == pytest.approx([0.04, 0.02, 0.02])
    assert found["scale"] == pytest.approx([0.5, 1, 1], rel=1e-6)

    packed = api.post(f"{session}/screen", json=candidates, headers={"Accept": "application/x-npz"})
    assert {name: a.tolist() for name, a in np.load(io.BytesIO(packed.content)).items()} == found
    assert ok(api.get(session))["version"] == 1


def test_analyze_is_blind_to_the_scale_of_rows(api):
    request = {"operators": [[[1e9, 0, 0]], [[0, 1e-9, 0]]], "basis": True}
    found = ok(api.post("/v1/linear/analyze", json=request))
    assert (found["rank"], found["nullity"], found["exhausted"]) == (2, 1, False)
    assert np.abs(found["kernel"]).tolist() == [[0], [0], [1]]
    assert found["circuit"]["support"] == [2]


def test_an_exhausted_rank_has_an_empty_kernel_and_no_circuit(api):
    found = ok(
        api.post("/v1/linear/analyze", json={"operators": [[[1, 0], [0, 1]]], "basis": True})
    )
    assert (found["exhausted"], found["kernel"], found["circuit"]) == (True, [[], []], None)


def test_closure_names_the_composition_that_single_shifts_miss(api):
    e = np.eye(3)
    shifts = np.array([np.outer(e[0], e[1]), np.outer(e[1], e[2])])
    found = ok(
        api.post("/v1/linear/closure", **npz(baseline=e[:1], transitions=shifts, update=e[2]))
    )
    assert (found["rank"], found["violation"]) == (3, {"word": [1, 2], "change": 1})
