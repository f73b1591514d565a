"""The durable task queue: a thin wrapper around DBOS.

Each task is a workflow with the id `JOB/KIND/NUMBER`. None waits for another: the transaction that
completes one stage queues the next. All that a caller can read is in our own tables.
"""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions, error
from sqlalchemy import Connection, exc

from retcert.errors import UnavailableError
from retcert.jobs.task import Kind, Task
from retcert.store.database import Database, outages_translated

_WORKFLOW = "task"
_APPLICATION = "retcert"
# By default a hash of the source, which would strand the queued tasks at every upgrade.
_APPLICATION_VERSION = "1"
_STUDIES, _CALLBACKS = "studies", "callbacks"
_ROUTINE = re.compile("recorded outcome|Executor accessed before DBOS was launched")


class Claim(NamedTuple):
    """A task that a worker has begun and not finished."""

    task: Task
    worker: str
    attempts: int
    """How many workers have begun it. All but the last have died."""


class TaskQueue:
    """Opening the queue creates or migrates DBOS's tables, one process at a time."""

    def __init__(self, database: Database) -> None:
        logging.getLogger("dbos").addFilter(_is_worth_logging)
        try:
            with outages_translated(), database.backend.library_migration():
                DBOS.migrate(database.url.render_as_string(hide_password=False))
        except error.DBOSInitializationError as cause:
            raise UnavailableError("The job queue is being set up. Try again shortly.") from cause
        self._engine = database.backend.library_engine
        self._client = DBOSClient(
            system_database_engine=self._engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=_APPLICATION,
            lazy=True,
            retry_connection_errors=False,
        )

    def enqueue(self, connection: Connection, task: Task, delay_seconds: float = 0) -> None:
        """Queue the task, in the caller's transaction."""
        options: EnqueueOptions = {
            "workflow_name": _WORKFLOW,
            "workflow_id": task.id,
            "queue_name": _CALLBACKS if task.kind == "callback" else _STUDIES,
            "app_version": _APPLICATION_VERSION,
            # A job that is all but done does not wait for the chunks of later ones.
            "priority": 2 if task.kind == "chunk" else 1,
        }
        if delay_seconds:
            options["delay_seconds"] = delay_seconds
        self._client.enqueue_in_transaction(connection, options, *task)

    @outages_translated()
    def cancel_chunks(self, job_id: str) -> None:
        """Cancel those of the job's chunks that no worker has begun."""
        self._client.cancel_workflows(self._ids(f"{job_id}/chunk/", "ENQUEUED"))

    @outages_translated()
    def delete_tasks(self, job_id: str) -> None:
        self._client.delete_workflows(self._ids(f"{job_id}/"))

    @outages_translated()
    def claims(self) -> list[Claim]:
        pending = self._client.list_workflows(
            name=_WORKFLOW, status="PENDING", load_input=False, load_output=False
        )
        return [
            Claim(Task.from_id(w.workflow_id), str(w.executor_id), w.recovery_attempts or 0)
            for w in pending
        ]

    @outages_translated()
    def failed_tasks(self) -> set[Task]:
        """Return the tasks that DBOS has given up, and will not run again."""
        return set(map(Task.from_id, self._ids("", "ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")))

    @outages_translated()
    def resume(self, task: Task) -> None:
        """Requeue a task, unless its job has just been deleted, and reset its attempts."""
        with suppress(error.DBOSNonExistentWorkflowError):
            self._client.resume_workflow(task.id)

    @outages_translated()
    def recover(self, worker: str) -> None:
        """Requeue a dead worker's tasks, and keep their attempts. DBOS must be `launched`."""
        DBOS.recover_workflows([worker])

    @contextmanager
    def launched(self, worker: str, perform: Callable[[Task], None]) -> Iterator[None]:
        """Within the block, this process takes tasks from the queues."""
        try:
            self._launch(worker, perform)
            yield
        except Exception:
            DBOS.destroy(destroy_registry=True)
            raise
        # Not on SystemExit: halting can take seconds, and the process is about to end.
        DBOS.destroy(destroy_registry=True)

    @outages_translated()
    def _launch(self, worker: str, perform: Callable[[Task], None]) -> None:
        @DBOS.workflow(name=_WORKFLOW)
        def workflow(job: str, kind: Kind, number: int) -> None:
            DBOS.run_step({"name": kind}, perform, Task(job, kind, number))

        # One chunk at a time, as threads would share a core. A callback mostly waits.
        self._client.register_queue(_STUDIES, worker_concurrency=1, polling_interval_sec=0.03)
        self._client.register_queue(_CALLBACKS, worker_concurrency=8, polling_interval_sec=0.25)
        config: DBOSConfig = {
            "name": _APPLICATION,
            "application_version": _APPLICATION_VERSION,
            "executor_id": worker,
            "system_database_engine": self._engine,
            "serializer": DBOSPortableJSONSerializer(),
            "run_migrations": False,
            "enable_otlp": False,
            "log_level": "WARNING",
            # LISTEN would need a connection of its own, and no pooler in between.
            "use_listen_notify": False,
            # Nothing is sent, but halting waits for the listener's next look.
            "notification_listener_polling_interval_sec": 0.1,
        }
        DBOS(config=config)
        DBOS.launch()

    def _ids(self, prefix: str, *statuses: str) -> list[str]:
        workflows = self._client.list_workflows(
            name=_WORKFLOW,
            workflow_id_prefix=prefix or None,
            status=list(statuses) or None,
            load_input=False,
            load_output=False,
        )
        return [workflow.workflow_id for workflow in workflows]


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Drop DBOS's errors about tasks that were cancelled, deleted, taken over or cut short."""
    cause = record.exc_info[1] if record.exc_info else None
    if isinstance(cause, exc.OperationalError | exc.InterfaceError):
        record.exc_info = None
    withdrawn = error.DBOSNonExistentWorkflowError | error.DBOSAwaitedWorkflowCancelledError
    return not isinstance(cause, withdrawn) and not _ROUTINE.search(record.getMessage())
