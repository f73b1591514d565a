"""Writes a session's decisions as CSV in which no text can become a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from retcert.sessions.service import Sessions
from retcert.store.sessions import SessionRow

_COLUMNS = (
    "number",
    "at",
    "caller",
    "action",
    "accepted",
    "reason",
    "version",
    "scale",
    "message",
    "note",
    "sha256",
)
_PAGE = 1000


def decisions(sessions: Sessions[Any], row: SessionRow) -> Iterator[bytes]:
    """Yield the file a page at a time, so that a slow reader holds no transaction open."""
    # Without the mark, Excel reads UTF-8 as its local code page.
    yield codecs.BOM_UTF8 + _lines([("session", *_COLUMNS)])
    name, cursor = row.name or row.id, "0"
    while cursor is not None:
        page = sessions.history(row.id, int(cursor), _PAGE)
        yield _lines((name, *(entry.get(column) for column in _COLUMNS)) for entry in page["items"])
        cursor = page["next"]


def _guarded(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet could take for a formula, number or date.

    An imported history may hold any text in any column.
    """
    return f"'{cell}" if isinstance(cell, str) and cell and not cell[0].isalpha() else cell


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # Quoted, so that a locale that splits on semicolons cannot start a cell within a text.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, cells) for cells in rows)
    return text.getvalue().encode()
