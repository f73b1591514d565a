"""Runs DBOS in a worker while there are tasks, and sends the worker's heartbeats.

A launched DBOS writes every second even with nothing to do, and on SQLite each write takes the lock
that commits need. So it runs only while there is work.
"""

import logging
import os
import secrets
import socket
import threading
import time
from contextlib import suppress

from retcert.errors import UnavailableError
from retcert.jobs.handlers import Handlers
from retcert.jobs.queue import TaskQueue
from retcert.jobs.recovery import SILENT_CHECKS, Recovery
from retcert.jobs.task import Task
from retcert.settings import Settings
from retcert.store import workers
from retcert.store.database import Database

log = logging.getLogger(__name__)


class Executor:
    def __init__(self, database: Database, settings: Settings, stopping: threading.Event) -> None:
        self._database = database
        self._stopping = stopping
        self._idle_limit_seconds = settings.takeover_seconds
        self._beat_seconds = settings.takeover_seconds / SILENT_CHECKS
        self._queue = TaskQueue(database)
        self._handlers = Handlers(database, self._queue, settings)
        self._recovery = Recovery(database, self._queue)
        self._busy_threads: set[int] = set()
        self._last_busy = 0.0

    def run_until_idle(self) -> None:
        """Take tasks from the queue, and return when none has come for a while.

        This returns even with jobs waiting, and each run registers under a new name. So a task that
        an outage has left stuck under the old name is taken over, like any stopped worker's.
        Once `stopping` is set, `SystemExit` ends the calling thread.
        """
        name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(4)}"
        try:
            self._beat(name)
            with self._queue.launched(name, self._perform):
                log.info("Taking tasks", extra={"fields": {"worker": name}})
                self._last_busy = time.monotonic()
                while self._busy_threads or self._idle_seconds() < self._idle_limit_seconds:
                    with suppress(UnavailableError):
                        self._beat(name)
                        self._recovery.check()
                    if self._stopping.wait(self._beat_seconds):
                        raise SystemExit
        finally:
            with suppress(UnavailableError), self._database.writing() as connection:
                workers.unregister(connection, name)
        log.info("Idle", extra={"fields": {"worker": name}})

    def _idle_seconds(self) -> float:
        return time.monotonic() - self._last_busy

    def _beat(self, name: str) -> None:
        with self._database.writing() as connection:
            workers.beat(connection, name)

    def _perform(self, task: Task) -> None:
        self._busy_threads.add(threading.get_ident())
        try:
            self._handlers.perform(task)
        finally:
            self._last_busy = time.monotonic()
            self._busy_threads.remove(threading.get_ident())
