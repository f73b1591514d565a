"""From bytes to cells of text, as a spreadsheet would show them, with the line of each row."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeAlias

import charset_normalizer
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from retcert.arrays import Indices, Mask
from retcert.errors import InvalidInputError, UnreadableError
from retcert.wire.csv.form import DELIMITERS

Cells: TypeAlias = Any
"""An Arrow array of strings."""
Reserve: TypeAlias = Callable[[int], None]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "latin_1"]
_PADDING = " \t\n\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\"'"
_SAMPLE_LINES = 20
_SAMPLE_WIDTH = 300

# The most that each costs on the way to arrays.
_BYTES_PER_BYTE = 10
_BYTES_PER_LINE = 300
_BYTES_PER_CELL = 80
_BYTES_PER_COLUMN = 16_000


class Sheet:
    """Rows of any width. Their cells, without padding, lie in one array that ends in a blank."""

    def __init__(self, body: bytes, delimiter: str | None, reserve: Reserve) -> None:
        reserve(_BYTES_PER_BYTE * len(body))
        text = _utf8(body)
        line_count = text.count(b"\n")
        reserve(_BYTES_PER_LINE * line_count)
        self.delimiter = delimiter or _delimiter(text)
        if self.delimiter == " ":
            text = re.sub(rb"(?m)^ +| +$| +(?= )", b"", text)
        tables = _tables_by_width(text, self.delimiter, reserve)
        chunks = [chunk for _, table in tables for column in table for chunk in column.chunks]
        raw = pa.concat_arrays([*chunks, pa.array([""], pa.large_string())])
        self._cells = pc.utf8_trim(raw, _PADDING)

        count = sum(len(rows) for rows, _ in tables)
        self._first, self._stride, self.widths, self.lengths, breaks = np.zeros((5, count), np.intp)
        """A row's width counts its cells; its length leaves out the blank ones at its end."""
        filled = pc.binary_length(self._cells).to_numpy() > 0
        inner_breaks = pc.count_substring(raw, "\n").to_numpy() if count < line_count else None
        start = 0
        for rows, table in tables:
            width = table.num_columns
            span = slice(start, start + width * len(rows))
            self._first[rows] = start + np.arange(len(rows))
            self._stride[rows], self.widths[rows] = len(rows), width
            places = np.arange(1, width + 1, dtype=np.int32)[:, None]
            self.lengths[rows] = (filled[span].reshape(width, -1) * places).max(axis=0, initial=0)
            if inner_breaks is not None:
                breaks[rows] = inner_breaks[span].reshape(width, -1).sum(axis=0)
            start = span.stop
        self.lines = np.arange(1, count + 1) + np.cumsum(breaks) - breaks
        self._require_no_row_in_quotes(np.flatnonzero(breaks), text)

    def __len__(self) -> int:
        return len(self.lines)

    def block(self, rows: Indices, columns: Sequence[int]) -> Cells:
        """Row by row. A cell past the end of its row is blank."""
        wanted = np.array(columns, np.intp)
        places = self._first[rows, None] + self._stride[rows, None] * wanted
        places[self.widths[rows, None] <= wanted] = len(self._cells) - 1
        return self._cells.take(places.ravel())

    def row(self, row: int) -> list[str]:
        cells: list[str] = self.block(np.array([row]), range(self.lengths[row])).to_pylist()
        return cells

    def starts_with(self, rows: Indices, mark: str) -> Mask:
        found: Mask = pc.starts_with(self._cells, mark).to_numpy(zero_copy_only=False)
        return found[self._first[rows]]

    def fault(self, row: int, detail: str) -> InvalidInputError:
        return InvalidInputError.at("", f"line {self.lines[row]}: {detail}")

    def _require_no_row_in_quotes(self, rows: Indices, text: bytes) -> None:
        """A cell may run over several lines, but so does a stray quote, which swallows rows."""
        if not rows.size:
            return
        lines = pc.split_pattern(pa.array([text], pa.large_binary()), "\n").flatten()
        continues = np.ones(len(lines), np.bool_)
        continues[self.lines - 1] = False
        gap = re.escape(self.delimiter)
        number = r'[ "]*[-+]?[.,]?\d[-+.,\deEdD]*[ "]*'
        # The line that closes a cell goes on with the rest of its own row.
        has_number = matches(lines, rf'^([^"]*{gap})?{number}{gap}|^[^"]*{gap}{number}$')
        if (swallowed := np.flatnonzero(continues & has_number) + 1).size:
            raise self.fault(
                int(np.searchsorted(self.lines, swallowed[0])) - 1,
                f"found a quote that is still open on line {swallowed[0]}, which looks like a row;"
                " expected it to close on its own line",
            )


def matches(cells: Cells, pattern: str) -> Mask:
    found: Mask = pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
    return found


def _utf8(body: bytes) -> bytes:
    """With one kind of line end, and one kind of minus."""
    text = charset_normalizer.from_bytes(body, cp_isolation=_ENCODINGS, threshold=10).best()
    if text is None or "\0" in str(text):
        raise UnreadableError(
            "The body is not text. Save a workbook as CSV, and unpack an archive."
        )
    plain = str(text).replace("\N{MINUS SIGN}", "-").encode()
    if b"\r" in plain:
        plain = plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Some loggers still end a file with Ctrl-Z.
    return plain.rstrip(b"\x1a\n") + b"\n"


def _sample(text: bytes) -> list[bytes]:
    """Lines from the start, for the header, and from the middle, which no preamble reaches."""
    line = re.compile(rb"(?m)^[^#\n].*")
    starts = (0, len(text) // 2)
    found = (islice(line.finditer(text, start), _SAMPLE_LINES) for start in starts)
    return [match[0] for matches in found for match in matches]


def _delimiter(text: bytes) -> str:
    sample = "\n".join(line[:_SAMPLE_WIDTH].decode(errors="ignore") for line in _sample(text))
    dialect = clevercsv.Detector().detect(sample, delimiters=list(DELIMITERS.values()))
    return (dialect and dialect.delimiter) or ","


def _tables_by_width(text: bytes, delimiter: str, reserve: Reserve) -> list[tuple[Indices, Any]]:
    """Arrow reads rows of one width, so those that it sets aside are read width by width."""

    def read(lines: bytes, width: int) -> tuple[Any, dict[int, dict[int, str]]]:
        reserve(width * (_BYTES_PER_COLUMN + _BYTES_PER_CELL * lines.count(b"\n")))
        return _read(lines, delimiter, width)

    _, sampled = read(b"\n".join([*_sample(text), b""]) or b"\n", 1)
    usual, others = read(text, max(sampled, key=lambda width: len(sampled[width]), default=1))
    tables = [
        (np.fromiter(rows, np.intp), read("\n".join([*rows.values(), ""]).encode(), width)[0])
        for width, rows in others.items()
    ]
    is_usual = np.ones(usual.num_rows + sum(map(len, others.values())), np.bool_)
    for rows, _ in tables:
        is_usual[rows] = False
    return [(np.flatnonzero(is_usual), usual), *tables]


def _read(text: bytes, delimiter: str, width: int) -> tuple[Any, dict[int, dict[int, str]]]:
    """The rows of this width, and the text of the others by width and row."""
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: Any) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    names = [str(column) for column in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        # Rows are numbered only on one thread, and none may be longer than a block.
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=False, block_size=min(len(text) + 1, 2**30)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
        ),
    )
    return table, others
