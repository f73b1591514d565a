"""From a file and its query to the fields of a request."""

from functools import partial
from typing import Any, NoReturn

import numpy as np

from retcert.arrays import Indices, Mask
from retcert.errors import FAULTS_SHOWN, Fault, InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.csv.form import ColumnField, Query
from retcert.wire.csv.header import Header, find_header
from retcert.wire.csv.origin import Origin
from retcert.wire.csv.rows import data_rows, numeric_share, require_aligned, require_unmistakable
from retcert.wire.csv.sheet import Cells, Reserve, Sheet
from retcert.wire.csv.values import to_flags, to_numbers
from retcert.wire.models import pointer_to

Columns = dict[ColumnField, list[int]]


def decode(body: bytes, query: Query, reserve: Reserve) -> tuple[dict[str, Any], Origin]:
    """`reserve` is told of memory before it is spent, and raises if that is too much."""
    sheet = Sheet(body, query.delimiter, reserve)
    header = find_header(sheet, query)
    columns = header.columns_for(query)
    rows = data_rows(sheet, header, _used(columns))
    for field, names in query.headings.items():
        if field.takes_the_rest and names is None:
            columns[field] = _the_rest(sheet, rows, header, field, _used(columns))
    require_aligned(sheet, rows, header, _used(columns))
    require_unmistakable(sheet, rows, header, _used(columns))

    headings = {field.name: [header.names[c] for c in own] for field, own in columns.items()}
    origin = Origin(sheet.lines[rows], headings, query.values.keys())
    flags = {field: own for field, own in columns.items() if field.holds_flags}
    numbers = {field: own for field, own in columns.items() if not field.holds_flags}
    fields = dict(query.values)
    for alike, convert in (
        (numbers, partial(to_numbers, stated_mark=query.decimal_mark)),
        (flags, to_flags),
    ):
        cells = sheet.block(rows, _used(alike))
        values = convert(cells, refuse=partial(_refuse, cells, alike, origin))
        fields |= _split(values.reshape(len(rows), -1), alike)
    return fields, origin


def _used(columns: Columns) -> list[int]:
    return [column for own in columns.values() for column in own]


def _the_rest(
    sheet: Sheet, rows: Indices, header: Header, field: ColumnField, used: list[int]
) -> list[int]:
    shares, taken = numeric_share(sheet, rows, header), set(used)
    rest = [column for column in header.named_columns() if shares[column] and column not in taken]
    if not rest:
        problem = f"found no named column of numbers left for {field.name}, expected one or more"
        raise sheet.fault(header.row, problem)
    return rest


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
        found = describe(cell) if (cell := cells[index].as_py()) else "an empty cell"
        faults.append(Fault(pointer_to(name, row, *place), f"found {found}, expected {expected}"))
    raise origin.locate(InvalidInputError(faults, count=int(bad.sum())))
