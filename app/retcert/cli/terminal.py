"""Tables and lines for a terminal. All text is shown as it is: none is taken for markup."""

import csv
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import typer
from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from retcert.cli.exits import printable

if TYPE_CHECKING:
    from retcert.wire.models import Answer

Parts = Iterator[RenderableType]

_UNBOUNDED_WIDTH = 10_000


def show(*parts: RenderableType, err: bool = False) -> None:
    console = Console(stderr=err, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # In a log or a pipe, a row stays on one line.
        console.width = _UNBOUNDED_WIDTH
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    # Rich would write it too, but it exits with 1 when the pipe is closed.
    typer.echo("\n".join(line.rstrip() for line in captured.get().splitlines()), err=err)


def show_json(answer: "Answer | Sequence[Answer]") -> None:
    from retcert.wire import json

    if isinstance(answer, Sequence):
        typer.echo(json.encode([item.model_dump() for item in answer]))
    else:
        typer.echo(json.encode(answer.model_dump()))


def show_csv(columns: Mapping[str, Sequence[float]]) -> None:
    """Numbers and flags only, so that no cell is a formula. Floats read back bit for bit."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    sys.stdout.flush()


def cell(value: Any) -> Text:
    return value if isinstance(value, Text) else Text(printable(worded(value)))


def worded(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.6g}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
        case tuple():
            # In full: an interval is released by its exact ends.
            return f"[{', '.join(str(end).removesuffix('.0') for end in value)}]"
    return str(value)


def verdict(good: bool, word: str) -> Text:
    return Text(word, "bold green" if good else "bold red")


def yes_or_no(good: bool) -> Text:
    return verdict(good, worded(good))


def facts(values: Mapping[str, Any]) -> Table:
    """Two columns. What is None is left out."""
    grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in values.items():
        if value is not None:
            grid.add_row(cell(label), cell(value))
    return grid


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]], *, whole: int = 1) -> Table:
    """On a narrow terminal the first `whole` columns stay on one line, and the others fold."""
    columns = [
        Column(cell(heading), no_wrap=place < whole, overflow="fold")
        for place, heading in enumerate(headings)
    ]
    result = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for row in rows:
        result.add_row(*map(cell, row))
    return result
