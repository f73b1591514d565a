"""`retcert observe` and `retcert update`: the commands that ask a session for a decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.kinds.registry import KINDS, call_with_options, with_kind_options
from retcert.cli.progress import working
from retcert.cli.terminal import Lines, facts, prose, show, show_json, verdict

if TYPE_CHECKING:
    from retcert.wire.sessions import Decision


@with_kind_options("observe_options")
def observe(
    session_id: options.SessionId,
    file: Annotated[
        Path, typer.Argument(help="CSV or .xlsx, or a request as .npz, .safetensors or .json.")
    ],
    x: Annotated[
        list[str] | None,
        typer.Option(
            "-x", help="The heading of x; repeat it for each feature.", rich_help_panel=options.CSV
        ),
    ] = None,
    y: Annotated[
        list[str] | None,
        typer.Option("-y", help="The heading of y.", rich_help_panel=options.CSV),
    ] = None,
    column: options.Columns = None,
    delimiter: options.Delimiter = None,
    decimal: options.DecimalMark = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="Spline: auto, smooth, sparse or one_atom. Linear: optimal, scalar_budget,"
            " robust_null or nominal_null. By default the first."
        ),
    ] = None,
    note: options.Note = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
    **chosen: Any,
) -> None:
    """Learn from observations. Exits 0 if they are accepted, 1 if not, 2 on an error."""
    from retcert.cli import files
    from retcert.client.bodies import given

    reading = files.csv_reading(file, column, delimiter, decimal, x=x, y=y)
    writing = _write_options(dry_run, if_match, idempotency_key)
    with working("Fitting"), options.connect(url) as client:
        session = client.session(session_id)
        kind = KINDS[session.kind]
        fields = given(
            method=method, note=note, **call_with_options(kind, "observe_options", chosen)
        )
        if reading is not None:
            if not hasattr(session, "observe_csv"):
                fail(f"A {kind.name} session takes its rows as .npz, .safetensors or .json.")
            decision = session.observe_csv(file, **reading, **fields, **writing)
        else:
            fields = files.checked(session.schemas.observe, kind.observe_rows(file) | fields)
            decision = session.observe(**fields, **writing)
    _conclude(session.kind, decision, dry_run, as_json)


@with_kind_options("update_request")
def update(
    session_id: options.SessionId,
    file: Annotated[
        Path | None,
        typer.Argument(help="A request as JSON, npz or safetensors, or the weights alone."),
    ] = None,
    on_excess: options.OnExcess = None,
    note: options.Note = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
    **chosen: Any,
) -> None:
    """Apply an update to a session. Exits 0 if it is accepted, 1 if not, 2 on an error."""
    from retcert.cli import files
    from retcert.client.bodies import given

    with working("Deciding"), options.connect(url) as client:
        session = client.session(session_id)
        fields = call_with_options(KINDS[session.kind], "update_request", chosen, file)
        fields = files.checked(
            session.schemas.update, fields | given(on_excess=on_excess, note=note)
        )
        decision = session.update(**fields, **_write_options(dry_run, if_match, idempotency_key))
    _conclude(session.kind, decision, dry_run, as_json)


def decision_lines(kind: str, decision: "Decision", *, dry_run: bool = False) -> Lines:
    from retcert.wire.advice import advised
    from retcert.wire.formats.table.origin import ranges

    word = "accepted" if decision.accepted else "rejected"
    heading = f"Would be {word}" if dry_run else word.capitalize()
    yield verdict(decision.accepted, f"{heading}: {decision.reason}")
    finding = decision.finding or decision.message
    yield from prose(advised(finding, decision.remedies or (), "command"))
    common = {
        "version": decision.version,
        "scale": decision.scale if decision.reason == "scaled" else None,
        "method": decision.method,
    }
    if (before := decision.error_before) is not None:
        common["rms error"] = f"{before:.6g} before, {decision.error_after:.6g} after"
    if decision.skipped_lines:
        common["skipped lines"] = ranges(decision.skipped_lines, most=len(decision.skipped_lines))
    yield from facts(common | KINDS[kind].decision_facts(decision, dry_run=dry_run))


def _write_options(dry_run: bool, if_match: int | None, key: str | None) -> dict[str, Any]:
    return {"dry_run": dry_run, "if_match": if_match, "idempotency_key": key}


def _conclude(kind: str, decision: "Decision", dry_run: bool, as_json: bool) -> None:
    if as_json:
        show_json(decision)
    else:
        show(*decision_lines(kind, decision, dry_run=dry_run))
    if not decision.accepted:
        raise typer.Exit(REFUSED)
