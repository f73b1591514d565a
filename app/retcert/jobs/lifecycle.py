"""Describing, locking and ending a job, for both the API and the workers."""

import time
from typing import TYPE_CHECKING, Literal, TypeAlias

from sqlalchemy import Connection

from retcert.jobs.task import Task
from retcert.store import jobs
from retcert.store.database import Database
from retcert.store.jobs import Job
from retcert.wire import jobs as wire

if TYPE_CHECKING:
    from retcert.jobs.queue import TaskQueue

FileName: TypeAlias = Literal["result", "rows.csv", "arrays.npz", "report"]


def describe(job: Job) -> wire.Job:
    callback = job.callback_status and {
        "status": job.callback_status,
        "attempts": job.callback_attempts,
    }
    return wire.Job.model_validate(job._asdict() | {"progress": job, "callback": callback})


def lock_if_unfinished(connection: Connection, job_id: str) -> Job | None:
    job = jobs.find(connection, job_id, lock=True)
    return job if job and job.unfinished else None


def is_next_callback(job: Job, attempt: int) -> bool:
    return job.callback_status == "pending" and job.callback_attempts == attempt


def give_up(database: Database, queue: "TaskQueue", task: Task, why: str) -> None:
    """Fail the job of a task that cannot be done, or abandon its callback if that is the task."""
    with database.writing() as connection:
        job = jobs.find(connection, task.job, lock=True)
        if job is None or (task.kind == "chunk" and jobs.has_piece(connection, job, task.number)):
            return
        if job.unfinished:
            end(connection, queue, job, "failed", why)
        elif task.kind == "callback" and is_next_callback(job, task.number):
            jobs.change(connection, job, callback_status="abandoned", due_at=None)
    queue.cancel_chunks(task.job)


def end(
    connection: Connection,
    queue: "TaskQueue",
    job: Job,
    status: wire.Status,
    error: str | None = None,
) -> Job:
    """End a locked, unfinished job, and queue its callback in the same transaction."""
    now, calls_back = time.time(), job.callback_status == "pending"
    jobs.discard_pieces(connection, job)
    if calls_back:
        queue.enqueue(connection, Task(job.id, "callback"))
    due_at = now if calls_back else None
    return jobs.change(connection, job, status=status, error=error, finished_at=now, due_at=due_at)
