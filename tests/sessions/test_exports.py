import asyncio
from zipfile import ZIP_DEFLATED

import httpx
import numpy as np
import pytest

from retcert.api.app import create_app
from retcert.settings import Settings
from retcert.verify.files import confirm
from retcert.verify.refutation import RefutedError
from tests.harness import ok, problem, whole_history
from tests.sessions.kinds import KINDS, LINEAR, SPLINE
from tests.verify.edits import export_of, members_of


def lived_in(api, kind, *, forked=False):
    """A session with entries of every sort, and more than one checkpoint."""
    rng = np.random.default_rng(0)
    session = kind.create(api)
    kind.protect(api, session)
    ok(api.post(f"{session}/updates", json=kind.harmless(rng)))
    if forked:
        session = api.post(f"{session}/fork").headers["location"]
    ok(api.post(f"{session}/updates", json=kind.harmful))
    for _ in range(14):
        ok(api.post(f"{session}/updates", json=kind.harmless(rng)))
    assert ok(api.post(f"{session}/observations", json=kind.observations(rng)))["accepted"]
    return session


@pytest.fixture(scope="module")
def exports(server):
    return {kind: server.api.get(f"{lived_in(server.api, kind)}/export").content for kind in KINDS}


def rewritten(export, change):
    """`change` edits the members in place: the manifest and the history parsed, arrays loaded."""
    members = members_of(export)
    change(members)
    return export_of(members, ZIP_DEFLATED)


@pytest.mark.parametrize("forked", [False, True])
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_session_moves_whole_to_another_installation(api, stored_api, kind, forked, tmp_path):
    session = lived_in(api, kind, forked=forked)
    export = api.get(f"{session}/export").content
    (tmp_path / "session.zip").write_bytes(export)
    assert "hold" in confirm(tmp_path / "session.zip").summary

    response = stored_api.post(f"/v1/{kind}/sessions/import", content=export)
    copy, latest = response.headers.get("location"), ok(response, 201)["version"]
    assert whole_history(stored_api, copy) == whole_history(api, session)
    new_life = dict.fromkeys(["id", "created_at", "updated_at"])
    for version in range(latest + 1):
        original = ok(api.get(session, params={"version": version}))
        assert (
            ok(stored_api.get(copy, params={"version": version})) | new_life == original | new_life
        )
    assert stored_api.get(f"{copy}/export").content == export

    batch = kind.observations(np.random.default_rng(1))
    assert ok(stored_api.post(f"{copy}/observations", json=batch)) == ok(
        api.post(f"{session}/observations", json=batch)
    )


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_an_export_survives_being_zipped_again(api, exports, kind):
    export = rewritten(exports[kind], lambda members: None)
    ok(api.post(f"/v1/{kind}/sessions/import", content=export), 201)


def test_a_certificate_from_other_arithmetic_is_checked_exactly(api, exports):
    def loosen(members):
        members["history"][0]["certificate"]["bound"] *= 1 + 1e-15

    ok(api.post("/v1/linear/sessions/import", content=rewritten(exports[LINEAR], loosen)), 201)


def model_at(members, part):
    return members.get(f"{part}/coefficients", members.get(f"{part}/weight"))


def move_the_present(members):
    model_at(members, "present")[0] += 1e-9


def move_the_start(members):
    model_at(members, "start")[0] += 1
    model_at(members, "present")[0] += 0.5


def drop_an_entry(members):
    del members["history"][5]


def drop_the_last_entry(members):
    del members["history"][-1]


def accept_a_rejection(members):
    next(entry for entry in members["history"] if not entry["accepted"])["accepted"] = True


def lower_a_bound(members):
    members["history"][0]["certificate"]["bound"] *= 1 - 1e-9


def alter_an_operator(members):
    members["definition/operators"][0, 0, 0] = 0.5


def lower_a_change(members):
    members["history"][2]["certificate"]["intervals"][1]["max_change"] *= 1 - 1e-6


def lose_a_protection(members):
    del members["manifest"]["present"]["protected"][1], members["present/protected/1/reference"]


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        *((kind, move_the_present) for kind in KINDS),
        *((kind, move_the_start) for kind in KINDS),
        *((kind, drop_an_entry) for kind in KINDS),
        *((kind, drop_the_last_entry) for kind in KINDS),
        *((kind, accept_a_rejection) for kind in KINDS),
        (LINEAR, lower_a_bound),
        (LINEAR, alter_an_operator),
        (SPLINE, lower_a_change),
        (SPLINE, lose_a_protection),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_an_inconsistent_export_is_refused_and_refuted(api, exports, kind, change, tmp_path):
    forged = rewritten(exports[kind], change)
    response = api.post(f"/v1/{kind}/sessions/import", content=forged)
    assert "inconsistent" in problem(response, 422)["detail"]
    (tmp_path / "forged.zip").write_bytes(forged)
    with pytest.raises(RefutedError):
        confirm(tmp_path / "forged.zip")


def test_impossible_statistics_are_refused(api, exports):
    def negate(members):
        members["statistics/band"] *= -1

    response = api.post("/v1/spline/sessions/import", content=rewritten(exports[SPLINE], negate))
    assert problem(response, 422)["errors"][0]["pointer"].startswith("/statistics/band")


def test_a_newer_format_and_the_other_kind_are_named(api, exports):
    newer = rewritten(exports[LINEAR], lambda members: members["manifest"].update(format_version=3))
    assert "newer" in problem(api.post("/v1/linear/sessions/import", content=newer), 422)["detail"]
    misdirected = api.post("/v1/spline/sessions/import", content=exports[LINEAR])
    assert "/v1/linear/sessions/import" in problem(misdirected, 422)["detail"]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_damaged_export_is_never_stored_as_something_else(api, exports, kind):
    export, rng = exports[kind], np.random.default_rng(0)
    problem(api.post(f"/v1/{kind}/sessions/import", content=export[:-100]), 400)
    for position in rng.integers(len(export), size=12):
        damaged = bytearray(export)
        damaged[position] ^= 1
        response = api.post(f"/v1/{kind}/sessions/import", content=bytes(damaged))
        if response.is_success:
            assert api.get(f"{response.headers['location']}/export").content == export
        else:
            assert response.is_client_error


@pytest.mark.parametrize(
    ("where", "fault"),
    [
        ("retcert.kinds.spline.kind.Spline.replay", KeyError),
        ("retcert.verify.spline.SplineAudit.confirm", ValueError),
        ("retcert.sessions.importing.pack", TypeError),
    ],
)
def test_a_fault_of_ours_is_not_blamed_on_the_file(exports, tmp_path, monkeypatch, where, fault):
    def fail(*_):
        raise fault("a bug")

    monkeypatch.setattr(where, fail)
    app = create_app(Settings(database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}"))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")

    async def send():
        async with app.router.lifespan_context(app), client:
            return await client.post("/v1/spline/sessions/import", content=exports[SPLINE])

    problem(asyncio.run(send()), 500)
