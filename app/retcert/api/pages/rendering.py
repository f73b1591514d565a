"""Renders the pages' Jinja templates, and defines their filters."""

import base64
import hashlib
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from retcert.api.responses import SELF_CONTAINED
from retcert.wire.advice import with_command

if TYPE_CHECKING:
    from jinja2 import Environment

    from retcert.studies.charts import Chart, Plot


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    root = request.scope.get("root_path", "")
    page = _templates().get_template(template).render(context, root=root)
    return HTMLResponse(page, status, {"Content-Security-Policy": _policy()})


def wants_page(request: Request) -> bool:
    """Say whether the caller is a browser. Accept alone does not tell: old Java asks for HTML."""
    headers = request.headers
    is_browser = headers.get("user-agent", "").startswith("Mozilla/")
    return "text/html" in headers.get("accept", "") and (
        is_browser or "/v1/" not in request.url.path
    )


@cache
def _policy() -> str:
    """Return a content security policy under which only the service's own script can run."""
    script = _templates().get_template("follow.js").render().encode()
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    return f"{SELF_CONTAINED}; script-src 'sha256-{digest}'; connect-src 'self'"


@cache
def _templates() -> "Environment":
    """Load Jinja on first use, as most processes never serve a page."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader("retcert.api.pages"), PackageLoader("retcert.kinds", ".")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(moment=_moment, svg=_svg, figure="{:.4g}".format, span=_span)
    environment.filters.update(with_command=with_command)
    environment.tests["drawable"] = _is_drawable
    return environment


def _moment(time: datetime | float) -> str:
    exact = time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    return f"{exact:%Y-%m-%d %H:%M:%S} UTC"


def _span(interval: tuple[float, float]) -> str:
    return "[{:.12g}, {:.12g}]".format(*interval)


def _is_drawable(plot: "Plot") -> bool:
    # Matplotlib's own arithmetic on the axes overflows beyond this.
    return not any((abs(v) > 1e300).any() for s in plot.series for v in (s.x, s.y, s.y + s.spread))


def _svg(chart: "Chart") -> str:
    from retcert.studies.report.drawing import draw

    return draw(chart)
