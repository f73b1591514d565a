"""The entry point of `retcert`. Each command imports what it needs as it runs, to start quickly."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from retcert.cli import certify, decisions, server, sessions, studies, verify
from retcert.cli.exits import Commands
from retcert.cli.kinds.registry import KINDS

_CERTIFICATES, _SESSIONS, _SERVICE = "Certificates", "Sessions", "Running the service"

app = typer.Typer(
    cls=Commands,
    help="May this update be applied without changing what must be retained?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"retcert {version('retcert')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the release.")
    ] = False,
) -> None:
    # httpx loads its own command line, with Click and Pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Searching the libraries for garbage, as they load and at exit, takes a fifth of a command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@app.command()
def demo() -> None:
    """See it work, in a few seconds. Needs no service, and keeps nothing."""
    from retcert.cli.demo import run

    run()


app.add_typer(studies.study, name="study")

app.command(rich_help_panel=_CERTIFICATES)(certify.certify)
app.command(rich_help_panel=_CERTIFICATES)(verify.verify)

create = typer.Typer(help="Create a session, and print its id.", no_args_is_help=True)
app.add_typer(create, name="create", rich_help_panel=_SESSIONS)
app.command("list", rich_help_panel=_SESSIONS)(sessions.list_sessions)
app.command("show", rich_help_panel=_SESSIONS)(sessions.show_session)
app.command(rich_help_panel=_SESSIONS)(sessions.history)
app.command(rich_help_panel=_SESSIONS)(sessions.fork)
app.command(rich_help_panel=_SESSIONS)(sessions.model)
app.command(rich_help_panel=_SESSIONS)(sessions.report)
app.command(rich_help_panel=_SESSIONS)(sessions.export)
app.command("import", rich_help_panel=_SESSIONS)(sessions.import_session)
app.command(rich_help_panel=_SESSIONS)(sessions.delete)

app.command(rich_help_panel=_SESSIONS)(decisions.observe)
app.command(rich_help_panel=_SESSIONS)(decisions.update)

for kind in KINDS.values():
    kind.add_commands(app, create)

app.command(rich_help_panel=_SERVICE)(server.serve)
app.command(rich_help_panel=_SERVICE)(server.worker)
app.command(rich_help_panel=_SERVICE)(server.backup)
app.command(rich_help_panel=_SERVICE)(server.openapi)
