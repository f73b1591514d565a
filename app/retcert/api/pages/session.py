"""Renders one session of any kind: as a page to browse, or as a record to print and sign."""

import hashlib
from datetime import UTC, datetime
from functools import partial
from typing import Any

from fastapi import Request, Response

from retcert.api.pages.paging import PAGE_ROWS, window
from retcert.api.pages.rendering import render
from retcert.kinds.base import Kind, View
from retcert.kinds.registry import KINDS
from retcert.sessions.attestation import model_file
from retcert.sessions.limits import Quota
from retcert.sessions.reading import SessionReader
from retcert.sessions.service import Sessions
from retcert.store.records import Record

_PRINTED_ROWS = 1000
# Not the update, which may be large.
_SHOWN = (
    *("number", "at", "action", "accepted", "reason", "version", "message"),
    *("finding", "remedies", "note"),
)


def render_session(
    request: Request,
    sessions: Sessions[Any],
    session_id: str,
    quota: Quota,
    view: View,
    before: int | None = None,
    after: int | None = None,
) -> Response:
    kind = KINDS[sessions.kind.name]
    quota.charge(kind.state_cost(sessions.state(session_id)))
    with sessions.reading(session_id) as session:
        variables = kind.page(session, view)
        state = variables["state"]
        # The record of an earlier version ends where the next one begins.
        for entry in session.entries_that_made([state.version + 1]):
            before = entry["number"]
        rows = _PRINTED_ROWS if view.printable else PAGE_ROWS
        entries = window(partial(_entries, kind, session), before, after, rows)
    return render(
        request,
        f"{kind.name}/page.html",
        session=session.row,
        entries=entries,
        printable=view.printable,
        model_digest=hashlib.sha256(model_file(kind, state)).hexdigest(),
        now=datetime.now(UTC),
        **variables,
    )


def _entries(
    kind: Kind[Any], session: SessionReader[Any], number: int, limit: int, newest_first: bool
) -> list[Record]:
    if newest_first:
        last = min(number - 1, session.row.entries)
        number, limit = max(last - limit, 0), min(last, limit)
    entries = [
        {name: entry.get(name) for name in _SHOWN} | {"figures": kind.figures(entry)}
        for entry in session.entries(number, limit)
    ]
    return entries[::-1] if newest_first else entries
