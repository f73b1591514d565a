"""Finds workers that have stopped or died, requeues their tasks, and ends jobs that cannot go on.

DBOS can recover a dead worker's tasks, but does not notice that it has died. Silence is counted in
checks, not by a clock. So machines need not agree on the time, and no worker is taken for dead
during an outage, which stops the checks as well.
"""

import logging
from collections import Counter

from sqlalchemy.exc import DBAPIError

from retcert.jobs.lifecycle import give_up
from retcert.jobs.queue import TaskQueue
from retcert.jobs.task import Task
from retcert.store import workers
from retcert.store.database import Database

SILENT_CHECKS = 10
MOST_DEATHS = 3

log = logging.getLogger(__name__)


class Recovery:
    def __init__(self, database: Database, queue: TaskQueue) -> None:
        self._database = database
        self._queue = queue
        self._checks: Counter[tuple[str, int]] = Counter()
        """For each (worker, heartbeat count), how many checks in a row have found it."""
        self._given_up: set[Task] = set()

    def check(self) -> None:
        """Requeue the tasks of every worker that has unregistered, or been silent for too long."""
        # The tasks are read first, as a worker registers before it takes one.
        claims = self._queue.claims()
        with self._database.reading() as connection:
            beats = workers.heartbeats(connection)
        self._checks = Counter({seen: self._checks[seen] + 1 for seen in beats.items()})
        dead = [worker for (worker, _), checks in self._checks.items() if checks > SILENT_CHECKS]
        for task, worker, attempts in claims:
            if worker in dead or worker not in beats:
                log.info("Taking over", extra={"fields": {"task": task.id, "from": worker}})
            if worker not in beats:
                self._queue.resume(task)
            elif worker in dead and attempts >= MOST_DEATHS:
                cause = "It may need more memory than they have."
                self._give_up(task, f"{MOST_DEATHS} workers died in {task.label}. {cause}")
        for worker in dead:
            log.warning("A worker has gone silent", extra={"fields": {"worker": worker}})
            self._queue.recover(worker)
            with self._database.writing() as connection:
                workers.unregister(connection, worker)
        for task in self._queue.failed_tasks() - self._given_up:
            self._give_up(task, f"The queue could not run {task.label}. The log has the cause.")

    def _give_up(self, task: Task, why: str) -> None:
        try:
            give_up(self._database, self._queue, task, why)
        except DBAPIError:
            # It is no outage, so trying again would fail again, and keep other jobs waiting.
            log.exception("Cannot record that a task failed", extra={"fields": {"task": task.id}})
        self._given_up.add(task)
