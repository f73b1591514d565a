"""The arguments and options that several commands share, and the client that they lead to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from retcert.cli.exits import fail

if TYPE_CHECKING:
    from retcert.client import Client

_SERVICE = "Service"
_TERMS = "Conditions"
CSV = "Reading a CSV file"

SessionId = Annotated[str, typer.Argument(metavar="ID", help="The session's id.")]
RequestFile = Annotated[
    Path | None,
    typer.Argument(
        help="The request's fields, as JSON, npz or safetensors. Options take precedence."
    ),
]
Url = Annotated[
    str | None,
    typer.Option(
        help="By default RETCERT_URL, or else http://127.0.0.1:8000. The key is RETCERT_API_KEY.",
        rich_help_panel=_SERVICE,
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")]
Name = Annotated[str | None, typer.Option(help="A name for people to know the session by.")]
Note = Annotated[str | None, typer.Option(help="A short text for history to keep.")]
Version = Annotated[int | None, typer.Option(min=0, help="By default the present version.")]

Coefficients = Annotated[Path | None, typer.Option(help="A file of them; by default zeros.")]
SaveCoefficients = Annotated[Path | None, typer.Option(help="Write them here, as .npy.")]
Old = Annotated[Path | None, typer.Option(help="A file of the weights that are to be replaced.")]
New = Annotated[Path | None, typer.Option(help="A file of the whole new weights, as they ship.")]
Rho = Annotated[float | None, typer.Option(help="The radius of the ball of shifts.")]
Eta = Annotated[float | None, typer.Option(help="The norm of an operator that is not modelled.")]
OnExcess = Annotated[
    Literal["reject", "scale", "project"] | None,
    typer.Option(help="What to do with an update that is too large. By default, reject it."),
]

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Decide, but store nothing.", rich_help_panel=_TERMS)
]
IfMatch = Annotated[
    int | None,
    typer.Option(
        metavar="VERSION",
        help="Fail unless the session is at this version.",
        rich_help_panel=_TERMS,
    ),
]
IdempotencyKey = Annotated[
    str | None,
    typer.Option(
        metavar="KEY", help="A rerun with this key gets the first answer.", rich_help_panel=_TERMS
    ),
]

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=HEADING", help="The heading of any field.", rich_help_panel=CSV
    ),
]
Delimiter = Annotated[
    Literal["comma", "semicolon", "tab", "bar", "space"] | None,
    typer.Option(
        metavar="NAME",
        help="comma, semicolon, tab, bar or space, if the file leaves doubt.",
        rich_help_panel=CSV,
    ),
]
DecimalMark = Annotated[
    Literal["point", "comma"] | None,
    typer.Option(metavar="MARK", help="point or comma, which settles 1,234.", rich_help_panel=CSV),
]


def connect(url: str | None) -> "Client":
    from retcert.client import Client

    # Few retries, so that someone who forgot to start the service hears within a second.
    return Client(url, retries=2)


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    """Return the values by name that a repeated option gave as NAME=VALUE."""
    found = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals or name in found:
            fail(f"{option}: found {text!r}, expected NAME=VALUE, with each name once")
        found[name] = value
    return found
