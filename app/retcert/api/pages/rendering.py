"""Templates into responses."""

from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from retcert.api.responses import SCRIPTLESS

if TYPE_CHECKING:
    from jinja2 import Environment

    from retcert.studies.charts import Chart


def render(request: Request, template: str, **context: Any) -> HTMLResponse:
    root = request.scope.get("root_path", "")
    page = _templates().get_template(template).render(context, root=root)
    return HTMLResponse(page, headers=SCRIPTLESS)


@cache
def _templates() -> "Environment":
    """Made on first use, as most processes never serve a page."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("retcert.api.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(moment=_moment, svg=_svg, figure="{:.4g}".format, span=_span)
    return environment


def _moment(time: datetime | float) -> str:
    exact = time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    return f"{exact:%Y-%m-%d %H:%M:%S} UTC"


def _span(interval: tuple[float, float]) -> str:
    return "[{:.12g}, {:.12g}]".format(*interval)


def _svg(chart: "Chart") -> str:
    from retcert.studies.report.drawing import draw

    return draw(chart)
