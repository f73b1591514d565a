"""Inserted knots, wider domains, `monotone` and labels: stored, served, exported and verified."""

import asyncio
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import BSpline

from retcert.kinds.spline.kind import Spline
from retcert.sessions.deciding import Proposal, decide
from retcert.sessions.exporting import export_session
from retcert.sessions.limits import Capacity, Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import StateCache
from retcert.settings import Settings
from retcert.spline.decision import gate
from retcert.spline.fitting.approximation import draw
from retcert.store.database import Database
from retcert.store.schema import migrate
from retcert.verify.files import confirm
from retcert.verify.refutation import RefutedError
from tests.harness import create, ok, problem, whole_history
from tests.verify.edits import export_of, members_of

STAGES = [(1e-3, 0.02), (0.02, 1.0), (1.0, 40.0), (40.0, 500.0), (500.0, 1e3)]
X = np.geomspace(1e-3, 1e3, 400).clip(1e-3, 1e3)
PROTECTED = X[X <= 1].tolist()


def stage(span, versions):
    """A fit that draws log x on `span`, and protects it if it is one of the first two."""

    def propose(state):
        drawing = draw(state, np.log, span, 1e-8, guard=[span])
        protect = span if span in STAGES[:2] else None
        decision, following = gate(state, drawing.update, knots=drawing.knots, protect=protect)
        versions.append(following)
        return replace(decision, method="smooth"), following

    return propose


@pytest.fixture(scope="module")
def refined(tmp_path_factory):
    """The export of a monotone session that was learnt in stages, and its states as decided."""
    quota, versions = Quota(Settings(), Capacity(2**40)), []
    with closing(Database(f"sqlite:///{tmp_path_factory.mktemp('knots') / 'db'}")) as database:
        migrate(database)
        sessions = Sessions(Spline(), database, StateCache(0))
        definition = {"domain": [1e-3, 1e3], "monotone": "increasing", "name": None}
        definition["carrier"] = {"table": {"x": [0, 3e3], "y": [0, 1]}}
        session = sessions.create(definition, WriteOptions(), quota)["id"]
        for span in STAGES:
            proposal = Proposal("observations", stage(span, versions))
            asyncio.run(decide(sessions, session, proposal, WriteOptions()))
        with export_session(sessions, session, None, quota) as file:
            file.seek(0)
            return file.read(), versions


def imported(api, export):
    headers = {"Content-Type": "application/octet-stream"}
    return api.post("/v1/spline/sessions/import", content=export, headers=headers)


def path_of(response):
    ok(response, 201)
    return response.headers["location"]


def served(api, session, x):
    asked = ({"x": x, "derivative": derivative} for derivative in (0, 1))
    return [ok(api.post(f"{session}/predict", json=body))["y"] for body in asked]


def verified(export, folder):
    (folder / "export.zip").write_bytes(export)
    return confirm(folder / "export.zip", None)


def test_every_version_comes_back_with_its_own_knots(api, refined):
    export, versions = refined
    session = path_of(imported(api, export))

    for version, state in enumerate(versions, 1):
        found = ok(api.get(session, params={"version": version}))
        assert found["knots"] == state.grid.knots.tolist()
        assert found["coefficients"] == state.coefficients.tolist()
    assert (found["refining"], found["cells"]) == (True, len(found["coefficients"]) - 3)
    scipys = BSpline(found["knots"], found["coefficients"], 3)(X) + X / 3e3
    assert served(api, session, X.tolist())[0] == pytest.approx(scipys, abs=1e-13)
    inserted = [k for e in whole_history(api, session) for k in e["refinement"]["knots"]]
    assert sorted(versions[0].grid.starting(1e-3, 1e3).knots.tolist() + inserted) == found["knots"]


def test_protected_bits_survive_import_widening_and_another_import(api, refined, tmp_path):
    export, versions = refined
    then = [versions[1].predict(np.array(PROTECTED), slope).tolist() for slope in (False, True)]

    session = path_of(imported(api, export))
    fork = path_of(api.post(f"{session}/fork", json={"domain": [1e-3, 2500]}))
    again = api.get(f"{fork}/export").content
    copied = path_of(imported(api, again))

    assert [served(api, path, PROTECTED) for path in (session, fork, copied)] == [then] * 3
    assert ok(api.get(copied))["domain"] == [1e-3, 2500]
    assert verified(again, tmp_path).facts["monotone"] == "increasing"


def test_an_update_on_changed_knots_needs_the_version(api, refined):
    session, fresh = path_of(imported(api, refined[0])), create(api, "spline", domain=[0, 1])
    body = {"indices": [900], "values": [1e-12]}

    for headers in ({}, {"If-Match": "*"}):
        refusal = problem(api.post(f"{session}/updates", json=body, headers=headers), 428)
        assert "knots have changed" in refusal["detail"]
    assert ok(api.post(f"{session}/updates", json=body, headers={"If-Match": '"5"'}))["accepted"]
    assert ok(api.post(f"{fresh}/updates", json=body))["accepted"]


def move_a_knot(members):
    members["history"][2]["refinement"]["knots"][0] = 0.5


def bend_by_inserting(members):
    members["history"][4]["refinement"]["coefficients"][0] += 1e-6


def list_another_coefficient(members):
    members["history"][3]["refinement"]["indices"][0] = 5


def shift_a_present_knot(members):
    members["present/knots"][20] *= 1 + 2**-52


def start_elsewhere(members):
    members["start/knots"][700] += 0.1


def turn_the_curve(members):
    members["history"][4]["update"]["values"][50] -= 1


def claim_the_other_direction(members):
    members["manifest"]["definition"]["monotone"] = "decreasing"


def fix_the_grid(members):
    members["manifest"]["definition"]["cells"] = 1024


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (move_a_knot, "under a B-spline that reaches a protected"),
        (bend_by_inserting, "does not make coefficient"),
        (list_another_coefficient, "just the coefficients that its knots change"),
        (shift_a_present_knot, "present knots"),
        (start_elsewhere, "not a fork"),
        (turn_the_curve, "is not increasing on"),
        (claim_the_other_direction, "is not decreasing on"),
        (fix_the_grid, "exactly one of"),
    ],
)
def test_an_edited_export_is_refused_by_both(api, refined, tmp_path, edit, message):
    members = members_of(refined[0])
    edit(members)

    with pytest.raises(RefutedError, match=message):
        verified(export_of(members), tmp_path)
    problem(imported(api, export_of(members)), 422)


@pytest.mark.parametrize(
    ("fields", "refining"),
    [({}, True), ({"cells": 1024}, False), ({"coefficients": [0] * 1027}, False)],
)
def test_a_session_refines_unless_its_grid_is_given(api, fields, refining):
    state = ok(api.get(create(api, "spline", domain=[0, 8], **fields)))

    assert (state["refining"], state["cells"]) == (refining, 1024)
    assert state["knots"] == (np.arange(-3, 1028) / 128).tolist()


def test_a_widened_even_grid_keeps_its_cells_and_the_slope_at_its_old_end(api):
    carrier = {"table": {"x": [-9, 0.9, 9], "y": [0, 1, -5]}}
    start = np.sin(np.arange(6.0)).tolist()
    session = create(api, "spline", domain=[0, 0.9], cells=3, coefficients=start, carrier=carrier)
    ok(api.post(f"{session}/protection", json={"interval": [0, 0.9]}))

    fork = path_of(api.post(f"{session}/fork", json={"domain": [-0.5, 2]}))
    decision = ok(api.post(f"{fork}/updates", json={"indices": [1, 8], "values": [3, 4]}))
    copied = path_of(imported(api, api.get(f"{fork}/export").content))

    x = np.linspace(0, 0.9, 31).tolist()
    assert decision["accepted"]
    assert served(api, copied, x) == served(api, session, x)
    assert (ok(api.get(copied))["cells"], ok(api.get(copied))["refining"]) == (9, False)


@pytest.mark.parametrize(
    ("domain", "message"),
    [([1, 20], "holds the domain"), ([0, 1e9], "RETCERT_MAX_CELLS"), ([-1e308, 1e308], "room")],
)
def test_a_fork_to_an_impossible_domain_is_refused(api, domain, message):
    session = create(api, "spline", domain=[0, 10], cells=10)

    assert message in problem(api.post(f"{session}/fork", json={"domain": domain}), 422)["detail"]


def test_a_start_that_is_monotone_only_with_its_coefficients_is_stored_whole(api):
    fields = {"domain": [0, 4], "cells": 4, "carrier": {"polynomial": [0, -1]}}
    fields["monotone"] = "increasing"
    session = create(api, "spline", **fields, coefficients=list(range(7)))

    copied = path_of(imported(api, api.get(f"{session}/export").content))

    turned = ok(api.post(f"{copied}/updates", json={"indices": [3], "values": [1e-9]}))
    assert (turned["accepted"], turned["reason"]) == (False, "not_monotone")
    problem(api.post("/v1/spline/sessions", json=fields), 422)


def test_certify_takes_the_knots_of_a_refined_session(api):
    request = {"domain": [0, 9], "knots": [-3, -2, -1, 0, 1e-3, 1, 9, 10, 11, 12]}
    request |= {"indices": [3], "values": [2], "protected": [{"interval": [0, 1], "tolerance": 1}]}

    found = ok(api.post("/v1/spline/certify", json=request))["intervals"][0]["max_change"]

    assert found == pytest.approx(BSpline(request["knots"], [0, 0, 0, 2, 0, 0], 3)(1), rel=1e-11)
    problem(api.post("/v1/spline/certify", json=request | {"cells": 3}), 422)


@pytest.mark.parametrize("given", [None, {"x": "load (N)", "y": "=signal"}])
def test_labels_are_given_or_the_headings_of_the_first_table(api, given):
    session = create(api, "spline", domain=[0, 10], cells=20, labels=given)

    for x, y in (("T (K)", "R (ohm)"), ("a", "b")):
        rows = "".join(f"{i / 5},{1 + i / 10}\n" for i in range(51))
        posted = api.post(
            f"{session}/observations",
            params={"column.x": x, "column.y": y},
            content=f"{x},{y}\n{rows}",
            headers={"Content-Type": "text/csv"},
        )
        assert ok(posted)["accepted"]

    copied = path_of(imported(api, api.get(f"{session}/export").content))
    assert ok(api.get(copied))["labels"] == (given or {"x": "T (K)", "y": "R (ohm)"})
    assert ok(api.get(copied, params={"version": 0}))["labels"] == given
