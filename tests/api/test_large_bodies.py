"""A large body is not held more often than it must be, and is not worked on in the event loop."""

import asyncio
import threading
import tracemalloc

import httpx
import numpy as np
import pytest

from retcert.api.app import create_app
from retcert.kinds.classifier import costs
from retcert.settings import Settings
from retcert.wire.formats import safetensors
from tests.harness import npz, ok, problem


@pytest.fixture
def in_process(tmp_path):
    """Runs an async function of a client, with the service on this thread's event loop."""
    app = create_app(Settings(database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}"))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")

    async def serve(talk):
        async with app.router.lifespan_context(app), client:
            return await talk(client)

    return lambda talk: asyncio.run(serve(talk))


def test_the_cost_of_a_large_change_is_not_estimated_on_the_event_loop(in_process, monkeypatch):
    threads, projection = [], costs._projection

    def spy(size):
        threads.append(threading.current_thread())
        return projection(size)

    async def talk(client):
        head = {"features": [[1]], "weight": [[1], [-1]]}
        session = ok(await client.post("/v1/classifier/sessions", json=head), 201)["id"]
        monkeypatch.setattr(costs, "_projection", spy)
        rows = npz(x=np.ones((50_000, 1)), labels=np.arange(50_000))
        problem(await client.post(f"/v1/classifier/sessions/{session}/observations", **rows), 413)

    in_process(talk)
    assert threads
    assert threading.current_thread() not in threads


def test_a_safetensors_body_is_held_no_more_than_the_twice_that_is_reserved(in_process):
    body = safetensors.encode({"unknown": np.ones(2**21)})
    headers = {"Content-Type": safetensors.MEDIA_TYPE}

    async def talk(client):
        problem(await client.post("/v1/linear/certify", json={}), 422)
        tracemalloc.start()
        try:
            problem(await client.post("/v1/linear/certify", content=body, headers=headers), 422)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert in_process(talk) < 2.2 * len(body)
