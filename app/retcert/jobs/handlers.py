"""The handlers of the three kinds of task: run a chunk, write the report, send a callback.

A task may be run twice, even by two workers at once. A handler works without a lock, then locks
its job and stores the outcome only if that is still wanted.
"""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from retcert.errors import RetcertError, UnavailableError
from retcert.jobs import webhooks
from retcert.jobs.lifecycle import (
    FileName,
    describe,
    end,
    give_up,
    is_next_callback,
    lock_if_unfinished,
)
from retcert.jobs.queue import TaskQueue
from retcert.jobs.task import Task
from retcert.rounding import require_standard_arithmetic
from retcert.settings import Settings
from retcert.store import jobs
from retcert.store.database import Database
from retcert.store.jobs import Job
from retcert.store.records import Record
from retcert.studies import provenance
from retcert.studies.catalogue import STUDIES
from retcert.studies.study import Study
from retcert.wire.formats import json
from retcert.wire.models import Request

_MOST_ERROR_CHARACTERS = 1000
_RETRY_SECONDS = 3

log = logging.getLogger(__name__)


class Handlers:
    def __init__(self, database: Database, queue: TaskQueue, settings: Settings) -> None:
        require_standard_arithmetic()
        self._database = database
        self._queue = queue
        self._settings = settings
        self._provenance: Record = {"source": provenance.source_hash(), **provenance.versions()}

    def perform(self, task: Task) -> None:
        """Handle the task. An outage is waited out, and any other error gives the task up.

        DBOS's own retries would keep every error, and the piece in its traceback, in memory.
        """
        try:
            _outlast_outages(lambda: self._attempt(task))
        except Exception as error:
            log.exception("A task failed", extra={"fields": {"task": task.id}})
            why = _explained(task, error)
            _outlast_outages(lambda: give_up(self._database, self._queue, task, why))

    def _attempt(self, task: Task) -> None:
        with self._database.reading() as connection:
            job = jobs.find(connection, task.job)
        if job is None:
            return
        if task.kind == "callback":
            self._call_back(job, task.number)
        elif job.unfinished and task.kind == "chunk":
            self._run_chunk(job, task.number)
        elif job.unfinished:
            self._conclude(job)

    def _run_chunk(self, job: Job, chunk: int) -> None:
        if job.status == "queued":
            with self._database.writing() as connection:
                if (locked := lock_if_unfinished(connection, job.id)) and locked.status == "queued":
                    jobs.change(connection, locked, status="running", started_at=time.time())
        study, parameters = _load_study(job)
        record = {"maker": self._provenance, "piece": study.run(parameters, chunk)}
        with self._database.writing() as connection:
            locked = lock_if_unfinished(connection, job.id)
            if locked is None or jobs.has_piece(connection, locked, chunk):
                return
            if jobs.add_piece(connection, locked, chunk, record).done == job.total:
                self._queue.enqueue(connection, Task(job.id, "conclusion"))

    def _conclude(self, job: Job) -> None:
        with self._database.reading() as connection:
            records = jobs.pieces(connection, job)
        if not records:
            return  # The job has just ended.
        study, parameters = _load_study(job)
        # Pieces from other source or libraries are redone, so that the result's protocol is true.
        pieces = [
            each["piece"] if each["maker"] == self._provenance else study.run(parameters, chunk)
            for chunk, each in enumerate(records)
        ]
        origin = f"Job {job.id}, finished {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        products = study.conclude(parameters, pieces, origin)
        files: dict[FileName, bytes] = {
            "result": json.encode(products.result.model_dump()),
            "rows.csv": products.rows_csv,
            "arrays.npz": products.arrays_npz,
            "report": products.report_html.encode(),
        }
        with self._database.writing() as connection:
            if locked := lock_if_unfinished(connection, job.id):
                jobs.add_files(connection, locked, files.items())
                end(connection, self._queue, locked, "succeeded")

    def _call_back(self, job: Job, attempt: int) -> None:
        if job.callback_url is None or not is_next_callback(job, attempt):
            return
        failure = webhooks.send(describe(job), job.callback_url, self._settings)
        if failure is not None:
            fields = {"job": job.id, "attempt": attempt + 1, "trouble": failure.reason}
            log.warning("A callback failed", extra={"fields": fields})
        pauses = self._settings.webhook_retry_seconds
        with self._database.writing() as connection:
            locked = jobs.find(connection, job.id, lock=True)
            if locked is None or not is_next_callback(locked, attempt):
                return
            locked = jobs.change(connection, locked, callback_attempts=attempt + 1)
            if failure is not None and not failure.final and attempt < len(pauses):
                pause = max(pauses[attempt], failure.retry_after)
                retry = Task(job.id, "callback", attempt + 1)
                self._queue.enqueue(connection, retry, pause)
                jobs.change(connection, locked, due_at=time.time() + pause)
            else:
                status = "delivered" if failure is None else "abandoned"
                jobs.change(connection, locked, callback_status=status, due_at=None)


def _outlast_outages(action: Callable[[], None]) -> None:
    while True:
        try:
            return action()
        except UnavailableError:
            time.sleep(_RETRY_SECONDS)


def _explained(task: Task, error: BaseException) -> str:
    # The driver's own error, without the statement.
    error = getattr(error, "orig", None) or error
    # PostgreSQL stores no NUL, and neither database a lone surrogate.
    text = "".join(c if c.isprintable() else " " for c in str(error)[:_MOST_ERROR_CHARACTERS])
    return f"{type(error).__name__} in {task.label}: {text}"


def _load_study(job: Job) -> tuple[Study[Any], Request]:
    if (study := STUDIES.get(job.study)) is None:
        raise RetcertError(f"the worker runs a release that has no study {job.study!r}")
    parameters = study.parameters_model.parse(job.parameters)
    if study.chunks(parameters) != job.total:
        raise RetcertError("the job was started by a release that divides this study differently")
    return study, parameters
