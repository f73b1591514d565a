"""`retcert verify`: runs the exact checker on files, and prints what it confirmed."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail, printable
from retcert.cli.progress import working
from retcert.cli.terminal import prose, show, show_json


def verify(
    file: Annotated[
        Path,
        typer.Argument(help="An export, an attestation, a table, or what `certify --save` wrote."),
    ],
    second: Annotated[
        Path | None,
        typer.Argument(
            help="The answer to a request in FILE, or the export behind an attestation or a table."
        ),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(help="The public key, in PEM, that must have signed it.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A model.safetensors that must be the certified one.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Confirm certificates in exact arithmetic. Exits 0 if they hold, 1 if not, 2 on an error."""
    from retcert.verify.files import confirm
    from retcert.verify.refutation import MalformedError, RefutedError

    try:
        with working("Checking") as advance:
            found = confirm(file, second, key, model, advance)
        confirmed, message, facts = True, f"Confirmed: {found.summary}.", found.facts
    except (MalformedError, FloatingPointError) as error:
        fail(printable(f"Cannot check {file}: {error}"))
    except RefutedError as error:
        confirmed, message, facts = False, f"Refuted. {error}", {}
    if as_json:
        show_json({"confirmed": confirmed, "message": message} | facts)
    else:
        rows = list(_rows(facts))
        width = max((len(label) for label, _ in rows), default=0)
        show(*prose(message), *(printable(f"  {label:{width}}  {text}") for label, text in rows))
    if not confirmed:
        raise typer.Exit(REFUSED)


def _rows(facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each fact. Numbers and digests are given in full."""
    for name, value in facts.items():
        if name == "sha256":
            yield from ((f"SHA-256 of {array}", digest) for array, digest in value.items())
        elif name == "protected":
            yield from ((name, _worded(promise)) for promise in value or ["nothing"])
        elif value is not None:
            yield name, _worded(value)


def _worded(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {_worded(part)}" for name, part in value.items())
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
