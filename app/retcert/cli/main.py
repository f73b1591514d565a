"""The commands, gathered. Each imports what it needs when it runs, so that all start quickly."""

import typer

from retcert.cli import server, verify

app = typer.Typer(
    help="May this update be applied without changing what must be retained?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(server.serve)
app.command()(server.backup)
app.command()(server.openapi)
app.command()(verify.verify)
