"""A session's decisions as CSV, for a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from retcert.sessions.service import Sessions
from retcert.store.sessions import SessionRow

_COLUMNS = ("number", "at", "caller", "action", "accepted", "reason", "version", "scale", "message")
_PAGE = 1000


def decisions(sessions: Sessions[Any], head: SessionRow) -> Iterator[bytes]:
    """A page at a time, so that a slow reader holds no transaction open."""
    # Without the mark, Excel reads UTF-8 as its local code page.
    yield codecs.BOM_UTF8 + _lines([("session", *_COLUMNS)])
    name, cursor = _as_text(head.name or head.id), "0"
    while cursor is not None:
        page = sessions.history(head.id, int(cursor), _PAGE)
        yield _lines((name, *(entry[column] for column in _COLUMNS)) for entry in page["items"])
        cursor = page["next"]


def _as_text(name: str) -> str:
    """Unless it starts with a letter, a spreadsheet may take it for a formula, number or date."""
    return name if name[0].isalpha() else f"'{name}"


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # Quoted, so that a locale that splits on semicolons cannot start a cell within a name.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode()
