"""The commands that look at sessions, save them and delete them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.terminal import show, show_json


def list_sessions(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the sessions of both kinds, oldest first."""
    from retcert.cli import views

    with options.connect(url) as client:
        found = [*client.linear.sessions(), *client.spline.sessions()]
    found.sort(key=lambda session: session.created_at)
    if as_json:
        show_json(found)
    elif found:
        show(*views.sessions(found))
    else:
        show("There are no sessions yet. `retcert create` makes one.")


def show_session(
    session_id: options.SessionId,
    version: options.Version = None,
    save_coefficients: Annotated[
        Path | None, typer.Option(help="Write the coefficients here, as .npy.")
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Show a session: the budget that it has used, or the intervals that it protects."""
    import numpy as np

    from retcert.cli import views
    from retcert.client import SplineHandle
    from retcert.client.saving import saving

    with options.connect(url) as client:
        session = client.session(session_id)
        state = session.state(version=version)
        if save_coefficients is not None:
            with saving(save_coefficients, overwrite) as stream:
                np.save(stream, state.coefficients)
        if as_json:
            show_json(state)
            return
        show(*views.session(state))
        # The service reports on the protection of the present version only.
        if isinstance(session, SplineHandle) and version is None:
            show("", *views.protection(session.protection()))


def history(
    session_id: options.SessionId, as_json: options.AsJson = False, url: options.Url = None
) -> None:
    """List a session's decisions, rejected ones too, oldest first."""
    from retcert.cli import views

    with options.connect(url) as client:
        entries = client.session(session_id).history()
        if as_json:
            show_json(list(entries))
        else:
            show(*views.history(entries))


def export(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    overwrite: options.Overwrite = False,
    url: options.Url = None,
) -> None:
    """Save a session, with its history and certificates, as one file."""
    with options.connect(url) as client:
        client.session(session_id).export(file, overwrite=overwrite)


def delete(
    session_id: options.SessionId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    if_match: options.IfMatch = None,
    url: options.Url = None,
) -> None:
    """Delete a session and its history. Its forks stay whole."""
    with options.connect(url) as client:
        session = client.session(session_id)
        if not yes:
            if not sys.stdin.isatty():
                fail("There is no terminal to ask at: add --yes to delete the session.")
            typer.confirm(f"Delete {session.kind} session {session.id} for good?", abort=True)
        session.delete(if_match=if_match)
