"""Submits, lists, cancels and deletes jobs, for the API.

DBOS, httpx and the studies are slow to import, so they are imported only once they are needed.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from retcert.errors import ConflictError, InvalidInputError, NotFoundError, QueueFullError
from retcert.jobs.lifecycle import FileName, describe, end
from retcert.jobs.task import Task
from retcert.settings import Settings
from retcert.store import idempotency, jobs
from retcert.store.database import Database
from retcert.store.idempotency import IdempotencyKey
from retcert.store.jobs import Job
from retcert.store.purging import purge
from retcert.wire import jobs as wire
from retcert.wire.models import Request

if TYPE_CHECKING:
    from retcert.jobs.queue import TaskQueue
    from retcert.studies.study import Study


class Jobs:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings

    def studies(self) -> wire.StudyList:
        items = [
            wire.Study(
                name=study.name,
                description=study.description,
                parameters=study.parameters_model.parse({}).model_dump(mode="json"),
                parameters_schema=study.parameters_model.model_json_schema(),
            )
            for study in _catalogue().values()
        ]
        return wire.StudyList(items=items)

    def submit(
        self, request: wire.NewJob, idempotency_key: IdempotencyKey | None = None
    ) -> wire.Job:
        """Store the job, its tasks and the idempotency receipt in one transaction."""
        study, parameters = _parse(request)
        if request.callback_url is not None:
            from retcert.jobs.webhooks import require_allowed

            require_allowed(request.callback_url, self._settings)
        queue, total = self._queue, study.chunks(parameters)
        stored = parameters.model_dump(mode="json")
        # Exclusive, so that two replicas cannot both take the last place, or both use one key.
        with self._database.writing_exclusively() as connection:
            if (receipt := idempotency.find(connection, idempotency_key)) is not None:
                return wire.Job.model_validate(receipt)
            self._require_room(connection)
            job = jobs.create(connection, study.name, stored, total, request.callback_url)
            for chunk in range(total):
                queue.enqueue(connection, Task(job.id, "chunk", chunk))
            answer = describe(job)
            idempotency.keep(connection, idempotency_key, job.id, answer.model_dump())
        return answer

    def read(self, job_id: str) -> wire.Job:
        with self._database.reading() as connection:
            return describe(_require_job(connection, job_id))

    def listing(
        self,
        cursor: int,
        limit: int,
        status: wire.Status | None = None,
        *,
        newest_first: bool = False,
    ) -> wire.JobPage:
        with self._database.reading() as connection:
            found = jobs.page(connection, cursor, limit + 1, status, newest_first=newest_first)
        following = str(found[-2].number) if len(found) > limit else None
        return wire.JobPage(items=[describe(job) for job in found[:limit]], next=following)

    def file(self, job_id: str, name: FileName) -> bytes:
        """Return the file byte for byte as the release that ran the job wrote it."""
        with self._database.reading() as connection:
            job = _require_job(connection, job_id)
            if job.status != "succeeded":
                raise ConflictError(_why_no_result(job))
            return jobs.file(connection, job, name)

    def cancel(self, job_id: str) -> wire.Job:
        """Cancel the job, unless it has ended."""
        queue = self._queue
        with self._database.writing() as connection:
            job = _require_job(connection, job_id, lock=True)
            if job.unfinished:
                job = end(connection, queue, job, "cancelled")
        queue.cancel_chunks(job.id)
        return describe(job)

    def delete(self, job_id: str) -> None:
        """Delete the job's tasks and then its row, so that a deletion cut short can be repeated."""
        queue = self._queue
        with self._database.writing(use_reserve=True) as connection:
            job = _require_job(connection, job_id, lock=True)
            # Ended and with no callback to make, it gets no more tasks.
            if job.callback_status == "pending":
                job = jobs.change(connection, job, callback_status="abandoned", due_at=None)
            if job.unfinished:
                end(connection, queue, job, "cancelled")
        queue.delete_tasks(job.id)
        with self._database.writing(use_reserve=True) as connection:
            jobs.remove(connection, job.id)
            idempotency.discard(connection, job.id)
        purge(self._database)

    def queue_depth(self) -> dict[str, int]:
        """Count the unfinished jobs of all replicas, by status."""
        with self._database.reading() as connection:
            return jobs.count_unfinished(connection)

    @cached_property
    def _queue(self) -> "TaskQueue":
        """The task queue. Opening it may write, so first use it outside any transaction."""
        from retcert.jobs.queue import TaskQueue

        return TaskQueue(self._database)

    def _require_room(self, connection: Connection) -> None:
        most = self._settings.max_unfinished_jobs
        if sum(jobs.count_unfinished(connection).values()) >= most:
            raise QueueFullError(
                f"The queue is full, at {most} unfinished jobs. Send the request again when one"
                " has ended, or cancel one."
            )


def _catalogue() -> dict[str, "Study[Any]"]:
    from retcert.studies.catalogue import STUDIES

    return STUDIES


def _parse(request: wire.NewJob) -> tuple["Study[Any]", Request]:
    if (study := _catalogue().get(request.study)) is None:
        problem = f"found {request.study!r:.80}, expected one of: {', '.join(_catalogue())}"
        raise InvalidInputError.at("study", problem)
    try:
        return study, study.parameters_model.parse(request.parameters)
    except InvalidInputError as error:
        raise error.under("parameters") from None


def _require_job(connection: Connection, job_id: str, *, lock: bool = False) -> Job:
    if (job := jobs.find(connection, job_id, lock=lock)) is None:
        raise NotFoundError(f"There is no job {job_id!r:.80}")
    return job


def _why_no_result(job: Job) -> str:
    if job.unfinished:
        return (
            f"The job is {job.status}, with {job.done} of {job.total} pieces done."
            " Ask again when its status is succeeded."
        )
    if job.status == "failed":
        return f"The job failed, and has no result: {job.error}"
    return "The job was cancelled, and has no result."
