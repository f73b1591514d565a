"""Exit statuses that a pipeline can branch on."""

import os
import sys
import traceback
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

REFUSED = 1
ERROR = 2
INTERRUPTED = 130


def fail(message: str, status: int = ERROR) -> NoReturn:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)
    raise typer.Exit(status)


def printable(text: str) -> str:
    """Names come from other people, and a terminal obeys the control characters in them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class Commands(TyperGroup):
    """Python and Typer both exit with 1 on a failure, which a pipeline would take for a verdict."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (typer.Exit, typer.TyperException):
            raise
        except typer.Abort:
            fail("Nothing was done.")
        except BrokenPipeError:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(ERROR) from None
        except Exception as error:
            fail(_explained(error))


def _explained(error: Exception) -> str:
    from retcert.errors import RetcertError

    if isinstance(error, RetcertError):
        return printable(str(error))
    if isinstance(error, OSError) and error.filename:
        return printable(f"{error.filename}: {error.strerror}")
    return "".join(traceback.format_exception(error)).rstrip()
