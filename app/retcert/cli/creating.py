"""The commands that make a session. Each prints its id alone, for `id=$(retcert ...)`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.terminal import show_json

if TYPE_CHECKING:
    from retcert.client import LinearHandle, SplineHandle

create = typer.Typer(help="Create a session, and print its id.", no_args_is_help=True)


@create.command("linear")
def create_linear(
    request: options.RequestFile = None,
    operators: options.Operators = None,
    rho: options.Rho = None,
    tau: options.Tau = None,
    eta: options.Eta = None,
    coefficients: options.Coefficients = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """A linear model, with a budget for all change to it."""
    from retcert.cli import files
    from retcert.wire.linear import Create

    fields = files.request(
        Create,
        request,
        operators=operators,
        rho=rho,
        tau=tau,
        eta=eta,
        coefficients=coefficients,
        name=name,
    )
    with options.connect(url) as client:
        _announce(client.linear.create(**fields, idempotency_key=idempotency_key), as_json)


@create.command("spline")
def create_spline(
    request: options.RequestFile = None,
    domain: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="Every x that the curve will ever be needed at."),
    ] = None,
    cells: Annotated[
        int | None, typer.Option(help="The size of the grid; 1024 by default.")
    ] = None,
    formula: Annotated[
        str | None, typer.Option(help="The known part of the curve, such as '0.04*x + 1'.")
    ] = None,
    coefficients: options.Coefficients = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """A curve, whose protected intervals never move."""
    from retcert.cli import files
    from retcert.wire.spline import Create

    carrier = None if formula is None else {"formula": formula}
    fields = files.request(
        Create,
        request,
        domain=domain,
        cells=cells,
        carrier=carrier,
        coefficients=coefficients,
        name=name,
    )
    with options.connect(url) as client:
        _announce(client.spline.create(**fields, idempotency_key=idempotency_key), as_json)


def fork(
    session_id: options.SessionId,
    version: options.Version = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Start without the observations accepted so far.")
    ] = False,
    release: Annotated[
        list[tuple[float, float]] | None,
        typer.Option(metavar="A B", help="Spline: a protected interval to leave behind."),
    ] = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Start a new session from any version of one, and print its id."""
    released: dict[str, Any] = {"release": release} if release else {}
    with options.connect(url) as client:
        source = client.session(session_id)
        if released and source.kind == "linear":
            fail("A linear session has no intervals to release.")
        forked = source.fork(
            version=version, forget=forget, name=name, idempotency_key=idempotency_key, **released
        )
        _announce(forked, as_json)


def import_session(
    file: Annotated[Path, typer.Argument(help="What `retcert export` wrote.")],
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Store an exported session, and print its new id."""
    with options.connect(url) as client:
        _announce(client.import_session(file, idempotency_key=idempotency_key), as_json)


def _announce(session: "LinearHandle | SplineHandle", as_json: bool) -> None:
    if as_json:
        show_json(session.state())
    else:
        typer.echo(session.id)
