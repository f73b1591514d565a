"""Turns the bytes of a file into lines of cells."""

import csv
import io
import re
import threading
from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice

import chardet
import clevercsv
import numpy as np
from chardet.registry import lookup_encoding

from retcert.errors import InvalidInputError, UnreadableError
from retcert.wire.formats.table.form import DELIMITERS, Query
from retcert.wire.formats.table.origin import refusal
from retcert.wire.formats.table.values import is_number

Line = tuple[int, list[str]]  # its number, from 1, and its cells
Batch = tuple[list[int], list[list[str]]]  # the same of several lines

_MOST_COLUMNS = 50_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_DETECTING = threading.Lock()  # CleverCSV changes a global limit while it works


class Sheet:
    """The lines of a file. The header is sought in the first, which `top` and `raw` hold."""

    def __init__(self, body: bytes, query: Query, reserve: Callable[[int], None]) -> None:
        # On the way to arrays, a file costs up to 128 MiB for its top, 12 a byte and 64 a cell.
        reserve(min(2**27, 500 * len(body)) + 12 * len(body))
        text = _decoded(body.removesuffix(b"\x1a"), query.charset)
        self.delimiter = query.delimiter or _delimiter(text)
        if self.delimiter == " ":
            text = text.replace("\t", "  ")
        self._text = text.encode()
        codes = np.frombuffer(self._text, np.uint8)
        gaps, *ends = (np.count_nonzero(codes == ord(one)) for one in (self.delimiter, "\n", "\r"))
        reserve(64 * int(gaps - (self.delimiter == " " and text.count("  ")) + max(ends)))
        self.top, room = list[Line](), 2**21
        for line, cells in islice(self, 2200):
            if text := "".join(cells).strip():
                self.top.append((line, cells))
            if (room := room - len(text) - 40 * len(cells)) < 0 and len(self.top) > 4:
                break
        if not self.top:
            raise InvalidInputError.at((), "found an empty file, expected a header and rows")
        self.raw = list(islice(io.TextIOWrapper(io.BytesIO(self._text), "utf-8"), self.top[-1][0]))

    def __iter__(self) -> Iterator[Line]:
        return chain.from_iterable(zip(*batch, strict=True) for batch in self.batches())

    def batches(self) -> Iterator[Batch]:
        """Yield the lines in batches. Loops over one run in C, and other threads run between."""
        text: Iterator[str] = io.TextIOWrapper(io.BytesIO(self._text), "utf-8")
        if self.delimiter == " ":
            text = (line.strip() + "\n" for line in text)
        reader, size = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True), 1
        while size:
            first, rows = reader.line_num + 1, list[list[str]]()
            try:
                rows.extend(islice(reader, size))
            except csv.Error as error:
                problem = f"line {self._starts(first, rows)[-1]}: {error}; is a quote left open?"
                raise InvalidInputError.at((), problem) from None
            lines = list(range(first, reader.line_num + 1))
            if (widest := max({0, *map(len, rows)})) > _MOST_COLUMNS or len(lines) > len(rows):
                lines = self._starts(first, rows)[:-1]
            yield lines, rows
            size = min(2 * len(rows), 500, 1 + 20_000 // (1 + widest))

    def _starts(self, first: int, rows: list[list[str]]) -> list[int]:
        """Return each row's line, and the next. A note may take several, as may a stray quote."""
        starts = [first]
        for cells in rows:
            line, parts = starts[-1], [cell.split("\n") for cell in cells if "\n" in cell]
            if len(cells) > _MOST_COLUMNS:
                raise refusal(line, cells, f"expected at most {_MOST_COLUMNS} cells")
            for place, part in chain(*map(enumerate, parts)):
                pieces = part.split(self.delimiter)  # a note may well start with "probe, 5"
                if len(pieces) > 1 and len([*filter(is_number, pieces)]) > (place == 0):
                    problem = f"in a quote still open on line {line + max(place, 1)}; close it"
                    raise refusal(line, [part], problem)
            starts.append(line + 1 + sum(len(one) - 1 for one in parts))
        return starts


def _decoded(body: bytes, charset: str) -> str:
    """Return the body as text. The declared charset is only a candidate, as it is often wrong."""
    candidates = filter(None, [*_ENCODINGS, lookup_encoding(charset)])
    found = chardet.detect(body, include_encodings=candidates, max_bytes=len(body) + 1)["encoding"]
    if found is None:
        raise UnreadableError("The body is neither text nor .xlsx. Save the table as CSV.")
    return body.decode(found, errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")


def _delimiter(text: str) -> str:
    """Ask CleverCSV, showing it only the longest run of rows near the end of the file."""
    end = len(text.rstrip("".join(DELIMITERS.values()) + "\r\n"))
    last = text[max(end - 2**18, 0) : end + 50].splitlines()[-250:]
    lines = [_outline(line) for line in last if line.strip() and line[0] != "#"]
    runs = [list(run) for is_row, run in groupby(lines, lambda one: one.count("1") > 1) if is_row]
    sample = "\n".join(max(reversed(runs), key=len, default=lines)[:50])
    with _DETECTING:
        dialect = clevercsv.Detector().detect(sample, delimiters=list(DELIMITERS.values()))
    return "," if dialect is None else dialect.delimiter or " "


def _outline(line: str) -> str:
    """Return the line with 1 for a number and `a` for text, whose spaces would pass for gaps."""
    bare = re.sub(r" *([,;\t| ]) *", r"\1", line.strip(" ")[:300])
    bare = re.sub(r"(?<![^;\t|])[-+]?,(?=\d)", "", bare)  # the comma of `,591`
    outline = re.sub(r'[^,;\t| "]+', lambda word: "1" if is_number(word[0]) else "a", bare)
    is_spaced_row = outline.count("1") > 1 and not re.search("[,;\t|]", outline)
    return outline if is_spaced_row else re.sub(r"(1 )?a( [a1])*", "a", outline)
