"""Jobs as callers see them. DBOS, httpx and the studies are imported only once they are needed."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from retcert.errors import ConflictError, InvalidInputError, NotFoundError, QueueFullError
from retcert.jobs.lifecycle import FileName, described, end
from retcert.jobs.task import Task
from retcert.settings import Settings
from retcert.store import idempotency, jobs
from retcert.store.database import Database
from retcert.store.idempotency import IdempotencyKey
from retcert.store.jobs import Job
from retcert.wire import jobs as wire
from retcert.wire.models import Request

if TYPE_CHECKING:
    from retcert.jobs.engine import Engine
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
        """The job, its tasks and the receipt are one transaction."""
        study, parameters = _validated(request)
        if request.callback_url is not None:
            from retcert.jobs.webhooks import require_allowed

            require_allowed(request.callback_url, self._settings)
        engine, total = self._engine, study.chunks(parameters)
        stored = parameters.model_dump(mode="json")
        # Alone, so that two replicas cannot both take the last place, or both use one key.
        with self._database.writing_alone() as connection:
            if (receipt := idempotency.find(connection, idempotency_key)) is not None:
                return wire.Job.model_validate(receipt)
            self._require_room(connection)
            job = jobs.create(connection, study.name, stored, total, request.callback_url)
            for chunk in range(total):
                engine.enqueue(connection, Task(job.id, "chunk", chunk))
            answer = described(job)
            idempotency.keep(connection, idempotency_key, job.id, answer.model_dump())
        return answer

    def read(self, job_id: str) -> wire.Job:
        with self._database.reading() as connection:
            return described(_found(connection, job_id))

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
        return wire.JobPage(items=[described(job) for job in found[:limit]], next=following)

    def file(self, job_id: str, name: FileName) -> bytes:
        """Byte for byte as the release that ran the job wrote it."""
        with self._database.reading() as connection:
            job = _found(connection, job_id)
            if job.status != "succeeded":
                raise ConflictError(_why_no_result(job))
            return jobs.file(connection, job, name)

    def cancel(self, job_id: str) -> wire.Job:
        """A job that has ended stays as it is."""
        engine = self._engine
        with self._database.writing() as connection:
            job = _found(connection, job_id, lock=True)
            if job.unfinished:
                job = end(connection, engine, job, "cancelled")
        engine.withdraw(job.id)
        return described(job)

    def delete(self, job_id: str) -> None:
        """The row goes last: a deletion that is cut short leaves a job to be deleted again."""
        engine = self._engine
        with self._database.writing() as connection:
            job = _found(connection, job_id, lock=True)
            # Ended and with no callback to make, it gets no more tasks.
            if job.callback_status == "pending":
                job = jobs.change(connection, job, callback_status="abandoned", due_at=None)
            if job.unfinished:
                end(connection, engine, job, "cancelled")
        engine.forget(job.id)
        with self._database.writing() as connection:
            jobs.remove(connection, job.id)
            idempotency.discard(connection, job.id)

    def queue_depth(self) -> dict[str, int]:
        """The unfinished jobs of all replicas, by status."""
        with self._database.reading() as connection:
            return jobs.count_unfinished(connection)

    @cached_property
    def _engine(self) -> "Engine":
        """Opening it may write, so not from within a transaction."""
        from retcert.jobs.engine import Engine

        return Engine(self._database)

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


def _validated(request: wire.NewJob) -> tuple["Study[Any]", Request]:
    if (study := _catalogue().get(request.study)) is None:
        problem = f"found {request.study!r:.80}, expected one of: {', '.join(_catalogue())}"
        raise InvalidInputError.at("study", problem)
    try:
        return study, study.parameters_model.parse(request.parameters)
    except InvalidInputError as error:
        raise error.under("parameters") from None


def _found(connection: Connection, job_id: str, *, lock: bool = False) -> Job:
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
