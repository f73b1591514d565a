"""Accepted rows, and where they measure the curve: served, stored, forked and exported."""

from dataclasses import replace

import numpy as np
import pytest

from retcert.spline.decision import decide_update
from retcert.spline.support import support_at, supported_ranges
from tests.harness import create, ok, problem
from tests.spline.builders import update
from tests.spline.lessons import blank, learn, miss, sample, taught
from tests.verify.edits import export_of, members_of


def observe(api, session, a, b, rows=40, **fields):
    x, y = sample(lambda x: 2 + np.sin(x), a, b, rows)
    body = {"x": x[::-1].tolist(), "y": y[::-1].tolist(), **fields}
    assert ok(api.post(f"{session}/observations", json=body))["accepted"]
    return body


def standing(api, session, *x, **fields):
    """One letter for each x: measured, supported without that, or neither."""
    found = ok(api.post(f"{session}/predict", json={"x": x, **fields}))
    assert [u is not None for u in found["uncertainty"]] == found["measured"]
    pairs = zip(found["measured"], found["supported"], strict=True)
    return "".join({(1, 1): "m", (0, 1): "s", (0, 0): "-"}[pair] for pair in pairs)


def fork(api, session, **fields):
    return f"/v1/spline/sessions/{ok(api.post(f'{session}/fork', json=fields), 201)['id']}"


@pytest.fixture
def staged(api):
    session = create(api, "spline", domain=[0, 10])
    observe(api, session, 0, 2, protect=[0, 2])
    observe(api, session, 7, 8)
    return session


def test_each_version_says_where_it_was_measured(api, staged):
    places = (1, 2.3, 5, 7.5, 9.9)
    assert [standing(api, staged, *places, version=v) for v in range(3)] == [
        "-----",
        "m----",
        "m--m-",
    ]
    for derivative, truth in ((0, 2 + np.sin(1)), (1, np.cos(1))):
        found = ok(api.post(f"{staged}/predict", json={"x": [1], "derivative": derivative}))
        assert abs(found["y"][0] - truth) < 3 * found["uncertainty"][0] < 0.15


@pytest.mark.parametrize(
    "start", [{"carrier": {"formula": "x"}}, {"cells": 100, "coefficients": [0] * 103}]
)
def test_what_was_given_is_supported_until_a_fit_guesses_there(api, start):
    session = create(api, "spline", domain=[0, 10], **start)
    assert standing(api, session, 1, 2.3, 9) == "sss"
    observe(api, session, 0, 2)
    assert standing(api, session, 1, 2.3, 9) == "m-s"


def test_an_update_unmeasures_what_it_moves_until_rows_come_from_there(api):
    session = create(api, "spline", domain=[0, 10], cells=100)
    sent = observe(api, session, 0, 4)
    ok(api.post(f"{session}/updates", json={"indices": [11, 91], "values": [0.5, 1]}))
    assert standing(api, session, 1, 3, 9, 8) == "sms-"
    observe(api, session, 4, 6)
    assert standing(api, session, 1, 3, 5) == "smm"
    rows = ok(api.get(f"{session}/rows", params={"limit": 40}))["items"]
    assert [row["y"] for row in rows] == sent["y"]
    assert min(row["residual"] for row in rows) == pytest.approx(-1 / 3, abs=0.04)


def test_a_guess_is_frozen_only_on_purpose(api, staged):
    refusal = problem(api.post(f"{staged}/protection", json={"interval": [1, 7.5]}), 409)
    assert "unmeasured" in refusal["detail"]
    ok(api.post(f"{staged}/protection", json={"interval": [7, 8.04]}))
    ok(api.post(f"{staged}/protection", json={"interval": [1, 7.5], "unmeasured": True}))
    assert standing(api, staged, 5) == "-"


def test_forks_inherit_the_rows_and_forget_keeps_what_is_protected_measured(api, staged):
    for fields, expected, rows in (
        ({"domain": [0, 20]}, "m-m", 80),
        ({"version": 1}, "m--", 40),
        ({"forget": True}, "m--", 0),
        ({"forget": True, "release": [[0, 2]]}, "---", 0),
    ):
        branch = fork(api, staged, **fields)
        assert standing(api, branch, 2, 5, 7.5) == expected
        assert len(ok(api.get(f"{branch}/rows"))["items"]) == rows
        observe(api, branch, 2, 7)
        assert standing(api, branch, 5) == "m"


def test_rows_come_in_pages_as_they_were_sent(api):
    session = create(api, "spline", domain=[0, 10])
    sent = [observe(api, session, a, a + 4, sigma=0.01) for a in (0, 4)]
    first = ok(api.get(f"{session}/rows", params={"limit": 50}))
    second = ok(api.get(f"{session}/rows", params={"cursor": first["next"]}))
    rows = first["items"] + second["items"]
    assert second["next"] is None
    assert [(row["x"], row["y"]) for row in rows] == [
        pair for body in sent for pair in zip(body["x"], body["y"], strict=True)
    ]
    assert [rows[45][name] for name in ("batch", "version", "row", "sigma")] == [1, 2, 5, 0.01]
    curve = ok(api.post(f"{session}/predict", json={"x": [row["x"] for row in rows]}))["y"]
    assert [row["residual"] for row in rows] == [
        r["y"] - y for r, y in zip(rows, curve, strict=True)
    ]
    assert len(ok(api.get(f"{session}/rows", params={"version": 1}))["items"]) == 40


def test_a_large_batch_is_kept_condensed():
    state = taught(blank(), *sample(np.sin, 0, 10, 30_000))
    rows = state.batches[0].rows
    assert rows.count.sum() == 30_000 > 10 * rows.x.size
    assert rows.y == pytest.approx(np.sin(rows.x), abs=0.02)


def test_an_import_has_the_rows_and_learns_on_as_the_original_does(api, staged):
    export = api.get(f"{staged}/export").content
    imported = ok(api.post("/v1/spline/sessions/import", content=export), 201)
    copy = f"/v1/spline/sessions/{imported['id']}"
    answers = []
    for session in (staged, copy):
        observe(api, session, 2, 7)
        asked = ({"x": [1, 5, 7.5], "version": version} for version in (1, 3))
        predictions = [ok(api.post(f"{session}/predict", json=body)) for body in asked]
        answers.append((predictions, ok(api.get(f"{session}/rows"))))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("member", ["sites/weight", "survey/x", "rows/x", "survey/standing"])
def test_an_import_refuses_batches_that_no_fit_could_have_left(api, staged, member):
    members = members_of(api.get(f"{staged}/export").content)
    name = f"attachments/0/{member}"
    body = export_of(members | {name: -members[name]})
    refusal = problem(api.post("/v1/spline/sessions/import", content=body), 422)
    assert "/attachments/0" in refusal["detail"]


@pytest.mark.parametrize("rows", [12, 3000])
def test_a_session_with_only_statistics_is_measured_and_goes_on_learning(rows):
    state = replace(taught(blank(), *sample(np.sin, 0, 5, rows)), kept=())
    assert support_at(state, np.array([0.1, 2.5, 5.5, 9])).measured.tolist() == [1, 1, 0, 0]
    assert supported_ranges(state) == [(0, pytest.approx(5, abs=0.02))]
    x, y = sample(np.sin, 3, 10, 100, seed=1)
    assert learn(state, x, y + 1)[0].reason == "conflicts_with_history"
    state = taught(state, x, y)
    assert miss(state, np.sin, 0, 10) < 0.04
    assert (state.statistics.rows, supported_ranges(state)) == (rows + 100, [(0, 10)])


def test_an_update_leaves_the_support_of_other_timestamps_as_it_was():
    state, x = blank(1.7e18, 1.7e18 + 1e9, cells=70), 1.7e18 + np.linspace(0, 1e9, 150)
    state = taught(state, x, (x - x[0]) / 1e9)
    before = support_at(state, x)
    after = support_at(decide_update(state, update({70: 1.0}), on_excess="reject")[1], x)
    assert before.measured.all()
    assert after.measured[:140].all()
    assert not after.measured[-2]
    assert np.array_equal(after.uncertainty[:140], before.uncertainty[:140])
