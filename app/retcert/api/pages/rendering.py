"""Renders the pages' Jinja templates, and defines their filters."""

from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from retcert.api.responses import SCRIPTLESS

if TYPE_CHECKING:
    from jinja2 import Environment

    from retcert.studies.charts import Chart, Plot


def render(request: Request, template: str, **context: Any) -> HTMLResponse:
    root = request.scope.get("root_path", "")
    page = _templates().get_template(template).render(context, root=root)
    return HTMLResponse(page, headers=SCRIPTLESS)


@cache
def _templates() -> "Environment":
    """Made on first use, as most processes never serve a page."""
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
    environment.tests["drawable"] = _is_drawable
    return environment


def _moment(time: datetime | float) -> str:
    exact = time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    return f"{exact:%Y-%m-%d %H:%M:%S} UTC"


def _span(interval: tuple[float, float]) -> str:
    return "[{:.12g}, {:.12g}]".format(*interval)


def _is_drawable(plot: "Plot | None") -> bool:
    # Matplotlib's own arithmetic on the axes overflows beyond this.
    return plot is not None and all(abs(v).max() < 1e300 for s in plot.series for v in (s.x, s.y))


def _svg(chart: "Chart") -> str:
    from retcert.studies.report.drawing import draw

    return draw(chart)
