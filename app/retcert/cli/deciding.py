"""The commands that ask a session for a decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.terminal import show, show_json

if TYPE_CHECKING:
    from retcert.wire.linear import LinearDecision
    from retcert.wire.models import Request
    from retcert.wire.spline import SplineDecision


def observe(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="The rows: CSV, or a request as .npz or .json.")],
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
    protect: options.Protect = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="Spline: auto, smooth, sparse or one_atom. Linear: optimal, scalar_budget,"
            " robust_null or nominal_null. By default the first."
        ),
    ] = None,
    sigma: Annotated[float | None, typer.Option(help="Spline: the noise of every row.")] = None,
    factor: Annotated[float | None, typer.Option(help="Spline: y is this times the curve.")] = None,
    slope: Annotated[bool, typer.Option("--slope", help="Spline: y is the derivative.")] = False,
    min_gain: options.MinGain = None,
    max_error: Annotated[
        float | None, typer.Option(help="Spline: the largest RMS error to accept.")
    ] = None,
    ridge: Annotated[float | None, typer.Option(help="Linear: the penalty on the update.")] = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Learn from observations. Exits 0 if they are accepted, 1 if not, 2 on an error."""
    from retcert.cli import files
    from retcert.client.bodies import given
    from retcert.wire import linear, spline

    chosen = given(
        protect=protect,
        method=method,
        sigma=sigma,
        factor=factor,
        derivative=1 if slope else None,
        min_gain=min_gain,
        max_error=max_error,
        ridge=ridge,
    )
    reading = files.csv_reading(file, column, delimiter, decimal, x=x, y=y)
    terms = _terms(dry_run, if_match, idempotency_key)
    with options.connect(url) as client:
        session = client.session(session_id)
        model = linear.Observe if session.kind == "linear" else spline.Observe
        _require_known(chosen, model, session.kind)
        if reading is not None:
            decision = session.observe_csv(file, **reading, **chosen, **terms)
        else:
            decision = session.observe(**files.request(model, file, **chosen), **terms)
    _conclude(decision, dry_run, as_json)


def update(
    session_id: options.SessionId,
    file: Annotated[
        Path,
        typer.Argument(help="A request as JSON or npz; for a linear session, also the bare array."),
    ],
    on_excess: options.OnExcess = None,
    protect: options.Protect = None,
    min_gain: options.MinGain = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Add an update to a session. Exits 0 if it is accepted, 1 if not, 2 on an error."""
    from retcert.cli import files
    from retcert.client.bodies import given
    from retcert.wire import linear, spline

    chosen = given(on_excess=on_excess, protect=protect, min_gain=min_gain)
    with options.connect(url) as client:
        session = client.session(session_id)
        model, bare = (
            (linear.Update, "update") if session.kind == "linear" else (spline.Update, None)
        )
        _require_known(chosen, model, session.kind)
        fields = files.request(model, file, bare, **chosen)
        decision = session.update(**fields, **_terms(dry_run, if_match, idempotency_key))
    _conclude(decision, dry_run, as_json)


def _require_known(chosen: dict[str, Any], model: "type[Request]", kind: str) -> None:
    for name in chosen.keys() - model.model_fields.keys():
        option = "slope" if name == "derivative" else name.replace("_", "-")
        fail(f"--{option} does not apply to a {kind} session.")


def _terms(dry_run: bool, if_match: int | None, idempotency_key: str | None) -> dict[str, Any]:
    return {"dry_run": dry_run, "if_match": if_match, "idempotency_key": idempotency_key}


def _conclude(decision: "LinearDecision | SplineDecision", dry_run: bool, as_json: bool) -> None:
    from retcert.cli import views

    if as_json:
        show_json(decision)
    else:
        show(*views.decision(decision, dry_run=dry_run))
    if not decision.accepted:
        raise typer.Exit(REFUSED)
