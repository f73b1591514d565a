"""Exit statuses that a pipeline can branch on, and errors in the command's own words."""

import io
import os
import re
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

REFUSED = 1
ERROR = 2
INTERRUPTED = 130

_QUERY_PARAMETER = re.compile(r"\b(?:column\.(?=\w+=)|(?:decimal|delimiter)=)")


def fail(message: str, status: int = ERROR) -> NoReturn:
    with suppress(OSError):
        typer.echo("\n".join(map(printable, message.split("\n"))), err=True)
    _leave(status)


def _leave(status: int) -> NoReturn:
    """Exit with this status, even if an output has closed: Python's last flush would change it."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise typer.Exit(status)


def printable(text: str) -> str:
    """Escape control characters, which other people's names may hold and a terminal obeys."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def in_options(advice: str) -> str:
    """Reword the query parameters that an error about a table names as the command's options."""
    return _QUERY_PARAMETER.sub(lambda found: f"--{found[0][:-1]} ", advice)


class Commands(TyperGroup):
    """Exits with 2 on any failure. Python and Typer use 1, which here means the answer is no."""

    def invoke(self, ctx: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A name that the locale cannot spell must not hide a decision.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (typer.Exit, typer.TyperException):
            raise
        except typer.Abort:
            fail("Nothing was done.")
        except BrokenPipeError:
            _leave(ERROR)
        except Exception as error:
            fail("\n".join(map(printable, _explained(error))))


def _explained(error: Exception) -> list[str]:
    from retcert import errors

    match error:
        case errors.InvalidRequestError() if error.problem.errors:
            return _faults(error.problem.errors, error.problem.error_count)
        case errors.UnauthorizedError():
            return ["The service needs a key that it knows. Put one in RETCERT_API_KEY."]
        case errors.OccupiedError():
            return [f"{error.args[0]} exists already. Choose another name, or add --overwrite."]
        case errors.RetcertError():
            return [str(error)]
        case OSError(strerror=str(reason)):
            return [f"{error.filename}: {reason}" if error.filename else reason]
    return "".join(traceback.format_exception(error)).splitlines()


def _faults(faults: Any, count: int) -> list[str]:
    lines = []
    for fault in faults:
        place = fault.pointer.removeprefix("/query").removeprefix("/")
        detail = in_options(fault.detail)
        lines.append(f"{place}: {detail}" if place else detail)
    return lines if count <= len(lines) else [*lines, f"and {count - len(lines)} more"]
