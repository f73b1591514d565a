"""The routes of the HTML pages: the overview, and one page for each session and each job."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import FiniteFloat

from retcert.api.bodies import RequestQuota
from retcert.api.pages import spreadsheet
from retcert.api.pages.paging import Cursor, window
from retcert.api.pages.rendering import render
from retcert.api.pages.session import render_session
from retcert.api.preconditions import SessionId
from retcert.api.responses import attachment
from retcert.api.routes.jobs import AllJobs, JobId
from retcert.errors import NotFoundError
from retcert.kinds.base import View
from retcert.sessions.service import Sessions
from retcert.store import jobs as job_rows
from retcert.store import sessions as session_rows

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
    name: Annotated[str, Query(max_length=500, pattern=r"^[^\x00]*$")] = "",
    before: Cursor = None,
    after: Cursor = None,
    jobs_before: Cursor = None,
    jobs_after: Cursor = None,
) -> Response:
    with request.app.state.database.reading() as connection:
        sessions = window(partial(session_rows.search, connection, name.strip()), before, after)
        jobs = window(
            lambda number, limit, newest_first: job_rows.page(
                connection, number, limit, None, newest_first=newest_first
            ),
            jobs_before,
            jobs_after,
        )
    return render(request, "overview.html", name=name, sessions=sessions, jobs=jobs)


@router.get("/jobs/{id}")
def job_page(request: Request, job_id: JobId, jobs: AllJobs) -> Response:
    return render(request, "job.html", job=jobs.read(job_id))


@router.get("/{kind}/sessions/{id}")
def session_page(
    request: Request,
    sessions: _Sessions,
    session_id: SessionId,
    quota: RequestQuota,
    start: Annotated[FiniteFloat | None, Query(alias="from")] = None,
    end: Annotated[FiniteFloat | None, Query(alias="to")] = None,
    before: Cursor = None,
    after: Cursor = None,
) -> Response:
    view = View(start=start, end=end)
    return render_session(request, sessions, session_id, quota, view, before, after)


@router.get("/{kind}/sessions/{id}/decisions.csv")
def decisions(sessions: _Sessions, session_id: SessionId) -> Response:
    with sessions.reading(session_id) as session:
        row = session.row
    headers = attachment(f"{row.id}-decisions.csv")
    return StreamingResponse(spreadsheet.decisions(sessions, row), 200, headers, "text/csv")
