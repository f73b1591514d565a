"""The commands `serve`, `worker`, `backup` and `openapi`."""

import math
import os
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from retcert.cli.exits import fail

if TYPE_CHECKING:
    from retcert.settings import Settings
    from retcert.store.database import Database

_INSUFFICIENT_PRIVILEGE = "42501"


def serve(
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs RETCERT_API_KEYS.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
) -> None:
    """Start the service. Settings come from RETCERT_ variables in the environment."""
    import uvicorn

    from retcert import logs
    from retcert.api.protocol import HttpProtocol
    from retcert.wire.loopback import is_loopback

    settings = _read_settings()
    if not settings.has_keys and not is_loopback(host):
        fail(f"Set RETCERT_API_KEYS to listen on {host}: without keys, anyone there could write.")
    _prepare(settings)
    with (
        _job_workers(settings.job_workers),
        TemporaryDirectory(prefix="retcert-metrics-") if workers > 1 else nullcontext() as folder,
    ):
        if folder is not None:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        uvicorn.run(
            "retcert.api.app:create_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            http=HttpProtocol,
            ws="none",
            server_header=False,
            access_log=False,
            log_config=logs.configuration(settings.log_level),
            # Parsing a very large body holds the interpreter, and must not pass for a hang.
            timeout_worker_healthcheck=120,
            # A caller that has stopped reading would keep the service from ever ending.
            timeout_graceful_shutdown=math.ceil(2 * settings.stall_seconds),
        )


def worker(
    processes: Annotated[
        int | None,
        typer.Option(min=1, help="By default RETCERT_JOB_WORKERS, and at least one."),
    ] = None,
) -> None:
    """Run jobs from the database that RETCERT_DATABASE_URL names, and serve no requests."""
    settings = _read_settings()
    _prepare(settings)
    with _job_workers(processes or settings.job_workers or 1):
        while True:
            time.sleep(3600)  # On Windows, Ctrl-C would not interrupt a wait for a lock.


def backup(file: Annotated[Path, typer.Argument(help="Must not exist yet.")]) -> None:
    """Copy the SQLite database to FILE. The service may be running."""
    with _database(_read_settings()) as database:
        database.backend.copy_to(file)


def openapi() -> None:
    """Print the API's description as YAML."""

    from retcert.api.app import create_app
    from retcert.api.openapi import to_yaml

    typer.echo(to_yaml(create_app().openapi()), nl=False)


def _read_settings() -> "Settings":
    from pydantic import ValidationError

    from retcert.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        fail("\n".join(f"RETCERT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()))


def _prepare(settings: "Settings") -> None:
    import logging.config

    from retcert import logs
    from retcert.errors import UnavailableError
    from retcert.rounding import require_standard_arithmetic
    from retcert.store.purging import purge
    from retcert.store.schema import migrate

    require_standard_arithmetic()
    with _database(settings) as database:
        migrate(database)
        with suppress(UnavailableError):
            purge(database)
        typer.echo(f"State is kept in {database.url.set(query={})}", err=True)
    logging.config.dictConfig(logs.configuration(settings.log_level))


@contextmanager
def _job_workers(count: int) -> Iterator[None]:
    """Run job workers. SIGTERM ends the block like Ctrl-C, so that they hand back their tasks."""
    from retcert.jobs.supervisor import supervised_workers

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), supervised_workers(count):
        yield


@contextmanager
def _database(settings: "Settings") -> Iterator["Database"]:
    """Open the database, or exit with one line that says why it cannot be used."""
    import sqlite3

    from sqlalchemy.exc import DBAPIError

    from retcert.errors import StartupError, UnavailableError
    from retcert.store.database import Database

    try:
        with closing(Database(settings.database_url)) as database:
            yield database
    except StartupError as error:
        fail(str(error))
    except (UnavailableError, DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.__cause__ or error
        cause = getattr(cause, "orig", cause)
        message = f"Cannot use the database: {' '.join(str(cause).partition('LINE')[0].split())}"
        if getattr(cause, "sqlstate", None) == _INSUFFICIENT_PRIVILEGE:
            message += ". The role needs CREATE on the database, and on its schema public."
        fail(message)
