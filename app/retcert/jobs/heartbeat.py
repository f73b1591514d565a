"""The spells in which a worker runs DBOS.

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
from retcert.jobs.engine import Engine
from retcert.jobs.handlers import Duties
from retcert.jobs.recovery import SILENT_ROUNDS, Lookout
from retcert.jobs.task import Task
from retcert.settings import Settings
from retcert.store import workers
from retcert.store.database import Database

log = logging.getLogger(__name__)


class Shifts:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._linger_seconds = settings.takeover_seconds
        self._round_seconds = settings.takeover_seconds / SILENT_ROUNDS
        self._engine = Engine(database)
        self._duties = Duties(database, self._engine, settings)
        self._lookout = Lookout(database, self._engine)
        self._busy_threads: set[int] = set()
        self._last_busy = 0.0

    def work_one(self) -> None:
        """Returns when no task has come for a while.

        It does so even with jobs waiting, and every shift has a new name. So whatever an outage
        has left stuck under the old one is taken over, like the tasks of any worker that has gone.
        """
        name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(4)}"
        try:
            self._beat(name)
            with self._engine.launched(name, self._perform):
                log.info("On shift", extra={"fields": {"worker": name}})
                self._last_busy = time.monotonic()
                while self._busy_threads or self._idle_seconds() < self._linger_seconds:
                    with suppress(UnavailableError):
                        self._beat(name)
                        self._lookout.make_round()
                    time.sleep(self._round_seconds)
        finally:
            with suppress(UnavailableError), self._database.writing() as connection:
                workers.strike_off(connection, name)
        log.info("Off shift", extra={"fields": {"worker": name}})

    def _idle_seconds(self) -> float:
        return time.monotonic() - self._last_busy

    def _beat(self, name: str) -> None:
        with self._database.writing() as connection:
            workers.beat(connection, name)

    def _perform(self, task: Task) -> None:
        self._busy_threads.add(threading.get_ident())
        try:
            self._duties.perform(task)
        finally:
            self._last_busy = time.monotonic()
            self._busy_threads.remove(threading.get_ident())
