"""Reads a table into the fields of a request.

The rows are the block of lines in which the chosen columns hold numbers, and the header is the
nearest line above that names them. Any other line is reported, or refused if it may be a row.
"""

from array import array
from collections.abc import Callable
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.errors import FAULTS_SHOWN, Fault, InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.formats import workbook
from retcert.wire.formats.table import values
from retcert.wire.formats.table.form import Query
from retcert.wire.formats.table.header import find_header
from retcert.wire.formats.table.origin import Origin, refusal
from retcert.wire.formats.table.rows import Rows, is_comment, shape
from retcert.wire.formats.table.sheet import Sheet

_TIME = values.spell_time, "a time such as 2026-01-31T08:30:00"
_FLAG = values.spell_flag, "true or false, or 1 or 0"


def decode(
    body: bytes,
    query: Query,
    reserve: Callable[[int], None],
    admit: Callable[[int], None] = lambda size: None,
) -> tuple[dict[str, Any], Origin]:
    """Return the fields and their origin.

    `reserve` is told of memory before it is spent, and `admit` of a workbook's unpacked size.
    """
    if workbook.is_workbook(body):
        body = workbook.as_csv(body, query.decimal or ".", reserve, admit)
        query = query._replace(delimiter=",", charset="")
    sheet = Sheet(body, query, reserve)
    header, typical = find_header(sheet, query)
    below = [cells for line, cells in sheet.top if line > header.start and not is_comment(cells)]
    numeric = {c for cells in below for c, cell in enumerate(cells) if values.is_number(cell)}
    header.unit_row = next((cells for cells in below[:1] if not shape(cells)[0]), [])
    chosen = header.choose(query, numeric)
    used = list(chain(*chosen.values()))
    flags = [field.name for field in query.fields if field.holds_flags and field.name in chosen]
    times = [column for column in used if values.is_time("".join(typical[column : column + 1]))]
    special = dict.fromkeys(times, _TIME) | {chosen[name][0]: _FLAG for name in flags}

    rows = Rows(sheet, header, typical, [c for c in used if special.get(c) != _FLAG])
    lines, cells = _collect(rows, used, special)
    names = [name or f"column{column + 1}" for column, name in enumerate(header.names)]
    headings = {name: [names[column] for column in own] for name, own in chosen.items()}
    origin = Origin(lines, np.sort(rows.skipped), headings, query)
    fields = _fields(cells, sheet.delimiter, origin)
    return query.values | fields | {name: fields[name] > 0 for name in flags}, origin


def _collect(rows: Rows, used: list[int], special: dict[int, Any]) -> tuple[Indices, values.Cells]:
    """Return the rows' lines and their `used` cells, with times and flags spelled as numbers."""
    lines, cells = array("q"), values.Cells(len(used))
    for own_lines, batch in rows.batches():
        for column, (spell, expected) in special.items():
            for line, row in zip(own_lines, batch, strict=True):
                if (number := spell(cell := "".join(row[column : column + 1]))) is None:
                    raise refusal(line, [cell], f"expected {expected}")
                row[column] = number
        if batch:
            lines.fromlist(own_lines)
            picked = map(itemgetter(*used), batch)
            cells.blocks.append("\0".join(chain.from_iterable(picked) if used[1:] else picked))
    return np.array(lines, np.intp), cells


def _fields(cells: values.Cells, delimiter: str, origin: Origin) -> dict[str, Floats]:
    """Return each field as [rows], or as [rows, columns] if it has or may only have several."""
    widths = {name: len(own) for name, own in origin.headings.items()}
    matrices = {f.name for f in origin.query.fields if f.axes == {2} or widths.get(f.name, 0) > 1}
    try:
        numbers = cells.numbers(origin.query.decimal, delimiter)
    except values.BadCellsError as error:
        (bad, expected), faults = error.args, []
        places = [(name, place) for name, width in widths.items() for place in range(width)]
        for index in np.flatnonzero(bad)[:FAULTS_SHOWN].tolist():
            cell = next(islice(cells.split(), index, None)).strip()
            name, place = places[index % cells.width]
            pointer = (name, index // cells.width, *[place] * (name in matrices))
            found = describe(cell) if cell else "an empty cell"
            faults.append(Fault.at(pointer, f"found {found}, expected {expected}"))
        raise origin.locate(InvalidInputError.of(faults, int(bad.sum()))) from None
    parts = zip(widths, np.hsplit(numbers, np.cumsum([*widths.values()])[:-1]), strict=True)
    return {name: part if name in matrices else part[:, 0] for name, part in parts}
