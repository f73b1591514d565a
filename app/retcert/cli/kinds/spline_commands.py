"""The commands that only curves have: `create spline`, `protect`, `predict` and `rows`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.terminal import Lines, announce, facts, show, show_csv, show_json, table, worded

if TYPE_CHECKING:
    from retcert.wire.spline import Protection


XHeading = Annotated[
    str | None, typer.Option("-x", help="The heading of x.", rich_help_panel=options.CSV)
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print the answer as CSV.")]
Version = Annotated[int | None, typer.Option(min=0, help="An earlier version of the curve.")]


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
    unmeasured: Annotated[
        bool, typer.Option("--unmeasured", help="Exit 0 even where the curve is not supported.")
    ] = False,
    version: Version = None,
    as_csv: AsCsv = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Evaluate a curve, with its uncertainty. Exits 1 if it is not supported at every x."""
    import numpy as np

    from retcert.cli import files
    from retcert.client.bodies import given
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
    asked = given(derivative=1 if slope else None, version=version)
    fields = files.checked(Predict, fields | asked)
    with options.connect(url) as client:
        prediction = client.spline.session(session_id).predict(**fields)
    columns = {
        "x": np.asarray(fields["x"], np.float64).tolist(),
        "slope" if slope else "y": prediction.y.tolist(),
        "protected": prediction.protected.tolist(),
        "uncertainty": [None if np.isnan(u) else u for u in prediction.uncertainty.tolist()],
        "measured": prediction.measured.tolist(),
        "supported": prediction.supported.tolist(),
    }
    if as_json:
        show_json({"x": columns["x"]} | prediction.model_dump())
    else:
        _show_columns(columns, as_csv)
    if not unmeasured and (guesses := np.flatnonzero(~prediction.supported)).size:
        fail(
            f"The curve is not supported at {guesses.size} of these x, first at"
            f" {worded(columns['x'][guesses[0]])}: no rows have measured it there. Use --unmeasured"
            " to take its value all the same.",
            REFUSED,
        )


def rows(
    session_id: options.SessionId,
    version: Version = None,
    as_csv: AsCsv = False,
    url: options.Url = None,
) -> None:
    """List a curve's accepted rows as they were sent, with their residuals."""
    from retcert.wire.spline import Row

    with options.connect(url) as client:
        found = list(client.spline.session(session_id).rows(version=version))
    _show_columns(
        {name: [getattr(row, name) for row in found] for name in Row.model_fields}, as_csv
    )


def _show_columns(columns: dict[str, list[Any]], as_csv: bool) -> None:
    if as_csv:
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
