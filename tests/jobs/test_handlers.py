"""A worker's parts, driven by hand through moments that real processes meet only by chance."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from retcert.jobs.handlers import Handlers
from retcert.jobs.queue import TaskQueue
from retcert.jobs.recovery import MOST_DEATHS, SILENT_CHECKS, Recovery
from retcert.jobs.service import Jobs
from retcert.jobs.task import Task
from retcert.settings import Settings
from retcert.store import workers
from retcert.store.database import Database
from retcert.store.records import pack, unpack
from retcert.store.schema import migrate
from retcert.wire.jobs import NewJob
from tests.harness import wait_until
from tests.jobs.fleet import grid, sql, tasks, untimed


@pytest.fixture
def parts(database_url):
    with closing(Database(database_url)) as database:
        migrate(database)
        queue, jobs = TaskQueue(database), Jobs(database, Settings())
        yield SimpleNamespace(
            database=database,
            queue=queue,
            jobs=jobs,
            job=jobs.submit(NewJob.parse(grid(2))).id,
            perform=Handlers(database, queue, Settings()).perform,
            check=Recovery(database, queue).check,
        )


def test_a_piece_counts_once_and_is_redone_if_another_release_made_it(parts, database_url):
    for _ in range(2):
        parts.perform(Task(parts.job, "chunk", 0))
    assert parts.jobs.read(parts.job).progress.done == 1
    parts.perform(Task(parts.job, "chunk", 1))

    records = sql(database_url, "SELECT record FROM job_pieces ORDER BY chunk")
    ours, theirs = (unpack(record) for (record,) in records)
    theirs["maker"]["source"] = "an earlier release"
    for chunk, record in enumerate((ours, theirs)):
        record["piece"]["trials"][0]["rows"][0]["seed"] = 1000 + chunk
        change = "UPDATE job_pieces SET record = :record WHERE chunk = :chunk"
        sql(database_url, change, record=pack(record), chunk=chunk)
    for _ in range(2):
        parts.perform(Task(parts.job, "conclusion"))

    rows = untimed(parts.jobs.file(parts.job, "rows.csv").decode())
    assert {int(row["seed"]) for row in rows} == {0, 1, 2, 3, 1000}


def test_a_permanent_database_error_fails_the_job(parts, database_url):
    for chunk in range(2):
        parts.perform(Task(parts.job, "chunk", chunk))
    sql(database_url, "DROP TABLE job_files")
    parts.perform(Task(parts.job, "conclusion"))
    job = parts.jobs.read(parts.job)
    assert job.status == "failed"
    assert "job_files" in job.error


def test_a_task_that_dbos_gave_up_fails_its_job_unless_its_piece_is_stored(parts, database_url):
    give_up = "UPDATE dbos.workflow_status SET status = 'ERROR' WHERE workflow_uuid = :task"
    parts.perform(Task(parts.job, "chunk", 0))
    for chunk, status in enumerate(["running", "failed"]):
        sql(database_url, give_up, task=Task(parts.job, "chunk", chunk).id)
        parts.check()
        assert parts.jobs.read(parts.job).status == status


def test_only_silence_loses_a_task_and_three_deaths_fail_its_job(parts, database_url):
    task = Task(parts.job, "chunk", 1).id
    take = "UPDATE dbos.workflow_status SET status = 'PENDING', executor_id = :worker"

    def beat(worker):
        with parts.database.writing() as connection:
            workers.beat(connection, worker)

    def check(times, *living):
        for _ in range(times):
            for worker in ("watcher", *living):
                beat(worker)
            parts.check()

    def hand_to(worker):
        """As if the worker that took the task last had been this one, and were still at it."""
        wait_until(lambda: tasks(database_url, parts.job)[task] == ("SUCCESS", "watcher"))
        sql(database_url, f"{take} WHERE workflow_uuid = :task", worker=worker, task=task)

    with parts.queue.launched("watcher", lambda _: None):
        for stopped in map(str, range(MOST_DEATHS)):
            hand_to(stopped)
            check(1)
        for worker in map(str, range(MOST_DEATHS)):
            assert parts.jobs.read(parts.job).error is None
            hand_to(worker)
            check(SILENT_CHECKS + 2, worker)
            assert tasks(database_url, parts.job)[task] == ("PENDING", worker)
            check(SILENT_CHECKS)
            assert tasks(database_url, parts.job)[task] != ("PENDING", worker)

    job = parts.jobs.read(parts.job)
    assert job.status == "failed"
    assert job.error.startswith("3 workers died in piece 2")
