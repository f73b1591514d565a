"""The commands that check rows against a curve, and make a lookup table of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.kinds.spline_commands import XHeading, YHeading
from retcert.cli.terminal import Lines, facts, prose, show, show_json, table, verdict, worded

if TYPE_CHECKING:
    from retcert.wire.spline.lookup import CheckResult, LookupTable

ROWS_SHOWN = 20


def check(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help="CSV or .xlsx, or a request as .npz or .json.")],
    tolerance: Annotated[
        float, typer.Option(help="The largest residual that passes, in the unit of y.")
    ],
    x: XHeading = None,
    y: YHeading = None,
    column: options.Columns = None,
    delimiter: options.Delimiter = None,
    decimal: options.DecimalMark = None,
    factor: Annotated[float | None, typer.Option(help="y is this times the curve.")] = None,
    slope: Annotated[bool, typer.Option("--slope", help="y is the derivative.")] = False,
    version: options.Version = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Check readings against a curve. Exits 0 if all pass, 1 if not, 2 on an error."""
    from retcert.cli import files
    from retcert.wire.spline.lookup import Check

    reading = files.csv_reading(file, column, delimiter, decimal, x=x, y=y)
    fields: dict[str, Any] = {
        "tolerance": tolerance,
        "factor": factor,
        "derivative": 1 if slope else None,
        "version": version,
    }
    with options.connect(url) as client:
        session = client.spline.session(session_id)
        if reading is not None:
            result = session.check_csv(file, **reading, **fields)
        else:
            result = session.check(**files.request(Check, file, **fields))
    if as_json:
        show_json(result)
    else:
        show(*_check_lines(result))
    if not result.passed:
        raise typer.Exit(REFUSED)


def _check_lines(result: "CheckResult") -> Lines:
    from retcert.wire.formats.table.origin import ranges

    rows, failed = result.residuals.size, result.failed
    outcome = f"Passed: all {rows}" if result.passed else f"Failed: {failed.size} of {rows}"
    where = "within" if result.passed else "beyond"
    yield verdict(result.passed, f"{outcome} rows are {where} the tolerance.")
    unit = "row" if result.worst_line is None else "line"
    worst = result.worst_row if result.worst_line is None else result.worst_line
    guessed = result.unsupported if result.unsupported_lines is None else result.unsupported_lines
    yield from facts(
        {
            "version": result.version,
            "largest residual": f"{result.worst:.6g}, in {unit} {worst}",
            "curve only a guess": f"{unit}s {ranges(guessed)}" if guessed.size else None,
            "skipped lines": result.skipped_lines and ranges(result.skipped_lines),
        }
    )
    if failed.size:
        places = failed if result.failed_lines is None else result.failed_lines
        residuals = (f"{value:+.6g}" for value in result.residuals[failed[:ROWS_SHOWN]])
        yield ""
        yield from table([unit, "residual"], zip(places.tolist(), residuals, strict=False))
        if failed.size > ROWS_SHOWN:
            yield f"and {failed.size - ROWS_SHOWN} more, which --json lists"


def make_table(
    session_id: options.SessionId,
    file: Annotated[
        Path | None, typer.Argument(help="Where to write it; by default it is printed.")
    ] = None,
    *,
    max_error: Annotated[
        float, typer.Option(help="The error to keep, in the unit of the table's output.")
    ],
    interval: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="A B", help="A range of the curve's x; by default what is supported."),
    ] = None,
    inverse: Annotated[bool, typer.Option("--inverse", help="Give x from y.")] = False,
    unmeasured: Annotated[
        bool, typer.Option("--unmeasured", help="Allow stretches where the curve is a guess.")
    ] = False,
    dtype: Annotated[
        Literal["float64", "float32"], typer.Option(help="Of the numbers, and of the C function.")
    ] = "float64",
    form: Annotated[
        Literal["json", "csv", "c"] | None,
        typer.Option("--format", help="By default the ending of FILE, or json if it is printed."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Of the C function; by default lookup.")] = None,
    version: options.Version = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Make the smallest lookup table of a curve that is proved to keep an error."""
    from retcert.client.saving import require_room, saving

    chosen: Any = form or (file.suffix.lower().removeprefix(".") if file else "json")
    if chosen not in ("json", "csv", "c"):
        fail(f"Cannot tell the format of {file}. End it in .json, .csv or .c, or give --format.")
    if as_json and file is None and chosen != "json":
        fail(f"Choose one of --format {chosen} and --json, or name a file for the table.")
    if file is not None:
        require_room(file, overwrite)
    asked: dict[str, Any] = {
        "interval": interval,
        "inverse": inverse,
        "unmeasured": unmeasured,
        "dtype": dtype,
    }
    with options.connect(url) as client:
        session = client.spline.session(session_id)
        if file is None and chosen != "json":
            content = session.table_file(max_error, chosen, name=name, version=version, **asked)
            typer.echo(content, nl=False)
            return
        made = session.table(max_error, version=version, **asked)
        if file is not None:
            content = session.table_file(
                max_error, chosen, name=name, version=made.version, **asked
            )
            with saving(file, overwrite) as stream:
                stream.write(content)
    if as_json or file is None:
        show_json(made)
    else:
        show(*prose(f"Wrote {made.x.size} points to {file}."), *_table_facts(made))


def _table_facts(made: "LookupTable") -> Lines:
    labels = made.labels and f"{made.labels.y} from {made.labels.x}"
    yield from facts(
        {
            "gives": labels or ("x from y" if made.inverse else "y from x"),
            "inputs": (made.x[0].item(), made.x[-1].item()),
            "bound": made.bound,
            "version": made.version,
            "caution": None if made.supported else f"part of {worded(made.interval)} is a guess",
        }
    )
