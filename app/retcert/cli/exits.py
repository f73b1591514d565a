"""Exit statuses that a pipeline can branch on."""

from typing import NoReturn

import typer

REFUSED = 1
ERROR = 2


def fail(message: str, status: int = ERROR) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(status)
