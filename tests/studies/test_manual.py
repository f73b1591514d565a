"""The tables of docs/reproduction.md are those that the default studies give."""

import re

import pytest

from tests.harness import ROOT
from tests.studies.running import default


def printed_figures(study):
    """Row, column and our value, for each cell of the study's tables that are headed by names."""
    page = (ROOT / "docs" / "reproduction.md").read_text("utf-8")
    section = page.split(f"\n## {study}\n")[1].split("\n## ")[0]
    for table in re.findall(r"^\| \w+ \| `.*\n(?:\|.*\n)+", section, re.MULTILINE):
        header, _, *lines = (
            [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        for row, *cells in lines:
            for column, cell in zip(header[1:], cells, strict=True):
                yield row, column, float(cell.split()[0])


@pytest.mark.parametrize("study", ["structured_shift", "spline_development", "spline_confirmation"])
def test_the_manual_gives_the_figures_of_a_default_study(study):
    findings = default(study).findings
    tables = (findings.summary, *(table.rows for table in findings.tables.values()))
    found = {
        (row, column): measure.value
        for rows in tables
        for row, measures in rows.items()
        for column, measure in measures.items()
    }
    printed = {(row, column): value for row, column, value in printed_figures(study)}
    assert len(printed) >= 30
    # The smallest figures are rounding errors, which differ from one machine to the next.
    assert printed == pytest.approx({key: found[key] for key in printed}, rel=0.02, abs=1e-6)
