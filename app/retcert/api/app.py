"""Creates the FastAPI application, and opens its database when it starts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib.metadata import version

from anyio import to_thread
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from retcert.api import memory, openapi, problems
from retcert.api.middleware import RequestMiddleware
from retcert.api.pages import views
from retcert.api.routes import health, jobs
from retcert.api.routes.sessions import router_for
from retcert.jobs.service import Jobs
from retcert.kinds.registry import KINDS
from retcert.parent_watch import end_with_parent
from retcert.rounding import require_standard_arithmetic
from retcert.sessions.limits import HEAVY_IN_FLIGHT
from retcert.sessions.service import Sessions
from retcert.sessions.states import StateCache
from retcert.settings import Settings
from retcert.store.database import Database
from retcert.store.schema import migrate

_DESCRIPTION = """May this update be applied without changing what must be retained?

A rejected update is an answer (200, `accepted: false`), and an error is a problem document.
Arrays travel as JSON, or as `application/x-npz` or `application/x-safetensors` with one entry for
each top-level field."""


def create_app(settings: Settings | None = None) -> FastAPI:
    """Return the application. It does not touch the database until it starts."""
    settings = settings or Settings()
    app: FastAPI = FastAPIOffline(
        title="retcert",
        version=version("retcert"),
        description=_DESCRIPTION,
        lifespan=_lifespan,
        redoc_url=None,
        # Each operation shows its own schemas. A list of them all slows every keystroke.
        swagger_ui_parameters={"defaultModelsExpandDepth": -1},
        static_url="/docs/assets",
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = settings
    app.add_middleware(RequestMiddleware, settings=settings)
    problems.install(app)
    for router in (*map(router_for, KINDS.values()), jobs.router, health.router, views.router):
        app.include_router(router)
    app.openapi = cache(lambda: openapi.describe(app))  # type: ignore[method-assign]
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings: Settings = app.state.settings
    with (
        closing(Database(settings.database_url)) as database,
        threadpool_limits(settings.blas_threads),
    ):
        require_standard_arithmetic()
        end_with_parent()
        to_thread.current_default_thread_limiter().total_tokens += HEAVY_IN_FLIGHT
        migrate(database)
        states = StateCache(settings.cache_bytes)
        app.state.database = database
        app.state.sessions = {name: Sessions(KINDS[name], database, states) for name in KINDS}
        app.state.signer = _signer(settings)
        app.state.jobs = Jobs(database, settings)
        memory.tune()
        yield


def _signer(settings: Settings) -> object:
    if settings.signing_key_file is None:
        return None
    # Its libraries would lengthen the start of every service that signs nothing.
    from retcert.signing import Signer

    return Signer(settings.signing_key_file)
