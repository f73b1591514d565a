"""The entry point of a worker process. It polls for jobs, and loads DBOS when one is due."""

import logging.config
import os
import pickle
import signal
import sys
import time
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from retcert import logs
from retcert.errors import UnavailableError
from retcert.parent_watch import end_with_input
from retcert.settings import Settings
from retcert.store import jobs
from retcert.store.database import Database

if TYPE_CHECKING:
    from retcert.jobs.executor import Executor

_POLL_SECONDS = 0.25
_OUTAGE_SECONDS = 2
_SHUTDOWN_SECONDS = 5

log = logging.getLogger("retcert.jobs.worker")


def main() -> NoReturn:
    settings = Settings()
    logging.config.dictConfig(logs.configuration(settings.log_level))
    sys.addaudithook(_refuse_pickles)
    status = 0
    try:
        signal.signal(signal.SIGTERM, _stop)
        end_with_input()
        # A lost worker's locks must be gone by the time that another takes its tasks over.
        database = Database(settings.database_url, idle_seconds=settings.takeover_seconds / 2)
        _work(database, settings)
    except Exception:
        log.exception("The worker failed")
        status = 1
    finally:
        # An ordinary exit would wait for the running task, which another worker will take over.
        os._exit(status)


def _work(database: Database, settings: Settings) -> NoReturn:
    @cache
    def executor() -> "Executor":
        from retcert.jobs.executor import Executor

        return Executor(database, settings)

    log.info("Waiting for jobs", extra={"fields": {"pid": os.getpid()}})
    while True:
        try:
            with database.reading() as connection:
                due = jobs.any_due(connection)
            if due:
                executor().run_until_idle()
            time.sleep(_POLL_SECONDS)
        except UnavailableError:
            time.sleep(_OUTAGE_SECONDS)


def _refuse_pickles(action: str, _: object) -> None:
    """Refuse to unpickle: whatever its serializer, DBOS loads a row that is labelled a pickle."""
    if action == "pickle.find_class":
        raise pickle.UnpicklingError("a worker loads no pickled objects")


def _stop(*_: object) -> NoReturn:
    """Unwind the main thread, which unregisters the worker. The alarm ends it if that hangs."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(_SHUTDOWN_SECONDS)
    raise SystemExit


if __name__ == "__main__":
    main()
