"""The base class of studies: independent pieces of work, and one result made from them all."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import NDArray

from retcert.studies import provenance
from retcert.studies.charts import Chart
from retcert.studies.measures import Row, excused
from retcert.studies.published import Figures, compared
from retcert.wire.formats import npz
from retcert.wire.models import Request
from retcert.wire.studies import Check, Measures, Protocol, Result, Table

Parameters = TypeVar("Parameters", bound=Request)

Piece: TypeAlias = dict[str, Any]
"""Holds only what MessagePack keeps: scalars, None, lists, dicts by name, and arrays."""

_OTHER_PARAMETERS = (
    "This is a finding of the default study and no guarantee. With other seeds or settings it"
    " need not hold."
)


@dataclass(frozen=True, eq=False)
class Findings:
    summary: Measures
    tables: dict[str, Table]
    checks: list[Check]
    """These must pass whatever the parameters."""
    rows: list[Row]
    arrays: Mapping[str, NDArray[Any]]
    charts: list[Chart]
    claims: Sequence[Check] = ()
    """The experiment's findings, which must pass only with the default parameters."""


@dataclass(frozen=True, eq=False)
class Products:
    result: Result
    rows_csv: bytes
    arrays_npz: bytes
    report_html: str


@dataclass(frozen=True, eq=False)
class Study(ABC, Generic[Parameters]):
    name: str
    description: str
    parameters_model: type[Parameters]
    papers: tuple[str, ...]
    choices: dict[str, str]
    published: dict[str, Figures] = field(default_factory=dict)
    """The paper's figures, for the `summary` and for each table by name."""

    @abstractmethod
    def chunks(self, parameters: Parameters) -> int:
        """Return the number of independent pieces."""

    @abstractmethod
    def run(self, parameters: Parameters, chunk: int) -> Piece:
        """Compute one piece. Timings aside, it is the same in any order, thread or process."""

    @abstractmethod
    def examine(self, parameters: Parameters, results: list[Piece]) -> Findings:
        """Return the measures, checks and charts of all the pieces together."""

    def conclude(self, parameters: Parameters, results: list[Piece], origin: str = "") -> Products:
        """Return the files that a finished job serves, given its pieces in order.

        The report shows `origin` under its title.
        """
        # Matplotlib takes a second to import, which the API need not pay to list the studies.
        from retcert.studies.report.page import render

        findings = self.examine(parameters, results)
        published = self.figures_for(parameters)
        claims = findings.claims
        if not self._are_defaults(parameters):
            claims = [excused(claim, _OTHER_PARAMETERS) for claim in claims]
        result = Result(
            protocol=Protocol(
                study=self.name,
                parameters=parameters.model_dump(mode="json"),
                as_published=bool(published),
                choices=self.choices,
                source_hash=provenance.source_hash(),
                versions=provenance.versions(),
            ),
            summary=compared(findings.summary, published.get("summary", {})),
            tables={
                name: table.model_copy(
                    update={"rows": compared(table.rows, published.get(name, {}))}
                )
                for name, table in findings.tables.items()
            },
            checks=[*findings.checks, *claims],
        )
        report = render(result, findings.charts, self.description, self.papers, origin)
        return Products(result, _as_csv(findings.rows), npz.encode(findings.arrays), report)

    def figures_for(self, parameters: Parameters) -> dict[str, Figures]:
        """Return the published figures if they were made with these parameters, and else none."""
        return self.published if self._are_defaults(parameters) else {}

    def _are_defaults(self, parameters: Parameters) -> bool:
        return parameters.model_dump() == self.parameters_model.parse({}).model_dump()


def _as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
