"""Two replicas with no workers, so that jobs stay queued."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from retcert.studies.catalogue import STUDIES
from tests.conftest import DATABASES, new_database
from tests.harness import Server, create, ok, problem
from tests.jobs.fleet import TINY, grid, id_of, sql, start, tasks

ROOM = 3
READER = {"Authorization": "Bearer reader"}


@pytest.fixture(scope="module", params=DATABASES)
def pair(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    url = new_database(request, folder)
    settings = {"api_keys": "writer", "read_only_api_keys": "reader", "max_unfinished_jobs": ROOM}
    servers = [Server(folder, url, **settings) for _ in range(2)]
    for server in servers:
        server.api.headers["Authorization"] = "Bearer writer"
    yield SimpleNamespace(apis=[server.ready().api for server in servers], database_url=url)
    for server in servers:
        server.stop()


@pytest.fixture
def replicas(pair):
    yield pair.apis
    for job in ok(pair.apis[0].get("/v1/jobs"))["items"]:
        pair.apis[0].delete(f"/v1/jobs/{job['id']}").raise_for_status()


def post_together(replicas, **options):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda api: api.post("/v1/jobs", json=TINY, **options), replicas * 4))


def queue_depth(api):
    families = {f.name: f for f in text_string_to_metric_families(api.get("/metrics").text)}
    return {s.labels["status"]: s.value for s in families["retcert_queue_depth"].samples}


def test_the_first_jobs_set_the_engine_up_once_amid_writes_and_fill_the_queue(pair, replicas):
    posted = threading.Event()

    def keep_writing(api):
        session = create(api, "linear", operators=[[[1]]], rho=0, tau=1e9)
        while not posted.is_set():
            ok(api.post(f"{session}/updates", json={"update": [1]}))

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(keep_writing, api) for api in replicas]
        try:
            answers = post_together(replicas)
        finally:
            posted.set()
    assert [writer.exception() for writer in writers] == [None, None]
    assert sorted(answer.status_code for answer in answers) == [202] * ROOM + [429] * (8 - ROOM)
    assert len(sql(pair.database_url, "SELECT version FROM dbos.dbos_migrations")) == 1

    full = replicas[0].post("/v1/jobs", json=TINY)
    assert "queue is full" in problem(full, 429)["detail"]
    assert int(full.headers["retry-after"]) > 0
    taken = next(answer for answer in answers if answer.is_success)
    ok(replicas[0].post(f"{taken.headers['location']}/cancel"))
    start(replicas[1])


def test_every_process_reports_the_same_queue_depth(pair, replicas):
    assert queue_depth(replicas[0]) == {"queued": 0, "running": 0}
    first, *_ = [start(replicas[0]) for _ in range(3)]
    sql(pair.database_url, "UPDATE jobs SET status = 'running' WHERE id = :id", id=id_of(first))
    assert [queue_depth(api) for api in replicas] == [{"queued": 2, "running": 1}] * 2


def test_one_idempotency_key_makes_one_job(pair, replicas):
    key = {"Idempotency-Key": "once"}
    answers = post_together(replicas, headers=key)
    [(status, path, _)] = {(a.status_code, a.headers["location"], a.text) for a in answers}
    assert status == 202
    assert len(ok(replicas[0].get("/v1/jobs"))["items"]) == 1
    assert len(tasks(pair.database_url, path)) == 1
    problem(replicas[0].post("/v1/jobs", json=grid(2), headers=key), 422)

    for _ in range(ROOM - 1):
        start(replicas[0])
    assert replicas[1].post("/v1/jobs", json=TINY, headers=key).text == answers[0].text


def test_a_read_only_key_follows_jobs_and_changes_none(replicas):
    api = replicas[0]
    path = start(api)
    problem(api.post("/v1/jobs", json=TINY, headers=READER), 403)
    problem(api.post(f"{path}/cancel", headers=READER), 403)
    problem(api.delete(path, headers=READER), 403)
    [job] = ok(api.get("/v1/jobs", headers=READER))["items"]
    assert (job["status"], job["progress"]) == ("queued", {"done": 0, "total": 1})
    assert "queued" in problem(api.get(f"{path}/report", headers=READER), 409)["detail"]


def test_jobs_are_listed_by_page_order_and_status(replicas):
    api = replicas[0]
    ids = [id_of(start(api)) for _ in range(3)]
    ok(api.post(f"/v1/jobs/{ids[1]}/cancel"))

    def listed(**query):
        page = ok(api.get("/v1/jobs", params={"limit": 2} | query))
        rest = listed(**query | {"cursor": page["next"]}) if page["next"] else []
        return [job["id"] for job in page["items"]] + rest

    assert listed() == ids
    assert listed(newest_first=True) == ids[::-1]
    assert listed(status="queued") == [ids[0], ids[2]]


def test_a_job_that_does_not_exist_is_404(replicas):
    api = replicas[0]
    for suffix in ("", "/result", "/rows.csv", "/arrays.npz", "/report"):
        problem(api.get(f"/v1/jobs/none{suffix}"), 404)
    problem(api.post("/v1/jobs/none/cancel"), 404)
    problem(api.delete("/v1/jobs/none"), 404)


def test_a_study_s_listed_defaults_are_what_a_job_gets(replicas):
    api = replicas[0]
    studies = ok(api.get("/v1/studies"))["items"]
    assert [study["name"] for study in studies] == list(STUDIES)
    for study in studies:
        path = start(api, {"study": study["name"]})
        assert ok(api.post(f"{path}/cancel"))["parameters"] == study["parameters"]


def test_no_callback_host_is_allowed_by_default(replicas, receiver):
    refusal = problem(
        replicas[0].post("/v1/jobs", json=TINY | {"callback_url": receiver.url()}), 422
    )
    assert refusal["errors"][0]["pointer"] == "/callback_url"
    assert "RETCERT_WEBHOOK_HOSTS" in refusal["detail"]


def test_a_bad_job_is_refused_by_field_and_not_stored(replicas):
    for pointer, job in {
        "/study": {"study": "structured-shift"},
        "/parameters/rho": TINY | {"parameters": {"rho": "0.1"}},
        "/parameters/seed": TINY | {"parameters": {"seed": [1]}},
        "/parameters": TINY | {"parameters": [1]},
    }.items():
        refusal = problem(replicas[0].post("/v1/jobs", json=job), 422)
        assert refusal["errors"][0]["pointer"] == pointer
    assert ok(replicas[0].get("/v1/jobs"))["items"] == []
