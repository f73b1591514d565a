"""The commands that print a curve's values: `predict`, forward or inverse, and `rows`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.kinds.spline_commands import XHeading, YHeading
from retcert.cli.terminal import show, show_csv, show_json, table, worded

AsCsv = Annotated[bool, typer.Option("--csv", help="Print the answer as CSV.")]


def predict(
    session_id: options.SessionId,
    numbers: Annotated[
        list[float] | None, typer.Argument(metavar="[X]...", help="Where to evaluate the curve.")
    ] = None,
    grid: Annotated[
        tuple[float, float, int] | None,
        typer.Option(metavar="A B N", help="Instead, N evenly spaced x from A to B."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Instead, x in a CSV, npy, npz or JSON file.")
    ] = None,
    x: XHeading = None,
    y: YHeading = None,
    column: options.Columns = None,
    delimiter: options.Delimiter = None,
    decimal: options.DecimalMark = None,
    slope: Annotated[bool, typer.Option("--slope", help="The derivative, not the value.")] = False,
    inverse: Annotated[
        bool, typer.Option("--inverse", help="The numbers are y: find the x of each.")
    ] = False,
    interval: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="A B", help="With --inverse, the range of x to search."),
    ] = None,
    unmeasured: Annotated[
        bool, typer.Option("--unmeasured", help="Exit 0 even where the curve is not supported.")
    ] = False,
    version: options.Version = None,
    as_csv: AsCsv = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Evaluate a curve or its inverse, with the uncertainty. Exits 1 at an unsupported x."""
    import numpy as np

    from retcert.cli import files
    from retcert.client.bodies import given
    from retcert.wire.spline.lookup import Inverse
    from retcert.wire.spline.requests import Predict

    if sum(map(bool, (numbers, grid, file))) != 1:
        fail("Say where to predict in exactly one way: as numbers, with --grid, or with --file.")
    if as_csv and as_json:
        fail("Choose one of --csv and --json.")
    if grid and grid[2] < 1:
        fail(f"--grid: found {grid[2]} points, expected at least one")
    if (slope or x) if inverse else (interval or y):
        fail("--interval and -y go only with --inverse, and --slope and -x only without it.")
    model, name = (Inverse, "y") if inverse else (Predict, "x")
    reading = files.csv_reading(file, column, delimiter, decimal, x=x, y=y)
    if file is not None and reading is not None:
        fields = files.table(model, file, **reading)
    else:
        fields = files.fields(file, name, **{name: np.linspace(*grid) if grid else numbers or None})
    chosen = given(derivative=1 if slope else None, interval=interval, version=version)
    fields = files.checked(model, fields | chosen)
    with options.connect(url) as client:
        session = client.spline.session(session_id)
        answer = (session.inverse if inverse else session.predict)(**fields)
    found: dict[str, Any] = {name: np.asarray(fields[name], np.float64)} | answer.model_dump()
    columns = {
        "slope" if slope and heading == "y" else heading: _cells(found[heading])
        for heading in found
        if heading != "version"
    }
    if as_json:
        show_json(found)
    else:
        _show_columns(columns, as_csv)
    if not (inverse or unmeasured) and (guesses := np.flatnonzero(~found["supported"])).size:
        fail(
            f"The curve is not supported at {guesses.size} of these x, first at"
            f" {worded(columns['x'][guesses[0]])}: no rows have measured it there. Use --unmeasured"
            " to take its value all the same.",
            REFUSED,
        )


def rows(
    session_id: options.SessionId,
    version: options.Version = None,
    as_csv: AsCsv = False,
    url: options.Url = None,
) -> None:
    """List a curve's accepted rows as they were sent, with their residuals."""
    from retcert.wire.spline.answers import Row

    with options.connect(url) as client:
        found = list(client.spline.session(session_id).rows(version=version))
    _show_columns(
        {name: [getattr(row, name) for row in found] for name in Row.model_fields}, as_csv
    )


def _cells(column: Any) -> list[Any]:
    """Return an array's entries, with None for one that is not known."""
    return [None if math.isnan(value) else value for value in column.tolist()]


def _show_columns(columns: dict[str, list[Any]], as_csv: bool) -> None:
    if as_csv:
        show_csv(columns)
    else:
        show(*table(list(columns), zip(*columns.values(), strict=True)))
