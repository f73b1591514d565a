"""The process that runs jobs. Until one is due, it only reads, and has imported little."""

import logging.config
import os
import pickle
import signal
import sys
import time
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

from sqlalchemy import Pool, event

from retcert import logs
from retcert.errors import UnavailableError
from retcert.parent_watch import end_with_input
from retcert.settings import Settings
from retcert.store import jobs
from retcert.store.database import Database

if TYPE_CHECKING:
    from retcert.jobs.heartbeat import Shifts

_LOOK_SECONDS = 0.25
_OUTAGE_SECONDS = 2
_SIGN_OFF_SECONDS = 5

log = logging.getLogger("retcert.jobs.worker")


def main() -> NoReturn:
    settings = Settings()
    logging.config.dictConfig(logs.configuration(settings.log_level))
    sys.addaudithook(_refuse_pickles)
    status = 0
    try:
        signal.signal(signal.SIGTERM, _stop)
        end_with_input()
        database = Database(settings.database_url)
        if database.url.get_backend_name() == "postgresql":
            _lose_locks_after(settings.takeover_seconds / 2)
        _work(database, settings)
    except Exception:
        log.exception("The worker failed")
        status = 1
    finally:
        # An ordinary exit would wait for the running task, which another worker will take over.
        os._exit(status)


def _work(database: Database, settings: Settings) -> NoReturn:
    @cache
    def shifts() -> "Shifts":
        from retcert.jobs.heartbeat import Shifts

        return Shifts(database, settings)

    log.info("Waiting for jobs", extra={"fields": {"pid": os.getpid()}})
    while True:
        try:
            with database.reading() as connection:
                due = jobs.any_due(connection)
            if due:
                shifts().work_one()
            time.sleep(_LOOK_SECONDS)
        except UnavailableError:
            time.sleep(_OUTAGE_SECONDS)


def _lose_locks_after(silent_seconds: float) -> None:
    """Else a machine that is lost in mid-transaction would keep its job locked for hours."""

    @event.listens_for(Pool, "connect")
    def limit(connection: Any, _: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{silent_seconds}s'")
        connection.commit()


def _refuse_pickles(action: str, _: object) -> None:
    """Whatever serializer it is given, DBOS would load a row that is labelled as a pickle."""
    if action == "pickle.find_class":
        raise pickle.UnpicklingError("a worker loads no pickled objects")


def _stop(*_: object) -> NoReturn:
    """Unwinds the main thread, which signs off on its way. The alarm ends it if that hangs."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(_SIGN_OFF_SECONDS)
    raise SystemExit


if __name__ == "__main__":
    main()
