"""Lines and tables for a terminal or a pipe. Text is never markup, and a cell is never cut."""

import csv
import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeAlias

import typer

from retcert.cli.exits import printable

Lines: TypeAlias = Iterator[str]

_GAP = "  "


def show(*lines: str) -> None:
    typer.echo("\n".join(lines))


def show_json(answer: Any) -> None:
    """Print JSON in ASCII, so that no name can hold a character that a terminal obeys."""
    from retcert.wire.formats.json import encode

    text = encode(_dumped(answer)).decode()
    typer.echo(re.sub(r"[^ -~]+", lambda found: json.dumps(found[0])[1:-1], text))


def announce(session: Any, as_json: bool) -> None:
    """Print a new session's id alone, for `id=$(retcert ...)`, or its state as JSON."""
    if as_json:
        show_json(session.state())
    else:
        show(session.id)


def _dumped(answer: Any) -> Any:
    if isinstance(answer, list):
        return list(map(_dumped, answer))
    return answer if isinstance(answer, dict) else answer.model_dump()


def show_csv(columns: Mapping[str, Sequence[float]]) -> None:
    """Print columns of numbers and flags as CSV. Floats read back bit for bit."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    sys.stdout.flush()


def worded(value: Any) -> str:
    """Return a value as text. A number keeps every digit, since a rounded bound is no bound."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return str(value).removesuffix(".0")
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
        case tuple():
            return f"[{', '.join(map(worded, value))}]"
    return printable(str(value))


def bold(text: str, colour: str | None = None) -> str:
    return typer.style(
        printable(text), fg=None if os.environ.get("NO_COLOR") else colour, bold=True
    )


def verdict(good: bool, text: str) -> str:
    return bold(text, "green" if good else "red")


def prose(text: str) -> Lines:
    """Wrap text at spaces only, with room left for an indent."""
    width = max(_width() - len(_GAP), 1)
    yield from textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)


def indented(lines: Iterable[str]) -> Lines:
    return (line and _GAP + line for line in lines)


def facts(values: Mapping[str, Any]) -> Lines:
    """Lay out names and values in two columns, leaving out values that are None."""
    yield from _aligned(
        [[worded(label), worded(value)] for label, value in values.items() if value is not None]
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> Lines:
    """Yield a line for each row or, on a terminal too narrow for that, a block of lines."""
    cells = [list(map(worded, row)) for row in [headings, *rows]]
    head, *body = _aligned(cells)
    if max(map(len, [head, *body])) <= _width():
        yield bold(head)
        yield from body
        return
    for place, row in enumerate(cells[1:]):
        if place:
            yield ""
        yield from facts(dict(zip(headings, row, strict=True)))


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [_GAP.join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _width() -> int:
    """Return the terminal's width. A log or a pipe has none, so a row stays on one line."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
