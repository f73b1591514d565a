import os
import signal

import psycopg
import pytest

from tests.harness import Postgres, problem, wait_until
from tests.jobs.fleet import (
    LONG,
    TINY,
    final_rows,
    freeze_in_a_task,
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
    workers_halted,
)
from tests.manual import blocks, shell


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_a_live_worker_takes_over_from_a_dead_one_which_is_replaced(site):
    path = start(site.api, LONG)
    dead, task = freeze_in_a_task(site, path)
    os.kill(dead, signal.SIGKILL)

    assert final_rows(site.api, path) == long_rows()
    assert task in {line["task"] for line in logged(site.supervisor, "Taking over")}
    assert pid_of(tasks(site.database_url, path)[task][1]) != dead
    wait_until(lambda: sum(map(is_running, worker_pids(site.supervisor))) == 2)


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_job_outlasts_a_restart_of_the_database(site, postgres):
    path = start(site.api, LONG)
    halted, _ = freeze_in_a_task(site, path)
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
        with workers_halted(site.supervisor):
            connection.rollback()
            wait_until(lambda: not sql(site.database_url, waiting))
            connection.execute(*lock)

    assert final_rows(site.api, path) == long_rows()


@pytest.mark.parametrize(
    ("site", "database_url", "heading"),
    [("sqlite", "sqlite", "SQLite"), ("postgresql", "postgresql", "PostgreSQL")],
    indirect=["site", "database_url"],
)
def test_a_job_finishes_from_a_backup_made_while_it_ran(
    site, database_url, heading, launch, tmp_path
):
    """To the new service, the workers in the backup died in mid-task, as after `kill -9`."""
    back_up, restore = blocks("docs/deployment.md", f"Backing up {heading}")
    programs = [Postgres.programs()]
    path = start(site.api, LONG)
    once(site.api, path, lambda job: job["progress"]["done"])
    freeze_in_a_task(site, path)
    with workers_halted(site.supervisor):
        shell(back_up, tmp_path, programs=programs, database_url=site.database_url)
    assert site.api.delete(path).status_code == 204
    shell(restore, tmp_path, programs=programs, database_url=database_url)
    [(status, done)] = sql(
        database_url, "SELECT status, done FROM jobs WHERE id = :id", id=id_of(path)
    )
    assert (status, done > 0) == ("running", True)

    server = launch(database_url=database_url, job_workers=1, takeover_seconds=1).ready()
    assert final_rows(server.api, path) == long_rows()
