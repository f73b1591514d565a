"""`retcert verify`."""

from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile
from zlib import error as inflation_error

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.terminal import prose, show, show_json

_MALFORMED = (
    ArithmeticError,
    AttributeError,
    BadZipFile,
    EOFError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    inflation_error,
)


def verify(
    file: Annotated[
        Path,
        typer.Argument(help="An exported session, or JSON with `request` and `certificate`."),
    ],
    certificate: Annotated[
        Path | None,
        typer.Argument(help="The answer, when FILE is only its request (JSON or npz)."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Confirm certificates in exact arithmetic. Exits 0 if they hold, 1 if not, 2 on an error."""
    from retcert.verify.files import confirm
    from retcert.verify.refutation import RefutedError

    try:
        confirmed, message = True, f"Confirmed: {confirm(file, certificate)}."
    except RefutedError as error:
        confirmed, message = False, f"Refuted. {error}"
    except LookupError as error:
        fail(f"Cannot check {file}: something is missing from it: {error}")
    except _MALFORMED as error:
        fail(f"Cannot check {file}: {error}")
    if as_json:
        show_json({"confirmed": confirmed, "message": message})
    else:
        show(*prose(message))
    if not confirmed:
        raise typer.Exit(REFUSED)
