import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.harness import ok, problem, whole_history
from tests.sessions.kinds import LINEAR, SPLINE

STEP = LINEAR.harmless(np.random.default_rng(0))


@pytest.fixture
def key(request):
    return {"Idempotency-Key": request.node.name}


def test_a_repeat_gets_the_first_answer_before_if_match_is_looked_at(stored_api, key):
    session = LINEAR.create(stored_api)
    headers = key | {"If-Match": '"0"'}
    first = stored_api.post(f"{session}/updates", json=STEP, headers=headers)
    ok(stored_api.post(f"{session}/updates", json=STEP))
    again = stored_api.post(f"{session}/updates", json=STEP, headers=headers)

    assert (again.content, again.headers["etag"]) == (first.content, '"1"')
    assert len(whole_history(stored_api, session)) == 2


def test_every_post_that_stores_is_replayed(stored_api, key):
    session = SPLINE.create(stored_api)
    requests = {
        "/v1/spline/sessions": {"json": SPLINE.definition},
        "/v1/spline/sessions/import": {"content": stored_api.get(f"{session}/export").content},
        f"{session}/observations": {"json": SPLINE.observations(np.random.default_rng(0))},
        f"{session}/protection": {"json": {"interval": [0, 1]}},
        f"{session}/updates": {"json": SPLINE.harmful},
        f"{session}/fork": {},
    }
    for path, body in requests.items():
        first, again = (stored_api.post(path, headers=key, **body) for _ in range(2))
        assert first.is_success
        assert (again.status_code, again.content) == (first.status_code, first.content)
        assert again.headers.get("location") == first.headers.get("location")
    assert len(whole_history(stored_api, session)) == 3


def test_a_key_belongs_to_one_path(stored_api, key):
    for session in (LINEAR.create(stored_api), LINEAR.create(stored_api)):
        ok(stored_api.post(f"{session}/updates", json=STEP, headers=key))
        assert ok(stored_api.get(session))["version"] == 1


def test_a_key_with_another_body_or_query_is_refused(stored_api, key):
    session = LINEAR.create(stored_api)
    ok(stored_api.post(f"{session}/updates", json=STEP, headers=key))
    problem(stored_api.post(f"{session}/updates", json=LINEAR.harmful, headers=key), 422)
    problem(stored_api.post(f"{session}/updates?dry_run=false", json=STEP, headers=key), 422)
    assert len(whole_history(stored_api, session)) == 1


def test_neither_a_dry_run_nor_an_error_uses_up_a_key(stored_api, key):
    session = LINEAR.create(stored_api)
    ok(stored_api.post(f"{session}/updates?dry_run=true", json=STEP, headers=key))
    problem(stored_api.post(f"{session}/updates", json={"update": [1]}, headers=key), 422)
    assert ok(stored_api.post(f"{session}/updates", json=STEP, headers=key))["version"] == 1


def test_simultaneous_repeats_create_one_session(stored_api, key):
    def send(_):
        return ok(stored_api.post("/v1/linear/sessions", json=LINEAR.definition, headers=key), 201)

    with ThreadPoolExecutor(8) as pool:
        assert len({answer["id"] for answer in pool.map(send, range(8))}) == 1


def test_a_key_expires(launch, key):
    api = launch(idempotency_hours=0.1 / 3600).ready().api
    session = LINEAR.create(api)
    ok(api.post(f"{session}/updates", json=STEP, headers=key))
    time.sleep(0.15)
    assert ok(api.post(f"{session}/updates", json=STEP, headers=key))["version"] == 2
