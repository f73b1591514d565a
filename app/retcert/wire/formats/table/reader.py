"""From a file and its query to the fields of a request."""

from array import array
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import numpy as np

from retcert.arrays import Mask
from retcert.errors import FAULTS_SHOWN, Fault, InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.formats.table.form import ColumnField, Query
from retcert.wire.formats.table.header import Columns, Header
from retcert.wire.formats.table.origin import Origin
from retcert.wire.formats.table.rows import Sample, Sieve
from retcert.wire.formats.table.sheet import Sheet, fault
from retcert.wire.formats.table.top import find_header
from retcert.wire.formats.table.values import Cells, to_flags, to_numbers


def decode(
    body: bytes, query: Query, reserve: Callable[[int], None]
) -> tuple[dict[str, Any], Origin]:
    """`reserve` is told of memory before it is spent, and raises if that is too much."""
    sheet = Sheet(body, query, reserve)
    header = find_header(sheet, query)
    columns = header.columns_for(query)
    sample = Sample(sheet, header)
    for field, names in query.headings.items():
        if field.takes_the_rest and names is None:
            left = sample.columns_with_numbers - set(_used(columns))
            columns[field] = _the_rest(header, field, left)

    flags = {field: own for field, own in columns.items() if field.holds_flags}
    numbers = {field: own for field, own in columns.items() if not field.holds_flags}
    number_cells, flag_cells, lines = Cells(_used(numbers)), Cells(_used(flags)), array("q")
    for own_lines, rows in Sieve(sheet, header, sample, _used(numbers | flags)).data():
        lines.extend(own_lines)
        number_cells.extend(rows)
        if flags:
            flag_cells.extend(rows)
    headings = {field.name: [header.names[c] for c in own] for field, own in columns.items()}
    origin = Origin(np.array(lines, np.intp), headings, query.values.keys())

    refuse = partial(_refuse, number_cells, numbers, origin)
    values = to_numbers(number_cells, query.decimal_mark, sheet.delimiter, refuse)
    fields = query.values | _split(values, numbers)
    if flags:
        fields |= _split(to_flags(flag_cells, partial(_refuse, flag_cells, flags, origin)), flags)
    return fields, origin


def _used(columns: Columns) -> list[int]:
    return [column for own in columns.values() for column in own]


def _the_rest(header: Header, field: ColumnField, left: set[int]) -> list[int]:
    """In the file's order, unless their names give another."""
    rest = [column for column in header.named_columns() if column in left]
    if not rest:
        problem = f"found no numbers under the other names, expected columns for {field.name}"
        raise fault(header.line, problem)
    numbered = header.numbered(field)
    return numbered if set(numbered) >= set(rest) else rest


def _is_matrix(field: ColumnField, own: list[int]) -> bool:
    return field.takes_the_rest or len(own) > 1


def _split(values: Any, columns: Columns) -> dict[str, Any]:
    parts = np.hsplit(values, np.cumsum([len(own) for own in columns.values()], dtype=np.intp))
    return {
        field.name: part if _is_matrix(field, own) else part[:, 0]
        for (field, own), part in zip(columns.items(), parts, strict=False)
    }


def _refuse(cells: Cells, columns: Columns, origin: Origin, bad: Mask, expected: str) -> NoReturn:
    owners = [
        (field.name, [place] * _is_matrix(field, own))
        for field, own in columns.items()
        for place in range(len(own))
    ]
    faults = []
    for index in np.flatnonzero(bad)[:FAULTS_SHOWN].tolist():
        row, column = divmod(index, len(owners))
        name, place = owners[column]
        found = describe(cell) if (cell := cells[index]) else "an empty cell"
        faults.append(Fault.at((name, row, *place), f"found {found}, expected {expected}"))
    raise origin.locate(InvalidInputError.of(faults, int(bad.sum())))
