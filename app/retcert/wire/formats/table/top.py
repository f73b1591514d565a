"""Finds the header among whatever stands at the top of a file."""

import math
import re
from itertools import islice

from retcert.errors import InvalidInputError
from retcert.wire.formats.table.form import Query
from retcert.wire.formats.table.header import Header
from retcert.wire.formats.table.origin import listed
from retcert.wire.formats.table.sheet import Row, Sheet, fault
from retcert.wire.formats.table.values import is_number, numbers_in

_MOST_LINES = 2000
_MOST_CELLS = 50_000
_MOST_CHARACTERS = 2**21
_UNIT = re.compile(r".{0,3}|[(\[].*")


def find_header(sheet: Sheet, query: Query) -> Header:
    """The row with the names wanted; or else the likeliest, to say what it lacks."""
    rows = _first_rows(sheet)
    if not rows:
        raise InvalidInputError.at((), "found an empty file, expected a header and rows")
    table = [(line, cells) for line, cells in rows if not cells[0].startswith("#")]
    header = _with_most_names(rows, query, sheet.delimiter)
    if header is None:
        return _without_names(rows, table, query, sheet.delimiter)
    below = [row for row in table if row[0] > header.line]
    model = next((numbers_in(cells) for _, cells in below if _is_numeric(cells)), None)
    for line, cells in table:
        if line < header.line and numbers_in(cells) == model:
            problem = f"found a row of numbers above the header on line {header.line}"
            raise fault(line, f'{problem}; move it, or start it with "# " to make it a comment')
    if _has_row_names(header, below, sheet):
        return Header(header.line, ["", *header.names])
    return header


def _first_rows(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    count = size = 0
    for line, cells in islice(sheet.rows(), _MOST_LINES):
        if text := "".join(cells).strip():
            rows.append((line, cells))
        count, size = count + len(cells), size + len(text)
        if len(rows) > 4 and (count > _MOST_CELLS or size > _MOST_CHARACTERS):
            break
    return rows


def _with_most_names(rows: list[Row], query: Query, delimiter: str) -> Header | None:
    """Of equals, the last above the numbers, and a comment only for want of another."""
    best, best_rank = None, (0.0, True)
    least_names = _least_width(query)
    for line, cells in rows:
        is_comment = cells[0].startswith("#")
        has_numbers = not is_comment and any(map(is_number, cells))
        # Until the names are found, a number may be a setting, such as `Gain,5`.
        if has_numbers and best_rank[0] == 1:
            break
        header = Header(line, _names(cells, delimiter))
        rank = (_share_found(header, query), not is_comment)
        # `# x against y` has the names too, but is no header above a row of other names.
        outdoes_comment = not (best_rank[1] or is_comment or has_numbers)
        if len(header.names) >= least_names and (
            (rank[0] and rank >= best_rank) or outdoes_comment
        ):
            best, best_rank = header, rank
    return best


def _without_names(rows: list[Row], table: list[Row], query: Query, delimiter: str) -> Header:
    numeric = (row for row in table if len(numbers_in(row[1])) >= _least_width(query))
    start, first = next(numeric, (math.inf, []))
    above = (Header(line, _names(cells, delimiter)) for line, cells in rows if line < start)
    fitting = [one for one in above if len(one.names) == len(first or one.names) > 1]
    if first and table[0][0] == start:
        line = table[0][0]
        numbered = Header(line - 1, [f"column{place + 1}" for place in range(len(first))])
        if _share_found(numbered, query):
            return numbered
        # As pandas names the columns of an array.
        if all(cell == str(place) for place, cell in enumerate(filter(None, first))):
            raise fault(
                line,
                f"found {listed(first)}, which may be names or the first row; say which, with"
                " column.x=0 for a name or column.x=column1 for a row, and likewise for others",
            )
        if not fitting:
            return _lone_pair(line, first, query)
    if not fitting:
        line, cells = (table or rows)[0]
        problem = f"found {listed(cells)}, expected a header with a name for each column"
        raise fault(line, f"{problem}; if they are not told apart, give delimiter=")
    return max(reversed(fitting), key=lambda one: not all(map(_UNIT.fullmatch, one.names)))


def _lone_pair(line: int, cells: list[str], query: Query) -> Header:
    """Two columns without a header are x and y, and one is x where that is enough."""
    required = [field for field in query.headings if field.required]
    if len(cells) == len(required) and not any(query.headings.values()):
        return Header(line - 1, [field.name for field in required])
    raise fault(
        line,
        "found numbers, expected the names of the columns above them; without a header they"
        " are column1, column2, ..., as in column.y=column2",
    )


def _names(cells: list[str], delimiter: str) -> list[str]:
    if cells[0].startswith("#") and (cells[0] != "#" or delimiter == " "):
        # numpy.savetxt writes its header as a comment, with whatever its caller put between names.
        cells = [cells[0].lstrip("# "), *cells[1:]]
        if delimiter == " " or len(cells) == 1:
            text = " ".join(cells).strip()
            between = "[,;\t]" if re.search("[,;\t]", text) else r" +(?![ (\[])"
            return re.split(between, text, maxsplit=_MOST_CELLS)
    if delimiter == " " and not any(" " in cell for cell in cells):
        return re.split(r" (?![(\[])", " ".join(cells))
    return cells


def _share_found(header: Header, query: Query) -> float:
    found = [
        bool(header.find(name) or (not names and 2 in field.axes and header.numbered(field)))
        for field, names in query.headings.items()
        for name in (names or [])[:20]
        or [field.name] * (field.required and not field.takes_the_rest)
    ]
    return sum(found) / len(found)


def _least_width(query: Query) -> int:
    return min(2, sum(field.required for field in query.headings))


def _is_numeric(cells: list[str]) -> bool:
    return len(numbers_in(cells)) > 1


def _has_row_names(header: Header, below: list[Row], sheet: Sheet) -> bool:
    """R's write.table starts each row with a quoted name, for which its header has no cell."""
    if {len(cells) for _, cells in below} != {len(header.names) + 1}:
        return False
    names, *_, row = islice(sheet.lines(), header.line - 1, below[0][0])
    return names.startswith('"') and re.match(r'".*[^"\s,;|]$', row) is not None
