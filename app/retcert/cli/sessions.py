"""The commands for sessions of any kind: list, show, history, fork, import, save and delete."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.kinds.registry import KINDS, call_with_options, with_kind_options
from retcert.cli.progress import working
from retcert.cli.terminal import announce, facts, show, show_json, table


def list_sessions(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the sessions of every kind, oldest first."""
    with options.connect(url) as client:
        found = client.sessions()
    if as_json:
        show_json(found)
    elif found:
        rows = [(s.id, s.kind, s.version, s.updated_at, s.name) for s in found]
        show(*table(["id", "kind", "version", "changed", "name"], rows))
    else:
        show("There are no sessions yet. `retcert create` makes one.")


@with_kind_options("save_model")
def show_session(
    session_id: options.SessionId,
    version: options.Version = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
    **chosen: Any,
) -> None:
    """Show a session: what it retains, and how much room is left."""
    with options.connect(url) as client:
        session = client.session(session_id)
        kind, state = KINDS[session.kind], session.state(version=version)
        call_with_options(kind, "save_model", chosen, state, overwrite)
        if as_json:
            show_json(state)
            return
        common = {"id": state.id, "kind": state.kind, "name": state.name, "version": state.version}
        times = {"created": state.created_at, "changed": state.updated_at}
        present = kind.present_lines(session) if version is None else ()
        show(*facts(common | times | kind.state_facts(state)), *present)


def history(
    session_id: options.SessionId, as_json: options.AsJson = False, url: options.Url = None
) -> None:
    """List a session's decisions, rejected ones too, oldest first."""
    with options.connect(url) as client:
        entries = client.session(session_id).history()
        if as_json:
            show_json(list(entries))
        else:
            rows = [
                (e.number, e.at, e.action, e.accepted, e.reason, e.version, e.note) for e in entries
            ]
            show(*table(["#", "at", "action", "accepted", "reason", "version", "note"], rows))


@with_kind_options("fork_options")
def fork(
    session_id: options.SessionId,
    version: options.Version = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Start without the observations accepted so far.")
    ] = False,
    name: options.Name = None,
    note: options.Note = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
    **chosen: Any,
) -> None:
    """Start a new session from any version of one, and print its id."""
    with options.connect(url) as client:
        source = client.session(session_id)
        fields = call_with_options(KINDS[source.kind], "fork_options", chosen)
        forked = source.fork(
            version=version,
            forget=forget,
            name=name,
            note=note,
            idempotency_key=idempotency_key,
            **fields,
        )
        announce(forked, as_json)


def import_session(
    file: Annotated[Path, typer.Argument(help="What `retcert export` wrote.")],
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Store an exported session, and print its new id."""
    with options.connect(url) as client:
        with working("Importing"):
            session = client.import_session(file, idempotency_key=idempotency_key)
        announce(session, as_json)


def export(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    overwrite: options.Overwrite = False,
    url: options.Url = None,
) -> None:
    """Save a session, with its history and certificates, as one file."""
    with working("Exporting"), options.connect(url) as client:
        client.session(session_id).export(file, overwrite=overwrite)


def model(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="The safetensors file to write.")],
    attestation: Annotated[
        Path | None, typer.Option(help="Also write the signed statement about that file here.")
    ] = None,
    version: options.Version = None,
    overwrite: options.Overwrite = False,
    url: options.Url = None,
) -> None:
    """Save a session's model alone, to ship."""
    from retcert.client.saving import require_room

    require_room(file, overwrite)
    with options.connect(url) as client:
        session = client.session(session_id)
        if attestation is not None:
            # Both files are of one version, whatever is committed in between.
            version = session.state().version if version is None else version
            session.save_attestation(attestation, version=version, overwrite=overwrite)
        session.save_model(file, version=version, overwrite=overwrite)


def report(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="The HTML file to write.")],
    version: options.Version = None,
    overwrite: options.Overwrite = False,
    url: options.Url = None,
) -> None:
    """Save a session's record, to print and sign: for a curve, the calibration record."""
    with options.connect(url) as client:
        client.session(session_id).save_report(file, version=version, overwrite=overwrite)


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
