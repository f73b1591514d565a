"""The commands that only curves have: `create spline`, `protect` and `predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.terminal import Lines, announce, facts, show, show_csv, show_json, table, worded

if TYPE_CHECKING:
    from retcert.wire.spline import Protection


XHeading = Annotated[
    str | None, typer.Option("-x", help="The heading of x.", rich_help_panel=options.CSV)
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
    y: Annotated[
        str | None, typer.Option("-y", help="The heading of y.", rich_help_panel=options.CSV)
    ] = None,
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
    """A curve, whose protected intervals never move."""
    from retcert.cli import files
    from retcert.wire.spline import Create, Table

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


def predict(
    session_id: options.SessionId,
    x: Annotated[list[float] | None, typer.Argument(help="Where to evaluate the curve.")] = None,
    grid: Annotated[
        tuple[float, float, int] | None,
        typer.Option(metavar="A B N", help="Instead, N evenly spaced x from A to B."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Instead, x in a CSV, npy, npz or JSON file.")
    ] = None,
    heading: XHeading = None,
    column: options.Columns = None,
    delimiter: options.Delimiter = None,
    decimal: options.DecimalMark = None,
    slope: Annotated[bool, typer.Option("--slope", help="The derivative, not the value.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the answer as CSV.")] = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Evaluate a curve, and say at which x it is protected."""
    import numpy as np

    from retcert.cli import files
    from retcert.wire.spline import Predict

    if sum(map(bool, (x, grid, file))) != 1:
        fail("Say where to predict in exactly one way: as numbers, with --grid, or with --file.")
    if as_csv and as_json:
        fail("Choose one of --csv and --json.")
    if grid and grid[2] < 1:
        fail(f"--grid: found {grid[2]} points, expected at least one")
    reading = files.csv_reading(file, column, delimiter, decimal, x=heading)
    if file is not None and reading is not None:
        fields = files.table(Predict, file, **reading)
    else:
        fields = files.fields(file, "x", x=np.linspace(*grid) if grid else x or None)
    fields = files.checked(Predict, fields | {"derivative": 1} if slope else fields)
    with options.connect(url) as client:
        prediction = client.spline.session(session_id).predict(**fields)
    columns = {
        "x": np.asarray(fields["x"], np.float64).tolist(),
        "slope" if slope else "y": prediction.y.tolist(),
        "protected": prediction.protected.tolist(),
    }
    if as_json:
        show_json({"x": columns["x"]} | prediction.model_dump())
    elif as_csv:
        show_csv(columns)
    else:
        show(*table(list(columns), zip(*columns.values(), strict=True)))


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
