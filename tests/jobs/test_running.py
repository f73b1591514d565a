import io

import numpy as np
import pytest

from tests.harness import ok, problem, wait_until
from tests.jobs.fleet import (
    HUGE,
    LONG,
    TINY,
    ended,
    final_rows,
    id_of,
    long_in_process,
    long_rows,
    once,
    pid_of,
    sql,
    start,
    tasks,
)
from tests.manual import blocks, shell

on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def test_a_job_serves_what_its_study_makes_in_one_process(site):
    api, seen = site.api, []
    path = start(api, LONG)
    job = once(api, path, lambda job: seen.append(job["progress"]["done"]) or job["finished_at"])

    assert (job["status"], job["error"]) == ("succeeded", None)
    assert job["progress"] == {"done": 5, "total": 5}
    assert seen == sorted(seen)
    assert set(seen) - {0, 5}
    assert final_rows(api, path) == long_rows()

    expected, result = long_in_process(), ok(api.get(f"{path}/result"))
    assert result["protocol"]["parameters"] == job["parameters"]
    assert result["checks"] == expected.result.model_dump()["checks"]
    served = np.load(io.BytesIO(api.get(f"{path}/arrays.npz").content))
    np.testing.assert_equal(dict(served), dict(np.load(io.BytesIO(expected.arrays_npz))))
    report = api.get(f"{path}/report")
    assert report.headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src 'none'" in report.headers["content-security-policy"]
    assert "<svg" in report.text or "<img" in report.text

    assert ok(api.post(f"{path}/cancel")) == job


def test_a_grid_spreads_over_all_workers_until_cancelled_and_deleting_leaves_nothing(site):
    api, url = site.api, site.database_url
    cancelled, deleted = start(api, HUGE), start(api, HUGE)

    def busy_processes():
        begun = tasks(url, cancelled).values()
        return {pid_of(worker) for status, worker in begun if status == "SUCCESS"}

    wait_until(lambda: len(busy_processes()) == 2, 180)
    job = ok(api.post(f"{cancelled}/cancel"))
    once(api, deleted, lambda job: job["progress"]["done"])
    assert api.delete(deleted).status_code == 204
    after = start(api)
    assert ended(api, after)["status"] == "succeeded"

    assert job["status"] == "cancelled"
    assert ok(api.get(cancelled)) == job
    assert "cancelled" in problem(api.get(f"{cancelled}/result"), 409)["detail"]
    assert "CANCELLED" in {status for status, _ in tasks(url, cancelled).values()}

    [(number,)] = sql(url, "SELECT number FROM jobs WHERE id = :id", id=id_of(after))
    assert api.delete(after).status_code == 204
    for path in (deleted, after):
        problem(api.get(path), 404)
        assert tasks(url, path) == {}
    assert sql(url, "SELECT job FROM job_pieces") == []
    assert sql(url, "SELECT name FROM job_files WHERE job = :job", job=number) == []


def test_a_failing_task_fails_its_job_with_its_message_and_no_other(site, receiver):
    api, hook = site.api, receiver.url()
    path = start(api, HUGE, callback_url=hook)
    # As if a release with other limits had taken the job.
    change = "UPDATE jobs SET parameters = '{\"p\": [ 999 ]}' WHERE id = :id"
    sql(site.database_url, change, id=id_of(path))

    job = ended(api, path)
    assert job["status"] == "failed"
    assert job["error"].startswith("InvalidInputError in piece ")
    assert "999" in job["error"]
    assert job["error"] in problem(api.get(f"{path}/rows.csv"), 409)["detail"]
    [message] = wait_until(lambda: receiver.sent_to(hook))
    assert (message.content["type"], message.content["data"]["error"]) == (
        "job.failed",
        job["error"],
    )
    assert ended(api, start(api, TINY))["status"] == "succeeded"


@on_sqlite
def test_the_documented_commands_fetch_a_job_s_files(site, tmp_path):
    script = "".join(blocks("docs/jobs.md", "Running a study"))
    shell(script.replace("http://127.0.0.1:8000", site.server.url), tmp_path)
    assert "nmse" in (tmp_path / "rows.csv").read_text()
    assert "</html>" in (tmp_path / "report.html").read_text()
    assert np.load(io.BytesIO((tmp_path / "arrays.npz").read_bytes())).files
