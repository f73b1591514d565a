import os
import signal

import psycopg
import pytest

from tests.harness import Postgres, ok, problem, wait_until
from tests.jobs.fleet import (
    LONG,
    TINY,
    final_rows,
    freeze_in_a_chunk,
    id_of,
    is_running,
    logged,
    long_rows,
    once,
    pid_of,
    sql,
    start,
    tasks,
    worker_pids,
)
from tests.manual import blocks, shell


def test_a_live_worker_takes_over_from_a_dead_one_which_is_replaced(site):
    path = start(site.api, LONG)
    dead, task = freeze_in_a_chunk(site.database_url, path)
    os.kill(dead, signal.SIGKILL)

    assert final_rows(site.api, path) == long_rows()
    assert task in {line["task"] for line in logged(site.supervisor, "Taking over")}
    assert pid_of(tasks(site.database_url, path)[task][1]) != dead
    wait_until(lambda: sum(map(is_running, worker_pids(site.supervisor))) == 2)


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_job_outlasts_a_restart_of_the_database(site, postgres):
    path = start(site.api, LONG)
    halted, _ = freeze_in_a_chunk(site.database_url, path)
    postgres.crash()
    try:
        os.kill(halted, signal.SIGCONT)
        problem(site.api.get(path), 503)
        problem(site.api.post("/v1/jobs", json=TINY), 503)
        assert "retcert_request_seconds" in site.api.get("/metrics").text
        wait_until(lambda: "The database failed" in site.supervisor.log.read_text())
    finally:
        postgres.start()

    assert final_rows(site.api, path) == long_rows()
    assert is_running(halted)


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_worker_that_falls_silent_in_a_transaction_loses_its_locks(site):
    path = start(site.api, LONG)
    lock = "SELECT 1 FROM jobs WHERE id = %s FOR UPDATE", [id_of(path)]
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'transactionid'"
    with psycopg.connect(site.database_url, options="-c lock_timeout=60s") as connection:
        connection.execute(*lock)
        wait_until(lambda: sql(site.database_url, waiting), 180)
        workers = list(filter(is_running, worker_pids(site.supervisor)))
        try:
            for worker in workers:
                os.kill(worker, signal.SIGSTOP)
            connection.rollback()
            wait_until(lambda: not sql(site.database_url, waiting))
            connection.execute(*lock)
        finally:
            for worker in workers:
                os.kill(worker, signal.SIGCONT)

    assert final_rows(site.api, path) == long_rows()


def test_a_job_finishes_after_kill_9_from_a_backup_made_while_it_ran(
    launch, database_url, tmp_path
):
    heading = "SQLite" if database_url.startswith("sqlite") else "PostgreSQL"
    back_up, restore = blocks("docs/deployment.md", f"Backing up {heading}")
    context = {"programs": [Postgres.programs()], "database_url": database_url}
    settings = {"database_url": database_url, "job_workers": 1, "takeover_seconds": 1}
    server = launch(**settings).ready()
    path = start(server.api, LONG)
    once(server.api, path, lambda job: job["progress"]["done"])
    worker, _ = freeze_in_a_chunk(database_url, path)
    try:
        shell(back_up, tmp_path, **context)
    finally:
        server.kill()
        os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not is_running(worker))
    sql(database_url, "DELETE FROM jobs")
    shell(restore, tmp_path, **context)

    server = launch(**settings).ready()
    assert ok(server.api.get(path))["progress"]["done"] > 0
    assert final_rows(server.api, path) == long_rows()
