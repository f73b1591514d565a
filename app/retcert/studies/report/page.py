"""Renders a study's result as an HTML page."""

from collections.abc import Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from retcert.studies.charts import Chart
from retcert.studies.report.drawing import draw
from retcert.studies.report.numbers import number
from retcert.wire.studies import Measure, Measures, Result

SIGNS = {"<=": "\N{LESS-THAN OR EQUAL TO}", ">=": "\N{GREATER-THAN OR EQUAL TO}", ">": ">"}


def render(
    result: Result,
    charts: Sequence[Chart],
    description: str,
    papers: Sequence[str],
    origin: str = "",
) -> str:
    measures = list(_measures(result))
    return _TEMPLATE.render(
        result=result,
        description=description,
        papers=papers,
        origin=origin,
        drawings=[(chart, draw(chart)) for chart in charts],
        judged=[measure for measure in measures if measure.agrees is not None],
        notes=list(dict.fromkeys(measure.note for measure in measures if measure.note)),
        signs=SIGNS,
    )


def _measures(result: Result) -> Iterator[Measure]:
    for rows in (result.summary, *(table.rows for table in result.tables.values())):
        for row in rows.values():
            yield from row.values()


def _columns(rows: Measures) -> list[str]:
    return list(dict.fromkeys(column for row in rows.values() for column in row))


_ENVIRONMENT = Environment(
    loader=PackageLoader("retcert.studies", "report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(columns=_columns, number=number)
_TEMPLATE = _ENVIRONMENT.get_template("page.html")
