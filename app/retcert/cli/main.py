"""The commands, gathered. Each imports what it needs when it runs, so that all start quickly."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from retcert.cli import certify, creating, curves, deciding, server, sessions, studies, verify
from retcert.cli.exits import Commands

_CERTIFICATES, _SESSIONS, _DECISIONS = "Certificates", "Sessions", "Changing and using a session"
_SERVICE = "Running the service"
# Otherwise -1 is read as an option.
_NEGATIVE_ARGUMENTS = {"ignore_unknown_options": True}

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
def _skip_needless_work(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the release.")
    ] = False,
) -> None:
    # Together these are a third of the time that certifying a small file would take.
    # httpx loads its own command line, with Click and Pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Python would search every loaded module for garbage on its way out.
    atexit.register(gc.freeze)


@app.command()
def demo() -> None:
    """See it work, in a few seconds. Needs no service, and keeps nothing."""
    from retcert.cli.demo import run

    run()


app.add_typer(studies.study, name="study")

app.command(rich_help_panel=_CERTIFICATES)(certify.certify)
app.command(rich_help_panel=_CERTIFICATES)(verify.verify)

app.add_typer(creating.create, name="create", rich_help_panel=_SESSIONS)
app.command("list", rich_help_panel=_SESSIONS)(sessions.list_sessions)
app.command("show", rich_help_panel=_SESSIONS)(sessions.show_session)
app.command(rich_help_panel=_SESSIONS)(sessions.history)
app.command(rich_help_panel=_SESSIONS)(creating.fork)
app.command(rich_help_panel=_SESSIONS)(sessions.export)
app.command("import", rich_help_panel=_SESSIONS)(creating.import_session)
app.command(rich_help_panel=_SESSIONS)(sessions.delete)

app.command(rich_help_panel=_DECISIONS)(deciding.observe)
app.command(rich_help_panel=_DECISIONS)(deciding.update)
app.command(rich_help_panel=_DECISIONS, context_settings=_NEGATIVE_ARGUMENTS)(curves.protect)
app.command(rich_help_panel=_DECISIONS, context_settings=_NEGATIVE_ARGUMENTS)(curves.predict)

app.command(rich_help_panel=_SERVICE)(server.serve)
app.command(rich_help_panel=_SERVICE)(server.worker)
app.command(rich_help_panel=_SERVICE)(server.backup)
app.command(rich_help_panel=_SERVICE)(server.openapi)
