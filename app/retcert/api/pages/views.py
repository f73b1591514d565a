"""The routes of the HTML pages: the overview, and one page for each session."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from retcert.api.bodies import RequestQuota
from retcert.api.pages import spreadsheet
from retcert.api.pages.rendering import render
from retcert.api.preconditions import SessionId
from retcert.api.responses import attachment
from retcert.api.routes.jobs import AllJobs
from retcert.errors import NotFoundError
from retcert.kinds.registry import KINDS
from retcert.sessions.service import Sessions
from retcert.store.sessions import preceding
from retcert.wire.arrays import LARGEST_INDEX
from retcert.wire.jobs import UNFINISHED

_ROWS = 50
# Not the update, which may be large.
_SHOWN = ("number", "at", "action", "accepted", "reason", "version", "message")

_Before = Annotated[int, Query(ge=1, le=LARGEST_INDEX)]

router = APIRouter(include_in_schema=False)


async def _of_kind(request: Request, kind: str) -> Sessions[Any]:
    sessions: Sessions[Any] | None = request.app.state.sessions.get(kind)
    if sessions is None:
        raise NotFoundError(f"Not Found: GET {request.url.path}. See /docs.")
    return sessions


_Sessions = Annotated[Sessions[Any], Depends(_of_kind)]


@router.get("/")
def overview(
    request: Request,
    jobs: AllJobs,
    before: _Before = LARGEST_INDEX,
    jobs_before: Annotated[int, Query(ge=0, le=LARGEST_INDEX)] = 0,
) -> Response:
    with request.app.state.database.reading() as connection:
        found = preceding(connection, before, _ROWS + 1)
    page = jobs.listing(jobs_before, _ROWS, newest_first=True)
    return render(
        request,
        "overview.html",
        sessions=found[:_ROWS],
        more_sessions=len(found) > _ROWS,
        jobs=page,
        in_progress=any(job.status in UNFINISHED for job in page.items),
    )


@router.get("/{kind}/sessions/{id}")
def session_page(
    request: Request,
    sessions: _Sessions,
    session_id: SessionId,
    quota: RequestQuota,
    before: _Before = LARGEST_INDEX,
) -> Response:
    kind = KINDS[sessions.kind.name]
    quota.charge(kind.state_cost(sessions.state(session_id)))
    with sessions.reading(session_id) as session:
        last = min(session.row.entries, before - 1)
        shown = session.entries(max(last - _ROWS, 0), min(last, _ROWS))
        entries = [{name: entry[name] for name in _SHOWN} for entry in shown]
        particulars = kind.page(session)
    template = f"{kind.name}/page.html"
    return render(request, template, session=session.row, entries=entries, **particulars)


@router.get("/{kind}/sessions/{id}/decisions.csv")
def decisions(sessions: _Sessions, session_id: SessionId) -> Response:
    with sessions.reading(session_id) as session:
        row = session.row
    headers = attachment(f"{row.id}-decisions.csv")
    return StreamingResponse(spreadsheet.decisions(sessions, row), 200, headers, "text/csv")
