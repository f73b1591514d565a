"""The report's text and tables."""

from collections.abc import Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from retcert.studies.charts import Chart
from retcert.studies.report.drawing import draw
from retcert.wire.studies import Measure, Measures, Result

SIGNS = {"<=": "\N{LESS-THAN OR EQUAL TO}", ">=": "\N{GREATER-THAN OR EQUAL TO}", ">": ">"}


def render(result: Result, charts: Sequence[Chart], description: str, papers: Sequence[str]) -> str:
    measures = dict(_named_measures(result))
    notes: dict[str, list[str]] = {}
    for name, measure in measures.items():
        if measure.note:
            notes.setdefault(measure.note, []).append(name)
    return _TEMPLATE.render(
        result=result,
        description=description,
        papers=papers,
        drawings=[(chart, draw(chart)) for chart in charts],
        judged=[measure for measure in measures.values() if measure.agrees is not None],
        notes=notes,
        signs=SIGNS,
    )


def _named_measures(result: Result) -> Iterator[tuple[str, Measure]]:
    for rows in (result.summary, *(table.rows for table in result.tables.values())):
        for name, row in rows.items():
            for column, measure in row.items():
                yield f"{name}: {column}", measure


def _columns(rows: Measures) -> list[str]:
    return list(dict.fromkeys(column for row in rows.values() for column in row))


def _number(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e4:
        return f"{value:.4g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


_ENVIRONMENT = Environment(
    loader=PackageLoader("retcert.studies", "report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(columns=_columns, number=_number)
_TEMPLATE = _ENVIRONMENT.get_template("page.html")
