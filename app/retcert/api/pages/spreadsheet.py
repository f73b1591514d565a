"""Writes a session's decisions as CSV in which no text can become a formula."""

import codecs
from collections.abc import Iterator
from typing import Any

from retcert.sessions.service import Sessions
from retcert.store.sessions import SessionRow
from retcert.wire.formats.spreadsheet import csv_lines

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
    yield codecs.BOM_UTF8 + csv_lines([("session", *_COLUMNS)])
    name, cursor = row.name or row.id, "0"
    while cursor is not None:
        page = sessions.history(row.id, int(cursor), _PAGE)
        yield csv_lines(
            (name, *(entry.get(column) for column in _COLUMNS)) for entry in page["items"]
        )
        cursor = page["next"]
