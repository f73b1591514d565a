"""Writes CSV in which no text can become a formula."""

import csv
import io
from collections.abc import Iterable


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # Quoted, so that a locale that splits on semicolons cannot start a cell within a text.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, cells) for cells in rows)
    return text.getvalue().encode()


def _guarded(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet could take for a formula, number or date."""
    return f"'{cell}" if isinstance(cell, str) and cell and not cell[0].isalpha() else cell
