"""Puts the service together."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from retcert.api import openapi, problems
from retcert.api.middleware import RequestMiddleware
from retcert.api.pages import views
from retcert.api.routes import health, jobs, linear, spline
from retcert.jobs.service import Jobs
from retcert.parent_watch import end_with_parent
from retcert.sessions.kind import Kind
from retcert.sessions.limits import HEAVY_IN_FLIGHT
from retcert.sessions.linear import Linear
from retcert.sessions.service import Sessions
from retcert.sessions.spline import Spline
from retcert.sessions.states import StateCache
from retcert.settings import Settings
from retcert.store.database import Database
from retcert.store.schema import migrate

_ROUTERS = (linear.router, spline.router, jobs.router, health.router, views.router)
_DESCRIPTION = """May this update be applied without changing what must be retained?

A rejected update is an answer (200, `accepted: false`), and an error is a problem document.
Arrays travel as JSON or as `application/x-npz`, with one entry for each top-level field."""


def create_app(settings: Settings | None = None) -> FastAPI:
    """The database is not touched until the app starts."""
    settings = settings or Settings()
    app: FastAPI = FastAPIOffline(
        title="retcert",
        version=version("retcert"),
        description=_DESCRIPTION,
        lifespan=_lifespan,
        redoc_url=None,
        static_url="/docs/assets",
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = settings
    app.add_middleware(RequestMiddleware, settings=settings)
    problems.install(app)
    # Ahead of the docs' routes, and not nested: `include_router` adds a second search.
    app.router.routes[:0] = [route for router in _ROUTERS for route in router.routes]
    app.openapi = cache(lambda: openapi.describe(app))  # type: ignore[method-assign]
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings: Settings = app.state.settings
    with (
        closing(Database(settings.database_url)) as database,
        threadpool_limits(settings.blas_threads),
    ):
        end_with_parent()
        to_thread.current_default_thread_limiter().total_tokens += HEAVY_IN_FLIGHT
        migrate(database)
        states = StateCache(settings.cache_bytes)
        kinds: list[Kind[Any]] = [Linear(), Spline()]
        app.state.database = database
        app.state.sessions = {kind.name: Sessions(kind, database, states) for kind in kinds}
        app.state.jobs = Jobs(database, settings)
        _settle_memory()
        yield


def _settle_memory() -> None:
    # What start-up made stays for good, and every full collection would walk it again.
    gc.freeze()
    # glibc keeps freed memory up to twice the largest block that it has unmapped. Until then, each
    # request of a few megabytes spends half its time on fresh pages.
    bytes(24 * 2**20)
