import io

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.verify.spline import check_certificate
from tests.harness import create, npz, ok
from tests.spline import paper_stream


def predict(api, session, x, derivative=0):
    return np.array(ok(api.post(f"{session}/predict", **npz(x=x, derivative=derivative)))["y"])


def test_the_papers_stream_is_learnt_with_no_protected_drift(api):
    errors = []
    for seed in range(10):
        session = create(
            api,
            "spline",
            domain=paper_stream.DOMAIN,
            cells=paper_stream.CELLS,
            carrier={"formula": paper_stream.CARRIER},
        )
        promised = []
        for block in paper_stream.blocks(seed):
            request = npz(**vars(block), derivative=1, method="one_atom")
            if ok(api.post(f"{session}/observations", **request))["accepted"]:
                x, order = np.tile(np.linspace(*block.protect, 200), 2), np.repeat([0, 1], 200)
                promised.append((x, order, predict(api, session, x, order)))

        assert len(promised) == 6
        for x, order, y in promised:
            assert predict(api, session, x, order).tobytes() == y.tobytes()
        errors.append(
            paper_stream.relative_derivative_error(lambda u, s=session: predict(api, s, u, 1))
        )
    assert np.mean(errors) <= 9e-4


def test_the_state_drops_straight_into_scipy(api):
    rng = np.random.default_rng(0)
    session = create(
        api, "spline", domain=[-2, 5], cells=9, coefficients=rng.normal(size=12).tolist()
    )
    state, x = ok(api.get(session)), np.linspace(-2, 5, 50)
    spline = BSpline(state["knots"], state["coefficients"], 3)
    for order in (0, 1):
        assert predict(api, session, x, order) == pytest.approx(spline(x, order), abs=1e-13)


@pytest.mark.parametrize(
    ("carrier", "value", "slope"),
    [
        ({"table": {"x": [100, 50, 0], "y": [4.2, 3.7, 3.0]}}, 3.35, 0.014),
        ({"polynomial": [1, 0, 2]}, 1251, 100),
        ({"formula": "sqrt(x) * pi"}, 5 * np.pi, np.pi / 10),
    ],
)
def test_each_kind_of_carrier_is_stored_and_evaluated(api, carrier, value, slope):
    session = create(api, "spline", domain=[0, 100], carrier=carrier)
    assert predict(api, session, [25, 25], [0, 1]) == pytest.approx([value, slope])
    again = create(api, "spline", domain=[0, 100], carrier=ok(api.get(session))["carrier"])
    assert predict(api, again, [25]) == predict(api, session, [25])


def test_statistics_are_the_normal_equations_of_the_fitted_rows(stored_api):
    rng = np.random.default_rng(0)
    session = create(stored_api, "spline", domain=[0, 6], cells=30, carrier={"polynomial": [0, 1]})
    x, sigma = rng.uniform(0, 6, 400), rng.uniform(0.01, 0.02, 400)
    y = np.sin(x) + sigma * rng.normal(size=400)
    validation = rng.random(400) < 0.25
    for half in (x < 3, x >= 3):
        batch = npz(x=x[half], y=(x + y)[half], sigma=sigma[half], validation=validation[half])
        assert ok(stored_api.post(f"{session}/observations", **batch))["accepted"]

    found = ok(stored_api.get(f"{session}/statistics"))
    knots = ok(stored_api.get(session))["knots"]
    design = (BSpline.design_matrix(x, knots, 3).toarray() / sigma[:, None])[~validation]
    target = (y / sigma)[~validation]
    gram = design.T @ design
    band = [np.pad(np.diag(gram, -offset), (0, offset)) for offset in range(4)]
    assert found["rows"] == len(target)
    assert np.array(found["band"]) == pytest.approx(np.array(band), rel=1e-9, abs=1e-6)
    assert found["rhs"] == pytest.approx(design.T @ target, rel=1e-9, abs=1e-6)
    assert found["yty"] == pytest.approx(target @ target, rel=1e-9)


def test_protection_reports_what_is_frozen_and_what_is_open(api):
    session = create(api, "spline", domain=[0, 8], cells=8)
    added = ok(api.post(f"{session}/protection", json={"interval": [2, 3]}))

    assert added == ok(api.get(f"{session}/protection"))
    assert added["intervals"] == [{"interval": [2, 3], "tolerance": 0, "version": 1, "drift": 0}]
    assert np.flatnonzero(added["mask"]).tolist() == [2, 3, 4, 5]
    assert (added["frozen"], added["free"], added["open"]) == (4, 7, [[0, 2], [3, 8]])
    assert ok(api.get(session))["protected_mask"] == added["mask"]

    packed = api.post(
        f"{session}/predict", json={"x": [1.9, 2, 3, 3.1]}, headers={"Accept": "application/x-npz"}
    )
    with np.load(io.BytesIO(packed.content)) as answer:
        assert (answer["protected"].tolist(), answer["version"]) == ([False, True, True, False], 1)


def test_a_candidate_is_rejected_or_projected_off_what_is_frozen(api):
    session = create(api, "spline", domain=[0, 8], cells=8)
    ok(api.post(f"{session}/protection", json={"interval": [2, 3]}))
    candidate = {"indices": [5, 6], "values": [1, 1]}

    rejected = ok(api.post(f"{session}/updates", json=candidate))
    assert (rejected["reason"], rejected["certificate"]["blocked"]) == ("touches_protected", [5])
    projected = ok(api.post(f"{session}/updates", json=candidate | {"on_excess": "project"}))
    assert (projected["reason"], projected["update"]) == (
        "projected",
        {"indices": [6], "values": [1]},
    )


def test_a_candidate_must_gain_on_the_evidence_that_it_brings(api):
    session = create(api, "spline", domain=[0, 1], cells=1)
    candidate = {"indices": [0, 1, 2, 3], "values": [1] * 4, "x": [0, 0.5, 1], "protect": [0, 1]}
    assert (
        ok(api.post(f"{session}/updates", json=candidate | {"y": [0] * 3}))["reason"] == "no_gain"
    )
    assert ok(api.get(f"{session}/protection"))["frozen"] == 0
    assert ok(api.post(f"{session}/updates", json=candidate | {"y": [1] * 3}))[
        "gain"
    ] == pytest.approx(1)
    assert ok(api.get(f"{session}/protection"))["frozen"] == 4


def test_a_stateless_certificate_sees_the_bump_between_two_samples(api):
    request = {
        "domain": [0, 10],
        "cells": 10,
        "indices": [6],
        "values": [3],
        "protected": [{"interval": [3, 7], "tolerance": 1}, {"interval": [0, 3]}],
    }
    certificate = ok(api.post("/v1/spline/certify", json=request))
    bump, beside = certificate["intervals"]

    assert (certificate["certified"], certificate["blocked"]) == (False, [])
    assert [bump["max_change"], bump["at"], certificate["scale"]] == pytest.approx([2, 5, 0.5])
    assert bump["l2_squared"] == pytest.approx(9 * 151 / 315)
    assert beside["max_change"] == 0
    check_certificate(request, certificate)
