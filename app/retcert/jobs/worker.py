"""The entry point of a worker process. It polls for jobs, and loads DBOS when one is due."""

import logging.config
import os
import pickle
import signal
import sys
import threading
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from retcert import logs
from retcert.errors import UnavailableError
from retcert.settings import Settings
from retcert.store import jobs
from retcert.store.database import Database

if TYPE_CHECKING:
    from retcert.jobs.executor import Executor

_POLL_SECONDS = 0.25
_OUTAGE_SECONDS = 2
_SHUTDOWN_SECONDS = 5
_POOL_SIZE = 3
# Not more: a worker that starves while it holds SQLite's lock holds up the API too.
_NICENESS = 5

log = logging.getLogger("retcert.jobs.worker")


def main() -> NoReturn:
    """Work in a thread until SIGTERM, or until the supervisor closes this process's input."""
    settings = Settings()
    logging.config.dictConfig(logs.configuration(settings.log_level))
    sys.addaudithook(_refuse_pickles)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # On Windows, a pending read of standard input itself can block the loading of a library.
    supervisor = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    stopping = threading.Event()
    working = threading.Thread(target=_work, args=[settings, stopping], name="worker")
    working.start()
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.read(supervisor, 1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        stopping.set()
        working.join(_SHUTDOWN_SECONDS)
        # An ordinary exit would wait for the running task, which another worker will take over.
        os._exit(0)


def _work(settings: Settings, stopping: threading.Event) -> None:
    try:
        # A lost worker's locks must be gone by the time that another takes its tasks over.
        idle_seconds = settings.takeover_seconds / 2
        database = Database(settings.database_url, pool_size=_POOL_SIZE, idle_seconds=idle_seconds)
        _poll(database, settings, stopping)
    except Exception:
        log.exception("The worker failed")
        os._exit(1)


def _poll(database: Database, settings: Settings, stopping: threading.Event) -> None:
    @cache
    def executor() -> "Executor":
        from retcert.jobs.executor import Executor

        return Executor(database, settings, stopping)

    log.info("Waiting for jobs", extra={"fields": {"pid": os.getpid()}})
    while not stopping.is_set():
        try:
            with database.reading() as connection:
                due = jobs.any_due(connection)
            if due:
                executor().run_until_idle()
            stopping.wait(_POLL_SECONDS)
        except UnavailableError:
            stopping.wait(_OUTAGE_SECONDS)


def _refuse_pickles(action: str, _: object) -> None:
    """Refuse to unpickle: whatever its serializer, DBOS loads a row that is labelled a pickle."""
    if action == "pickle.find_class":
        raise pickle.UnpicklingError("a worker loads no pickled objects")


if __name__ == "__main__":
    main()
