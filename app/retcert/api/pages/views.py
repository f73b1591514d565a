"""What each page shows."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from retcert.api.bodies import RequestQuota
from retcert.api.pages import figures, spreadsheet
from retcert.api.pages.rendering import render
from retcert.api.preconditions import SessionId
from retcert.api.routes.jobs import AllJobs
from retcert.errors import NotFoundError
from retcert.linear.proof.certificate import certify_drift
from retcert.linear.state import LinearState
from retcert.sessions.service import Sessions
from retcert.store import history, sessions
from retcert.store.records import Record, unpack
from retcert.wire.arrays import LARGEST_INDEX
from retcert.wire.jobs import UNFINISHED

_ROWS = 50
_SHOWN = ("at", "action", "accepted", "reason", "version", "message")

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
        found = sessions.preceding(connection, before, _ROWS + 1)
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
def session(
    request: Request,
    sessions: _Sessions,
    session_id: SessionId,
    quota: RequestQuota,
    before: _Before = LARGEST_INDEX,
) -> Response:
    quota.charge(sessions.kind.upkeep(sessions.state(session_id)))
    with sessions.database.reading() as connection:
        head = sessions.head(connection, session_id)
        state = sessions.states.load(connection, head)
        last = min(head.entries, before - 1)
        page = history.following(connection, head.number, max(last - _ROWS, 0), min(last, _ROWS))
        entries = [_summary(unpack(record)) | {"number": number} for number, record in page]
        particulars: Record
        if isinstance(state, LinearState):
            start = sessions.states.load(connection, head, 0)
            makers = history.makers(connection, head.number, figures.versions_to_draw(head.version))
            bounds = {0: _bound(start)} | {e["version"]: e["certificate"]["bound"] for e in makers}
            particulars = {
                "bound": bounds[head.version],
                "plot": figures.budget_used(state, bounds),
            }
        else:
            particulars = {"protection": state.protection_report(), "plot": figures.curve(state)}
    return render(request, "session.html", head=head, state=state, entries=entries, **particulars)


@router.get("/{kind}/sessions/{id}/decisions.csv")
def decisions(sessions: _Sessions, session_id: SessionId) -> Response:
    with sessions.database.reading() as connection:
        head = sessions.head(connection, session_id)
    headers = {"Content-Disposition": f'attachment; filename="{head.id}-decisions.csv"'}
    return StreamingResponse(spreadsheet.decisions(sessions, head), 200, headers, "text/csv")


def _summary(entry: Record) -> Record:
    """Without the update, which may be large."""
    return {name: entry[name] for name in _SHOWN}


def _bound(state: LinearState) -> float:
    return certify_drift(state.budget, state.coefficients, state.baseline).bound
