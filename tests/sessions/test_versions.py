"""Versions, history, listing, deleting and dry runs, for every kind on both databases."""

import numpy as np
import pytest

from tests.harness import create, ok, problem, whole_history
from tests.sessions.kinds import KINDS

pytestmark = pytest.mark.parametrize("kind", KINDS, ids=str)


def test_every_version_can_be_read_as_it_was(stored_api, kind):
    session = kind.create(stored_api)
    rng = np.random.default_rng(0)
    states = [ok(stored_api.get(session))]
    # Enough of them to pass several checkpoints.
    for _ in range(40):
        ok(stored_api.post(f"{session}/updates", json=kind.harmless(rng)))
        states.append(ok(stored_api.get(session)))

    assert [state["version"] for state in states] == list(range(41))
    for version, state in enumerate(states):
        response = stored_api.get(session, params={"version": version})
        assert response.headers["etag"] == f'"{version}"'
        assert ok(response) == state | {"updated_at": states[-1]["updated_at"]}
    problem(stored_api.get(session, params={"version": 41}), 404)


def test_history_has_every_decision_as_it_was_answered(stored_api, kind):
    session = kind.create(stored_api)
    first = kind.protect(stored_api, session)
    steps = [kind.harmless(np.random.default_rng(0)), kind.harmful] * 3
    decisions = [ok(stored_api.post(f"{session}/updates", json=step)) for step in steps]

    assert [d["accepted"] for d in decisions] == [True, False] * 3
    entries = whole_history(stored_api, session)[first:]
    assert [entry | decision for entry, decision in zip(entries, decisions, strict=True)] == entries

    page = ok(stored_api.get(f"{session}/history", params={"limit": first + 4}))
    rest = ok(stored_api.get(f"{session}/history", params={"limit": 2, "cursor": page["next"]}))
    assert (rest["items"], rest["next"]) == (entries[4:], None)


@pytest.mark.parametrize("route", ["updates", "observations"])
def test_a_dry_run_decides_the_same_and_stores_nothing(stored_api, kind, route):
    session = kind.create(stored_api)
    rng = np.random.default_rng(0)
    body = kind.harmless(rng) if route == "updates" else kind.observations(rng)
    before = ok(stored_api.get(session))

    rehearsed = ok(stored_api.post(f"{session}/{route}?dry_run=true", json=body))
    assert (rehearsed["accepted"], rehearsed["version"]) == (True, 0)
    assert (ok(stored_api.get(session)), whole_history(stored_api, session)) == (before, [])
    assert ok(stored_api.post(f"{session}/{route}", json=body)) == rehearsed | {"version": 1}


def test_a_listing_pages_through_sessions_without_their_arrays(stored_api, kind):
    names = ["<b>é</b>", "'; DROP TABLE sessions; --", "=1+1\r\n", "", None]
    ids = [create(stored_api, kind.name, **kind.definition, name=n).split("/")[-1] for n in names]
    listed, cursor = [], "0"
    while cursor is not None:
        page = ok(stored_api.get(f"/v1/{kind}/sessions", params={"cursor": cursor, "limit": 3}))
        listed, cursor = listed + page["items"], page["next"]

    assert [(item["id"], item["name"]) for item in listed[-5:]] == list(
        zip(ids, names, strict=True)
    )
    assert {item["kind"] for item in listed} == {kind.name}
    assert not any(isinstance(value, list) for value in listed[-1].values())


def test_a_deleted_session_is_gone_from_every_route(stored_api, kind):
    session = kind.create(stored_api)
    assert stored_api.delete(session).status_code == 204
    for path in (session, f"{session}/history", f"{session}/export"):
        problem(stored_api.get(path), 404)
    problem(stored_api.post(f"{session}/updates", json=kind.harmful), 404)
    problem(stored_api.delete(session), 404)


def test_a_session_is_not_found_under_the_other_kind(stored_api, kind):
    other = next(candidate for candidate in KINDS if candidate is not kind)
    misplaced = kind.create(stored_api).replace(kind.name, other.name)
    problem(stored_api.get(misplaced), 404)
    problem(stored_api.delete(misplaced), 404)


def test_a_write_against_a_stale_version_changes_nothing(stored_api, kind):
    session = kind.create(stored_api)
    step = kind.harmless(np.random.default_rng(0))
    seen = {"If-Match": stored_api.get(session).headers["etag"]}

    assert stored_api.post(f"{session}/updates", json=step, headers=seen).headers["etag"] == '"1"'
    problem(stored_api.post(f"{session}/updates", json=step, headers=seen), 412)
    problem(stored_api.post(f"{session}/fork", headers=seen), 412)
    problem(stored_api.delete(session, headers=seen), 412)
    assert len(whole_history(stored_api, session)) == 1
    for version, tag in enumerate(["*", '"0", "2"', 'W/"3"'], start=2):
        response = stored_api.post(f"{session}/updates", json=step, headers={"If-Match": tag})
        assert ok(response)["version"] == version
