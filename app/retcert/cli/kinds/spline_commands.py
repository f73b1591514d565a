"""The commands that create a curve, and protect an interval of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.terminal import Lines, announce, facts, show, show_json, table, worded

if TYPE_CHECKING:
    from retcert.wire.spline.answers import Protection


XHeading = Annotated[
    str | None, typer.Option("-x", help="The heading of x.", rich_help_panel=options.CSV)
]
YHeading = Annotated[
    str | None, typer.Option("-y", help="The heading of y.", rich_help_panel=options.CSV)
]


def create_spline(
    request: options.RequestFile = None,
    domain: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="Every x that the curve will ever be needed at."),
    ] = None,
    cells: Annotated[
        int | None,
        typer.Option(help="Fix an even grid. By default fits insert the knots they need."),
    ] = None,
    formula: Annotated[
        str | None, typer.Option(help="The known part of the curve, such as '0.04*x + 1'.")
    ] = None,
    table_file: Annotated[
        Path | None,
        typer.Option(
            "--table", help="Instead, a table of x and y. Its range is the default domain."
        ),
    ] = None,
    x: XHeading = None,
    y: YHeading = None,
    column: options.Columns = None,
    delimiter: options.Delimiter = None,
    decimal: options.DecimalMark = None,
    monotone: Annotated[
        str | None, typer.Option(help="increasing or decreasing: the curve may never turn.")
    ] = None,
    labels: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="X Y", help="The axes' names. By default the first CSV's headings."),
    ] = None,
    coefficients: options.Coefficients = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Create a session for a curve, whose protected intervals never move."""
    from retcert.cli import files
    from retcert.wire.spline.requests import Create, Table

    if formula is not None and table_file is not None:
        fail("Choose one of --formula and --table.")
    fields = files.fields(
        request,
        domain=domain,
        cells=cells,
        carrier=None if formula is None else {"formula": formula},
        monotone=monotone,
        labels=labels and dict(zip("xy", labels, strict=True)),
        coefficients=coefficients,
        name=name,
    )
    reading = files.csv_reading(table_file, column, delimiter, decimal, x=x, y=y)
    if table_file is not None:
        read = files.table(Table, table_file, **reading) if reading else files.fields(table_file)
        points = Table.parse(read)
        fields["carrier"] = {"table": dict(points)}
        fields.setdefault("domain", (float(points.x.min()), float(points.x.max())))
    fields = files.checked(Create, fields)
    with options.connect(url) as client:
        announce(client.spline.create(**fields, idempotency_key=idempotency_key), as_json)


def protect(
    session_id: options.SessionId,
    interval: Annotated[tuple[float, float], typer.Argument(metavar="A B", help="Its two ends.")],
    tolerance: Annotated[
        float | None, typer.Option(help="How far the curve may yet move there. By default 0.")
    ] = None,
    unmeasured: Annotated[
        bool, typer.Option("--unmeasured", help="Allow freezing a stretch that is a fit's guess.")
    ] = False,
    note: options.Note = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Hold a curve as it is now on an interval. Only a fork can undo this."""
    with options.connect(url) as client:
        protection = client.spline.session(session_id).protect(
            interval,
            tolerance=tolerance,
            unmeasured=unmeasured or None,
            note=note,
            dry_run=dry_run,
            if_match=if_match,
            idempotency_key=idempotency_key,
        )
    if as_json:
        show_json(protection)
    else:
        heading = "Would protect" if dry_run else "Protected"
        show(f"{heading} {worded(interval)}.", *protection_lines(protection))


def protection_lines(found: "Protection") -> Lines:
    yield from facts(
        {
            "coefficients": f"{found.frozen} frozen, {found.free} free",
            "can still change": ", ".join(map(worded, found.open)) or "nowhere",
        }
    )
    if found.intervals:
        yield ""
        yield from table(
            ["protected", "tolerance", "drift", "since version"],
            [(i.interval, i.tolerance, i.drift, i.version) for i in found.intervals],
        )
