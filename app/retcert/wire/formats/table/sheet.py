"""From bytes to rows of text, each with its line in the file."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

import chardet
from chardet.registry import lookup_encoding

from retcert.errors import InvalidInputError, UnreadableError
from retcert.wire.formats.table.dialect import find_delimiter
from retcert.wire.formats.table.form import Query
from retcert.wire.formats.table.values import numbers_in

Row: TypeAlias = tuple[int, list[str]]
"""The line on which it starts, counting from 1, and its cells."""
Batch: TypeAlias = tuple[Sequence[int], list[list[str]]]
"""The same for some rows that follow one another."""

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_MOST_COLUMNS = 50_000
_BATCH_ROWS = 500
_BATCH_CELLS = 20_000

# The most that each costs on the way to arrays.
_BYTES_AT_THE_TOP = 2**27
_BYTES_PER_BYTE = 12
_BYTES_PER_CELL = 64


class Sheet:
    def __init__(self, body: bytes, query: Query, reserve: Callable[[int], None]) -> None:
        reserve(min(_BYTES_AT_THE_TOP, 500 * len(body)) + _BYTES_PER_BYTE * len(body))
        # Some loggers still end a file with Ctrl-Z.
        text = _text(body.removesuffix(b"\x1a"), query.charset)
        self.delimiter = query.delimiter or find_delimiter(text)
        if self.delimiter == " ":
            text = text.replace("\t", " ")
        line_ends = max(text.count("\n"), text.count("\r"))
        gaps = text.count(self.delimiter) - (text.count("  ") if self.delimiter == " " else 0)
        reserve(_BYTES_PER_CELL * (gaps + line_ends))
        self._text = text.encode()

    def lines(self) -> Iterator[str]:
        lines = io.TextIOWrapper(io.BytesIO(self._text), "utf-8")
        if self.delimiter == " ":
            return (line.strip() + "\n" for line in lines)
        return lines

    def rows(self) -> Iterator[Row]:
        for lines, rows in self.batches():
            yield from zip(lines, rows, strict=True)

    def batches(self) -> Iterator[Batch]:
        """Loops over a batch run in C, and other threads get their turn between two."""
        reader = csv.reader(self.lines(), delimiter=self.delimiter, skipinitialspace=True)
        size = 1
        while True:
            first = reader.line_num + 1
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, size))
            except csv.Error:
                raise fault(
                    self._starts(first, rows)[-1],
                    f"found a cell of over {csv.field_size_limit()} characters, expected a shorter"
                    " one; is a quote left open?",
                ) from None
            if not rows:
                return
            lines: Sequence[int] = range(first, reader.line_num + 1)
            if len(lines) != len(rows):
                lines = self._starts(first, rows)[:-1]
            if (widest := max(widths := list(map(len, rows)))) > _MOST_COLUMNS:
                problem = f"found {widest} cells, expected at most {_MOST_COLUMNS}"
                raise fault(lines[widths.index(widest)], problem)
            yield lines, rows
            size = min(2 * size, _BATCH_ROWS, 1 + _BATCH_CELLS // (1 + widest))

    def _starts(self, first: int, rows: list[list[str]]) -> list[int]:
        """The line of each row, and that after the last.

        A cell may run over several lines, but so does a stray quote, which swallows rows.
        """
        starts = [first]
        for cells in rows:
            line = starts[-1]
            for parts in (cell.split("\n") for cell in cells if "\n" in cell):
                for place, part in enumerate(parts):
                    pieces = part.split(self.delimiter)
                    # A note may well start with "probe, 5".
                    if len(pieces) > 1 and len(numbers_in(pieces)) > (place == 0):
                        raise fault(
                            starts[-1],
                            f"found a quote that is still open on line {line + max(place, 1)}, with"
                            " what looks like a row in it; expected it to close on its own line",
                        )
                line += len(parts) - 1
            starts.append(line + 1)
        return starts


def fault(line: int, detail: str) -> InvalidInputError:
    return InvalidInputError.at((), f"line {line}: {detail}")


def _text(body: bytes, charset: str) -> str:
    """Senders often declare a charset without looking, so it is only one more candidate."""
    candidates = filter(None, [*_ENCODINGS, lookup_encoding(charset)])
    found = chardet.detect(body, include_encodings=candidates, max_bytes=len(body) + 1)["encoding"]
    if found is None or "\0" in (text := body.decode(found, errors="replace")):
        raise UnreadableError(
            "The body is not text. Save a workbook as CSV, and unpack an archive."
        )
    return text
