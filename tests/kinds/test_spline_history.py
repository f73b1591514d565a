"""A spline decision stores only the intervals that it touched, and is still read whole."""

import asyncio
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from sqlalchemy import func, select

from retcert.kinds.spline.kind import Spline
from retcert.sessions.deciding import Proposal, decide
from retcert.sessions.limits import Capacity, Quota
from retcert.sessions.service import Sessions, WriteOptions
from retcert.sessions.states import StateCache
from retcert.settings import Settings
from retcert.spline.decision import decide_protection, decide_update
from retcert.store import tables
from retcert.store.database import Database
from retcert.store.idempotency import IdempotencyKey
from retcert.store.schema import migrate
from tests.harness import create, ok, whole_history
from tests.spline.builders import update


def stored_bytes(database):
    columns = (tables.history.c.record, tables.checkpoints.c.record, tables.receipts.c.record)
    with database.reading() as connection:
        return sum(connection.scalar(select(func.sum(func.length(c)))) or 0 for c in columns)


@pytest.mark.parametrize("tolerance", [0.0, 1.0])
def test_storage_grows_with_the_decisions_and_not_with_their_intervals(tmp_path, tolerance):
    with closing(Database(f"sqlite:///{tmp_path / 'db'}")) as database:
        migrate(database)
        sessions = Sessions(Spline(), database, StateCache(2**30))
        definition = {"domain": [0, 800], "cells": 800, "name": None}
        session = sessions.create(definition, WriteOptions(), Quota(Settings(), Capacity(2**40)))
        sizes = [stored_bytes(database)]
        for n in range(80):
            protect = partial(decide_protection, interval=(9 * n, 9 * n + 1), tolerance=tolerance)
            move = partial(decide_update, update=update({9 * n + 1: 0.1}))
            for action, propose in (("protection", protect), ("update", move)):
                options = WriteOptions(idempotency_key=IdempotencyKey(f"{action}{n}", "", 60))
                asyncio.run(decide(sessions, session["id"], Proposal(action, propose), options))
            sizes.append(stored_bytes(database))

    steps = np.diff(sizes)
    assert np.median(steps[-20:]) < 1.1 * np.median(steps[10:30])
    assert sizes[-1] - sizes[0] < 80 * 2000


def send_mixed_requests(api, session, rng, count):
    """Returns each request with its answer. Some protect, some drift, and some are rejected."""
    sent = []
    for n in range(count):
        start = int(rng.integers(200))
        if n % 3 == 0:
            promise = {"interval": [start, start + 3], "tolerance": float(n % 4 > 0)}
            route, body = "protection", promise
        else:
            values = (rng.normal(size=30) / rng.choice([1, 9, 9])).tolist()
            route, body = "updates", {"indices": list(range(start, start + 30)), "values": values}
            body["on_excess"] = "project" if n % 3 == 1 else "reject"
        request = partial(
            api.post, f"{session}/{route}", json=body, headers={"Idempotency-Key": f"{n}"}
        )
        sent.append((request, ok(request())))
    return sent


def test_history_retries_and_imports_give_every_certificate_as_it_was_answered(stored_api):
    api, rng = stored_api, np.random.default_rng(0)
    source = create(api, "spline", domain=[0, 240], cells=240)
    send_mixed_requests(api, source, rng, 36)
    session = api.post(f"{source}/fork").headers["location"]

    sent = send_mixed_requests(api, session, rng, 60)

    history = whole_history(api, session)
    assert {entry["accepted"] for entry in history} == {True, False}
    assert history[-1]["version"] > 32
    for entry, (request, answer) in zip(history[1:], sent, strict=True):
        alone = ok(
            api.get(f"{session}/history", params={"cursor": entry["number"] - 1, "limit": 1})
        )
        assert alone["items"] == [entry]
        assert ok(request()) == answer
        assert "certificate" not in answer or answer.items() <= entry.items()
    export, binary = api.get(f"{session}/export").content, "application/octet-stream"
    copy = api.post("/v1/spline/sessions/import", content=export, headers={"Content-Type": binary})
    assert whole_history(api, copy.headers["location"]) == history
    last = ok(api.get(f"{copy.headers['location']}/history", params={"cursor": 20}))
    assert last["items"] == history[20:]
