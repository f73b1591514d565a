"""The routes for monitoring: `/healthz`, `/readyz` and `/metrics`."""

from typing import Literal

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from sqlalchemy import select

from retcert import metrics
from retcert.api.routing import new_router
from retcert.errors import UnavailableError
from retcert.store.tables import sessions
from retcert.wire.models import Answer

router = new_router("service")


class Health(Answer):
    status: Literal["ok"] = "ok"


@router.get("/healthz", summary="Is the process alive?")
async def health() -> Health:
    """Answers whatever the state of the database."""
    return Health()


@router.get("/metrics", summary="Read the metrics", response_class=PlainTextResponse)
def read_metrics(request: Request) -> Response:
    """Gives the metrics in Prometheus's text format, summed over this server's processes."""
    try:
        queue_depth = request.app.state.jobs.queue_depth()
    except UnavailableError:
        # The other figures matter most when the database is away.
        queue_depth = {}
    return Response(metrics.exposition(queue_depth), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/readyz", summary="Can it serve requests?")
def readiness(request: Request) -> Health:
    """Answers 503 while the database cannot be read."""
    with request.app.state.database.reading() as connection:
        connection.execute(select(sessions.c.number).limit(1)).all()
    return Health()
