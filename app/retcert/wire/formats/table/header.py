"""Finds the header among whatever stands at the top of a file."""

import re
from collections import Counter
from itertools import takewhile

from retcert.wire.formats.table.columns import Header, position
from retcert.wire.formats.table.form import Query
from retcert.wire.formats.table.origin import listed, refusal
from retcert.wire.formats.table.rows import is_comment, is_reading, shape
from retcert.wire.formats.table.sheet import Line, Sheet
from retcert.wire.formats.table.values import is_number

_BY_POSITION = "choose the columns by position, as in column.y=column2"
_NOTE = re.compile("(?i)^$|note|comment|mark|event|status|flag").search
_FREE_TEXT = re.compile("(?i)(note|comment|remark)s?").fullmatch


def find_header(sheet: Sheet, query: Query) -> tuple[Header, list[str]]:
    """Return the header, and the cells of a typical row under it."""
    least = min(2, sum(field.required for field in query.fields))
    line, row = _typical(sheet.top, least)
    if len(row) < least:
        fix = "if each line is one quoted cell, remove the quotes; or else give delimiter="
        fix += ". Of a workbook, only the first sheet is read"
        raise refusal(line, row, f"expected a name for each column and a cell under it; {fix}")
    header, columns = _named(sheet, query, row, least)
    if header is None:
        header = _nearest(sheet, query, line, row)
        # Beside columns that are chosen by position, optional ones still go by their names.
        unasked = (field.name for field in query.fields if field.name not in query.asked)
        columns = {column for name in unasked for column in header.find(name)}
    else:
        line, row = _typical([one for one in sheet.top if one[0] > header.line] or sheet.top, least)
    if header.line < line and _has_row_names(sheet, header, columns, line, row):
        header = Header(header.line, ["", *header.names])
    if line > header.line and not _lines_up(sheet, header, row):
        found = f"{len(row)} cells under the names {listed(header.names)}"
        raise refusal(line, row, f"{found}; quote what holds the delimiter, or {_BY_POSITION}")
    return header, row


def _has_row_names(sheet: Sheet, header: Header, used: set[int], line: int, row: list[str]) -> bool:
    """Say whether rows start with a name that has no heading, as R's write.table writes them.

    An empty last cell hides that. The row is then refused if the `used` columns may be shifted.
    """
    text, width, gap = sheet.raw[line - 1], len(header.names), sheet.delimiter
    is_quoted = sheet.raw[header.line - 1][0] == text[0] == '"'
    is_open = bool(re.search(f"[{gap}] *$", text))
    if is_quoted and not is_open and len(row) == width + 1:
        return True
    filled = len(row) - (is_open and gap != " ")
    if is_quoted:
        may_be_name = is_open and text.count('"') < 2 * filled
    else:
        may_be_name = row[0] == "1" and (text == " ".join([*row, "\n"]) or not row[-1])
    is_note = _FREE_TEXT if row[-1] else _NOTE
    has_number_as_note = is_note(header.names[-1] or "-") and is_number(row[filled - 1])
    reads_shifted = used and all(c + 1 < filled and is_number(row[c + 1]) for c in used)
    if filled == width and (may_be_name or has_number_as_note) and reads_shifted:
        problem = "which a row name or a stray delimiter may have shifted"
        raise refusal(line, row, f"{problem}; {_BY_POSITION}")
    return False


def _typical(lines: list[Line], least: int) -> Line:
    """Return the first line of the commonest shape that has `least` numbers."""
    lines = [one for one in lines if not is_comment(one[1])] or lines
    counts = Counter(shapes := [shape(cells) for _, cells in lines])
    commonest = max(counts, key=lambda one: (min(len(one[0]), least), counts[one], len(one[0])))
    return lines[shapes.index(commonest)]


def _named(
    sheet: Sheet, query: Query, row: list[str], least: int
) -> tuple[Header | None, set[int]]:
    """Return the last line above the rows that has the wanted names, and their columns.

    A comment serves if no other line does.
    """
    names = [name for own in query.asked.values() for name in own[:20] if position(name) is None]
    fields = [f for f in query.fields if f.required and 1 in f.axes and f.name not in query.asked]
    header, columns, commented = None, set[int](), False
    for line, cells in sheet.top if names or fields else []:
        if header and not is_comment(cells) and columns.issubset(shape(cells)[0]):
            break
        one = _as_header(sheet, line, cells, row)
        found = [*map(one.find, names), *(one.find(f.name) or one.numbered(f) for f in fields)]
        if all(found) and len(one.names) >= least:
            if header is None or commented or not is_comment(cells):
                header, columns, commented = one, {own[0] for own in found}, is_comment(cells)
        elif commented and not is_comment(cells) and not shape(cells)[0]:
            header = None
    return header, columns


def _nearest(sheet: Sheet, query: Query, line: int, row: list[str]) -> Header:
    """Return the likeliest of the lines of text above the rows, or else column1, column2, ..."""
    numbers, asked = shape(row)[0], [position(name) for own in query.asked.values() for name in own]

    def is_text(cells: list[str]) -> bool:
        # Where the rows have an index, a label makes a line of numbers text, as do pandas' names.
        has_label = 0 in numbers and 0 not in asked and (cells[0] or cells[1:3] == ["0", "1"])
        own = [cells[c] for c in ([0] if has_label else numbers) if c < len(cells)] or [""]
        return not (is_comment(cells) or shape(own)[0] or all(map(is_reading, own)))

    above = [one for one in sheet.top if one[0] < line]
    start = max((at for at, cells in above if is_text(cells)), default=0)
    texts = [one for one in above if (one[0] <= start if start else is_comment(one[1]))]
    nearest = (_as_header(sheet, *one, row) for one in texts[:-6:-1])
    fitting = takewhile(lambda one: _lines_up(sheet, one, row) and not shape(one.names)[0], nearest)
    header = max(fitting, key=_worth, default=None)
    if header and _worth(header)[0] > 1:
        return header
    if not asked and row[:2] == ["0", "1"]:
        fix = "say which, with column.x=0 or column.x=column1, and likewise for y"
        raise refusal(line, row, f"which may be names or the first row; {fix}")
    return Header(line, [f"column{place + 1}" for place in range(len(row))], start)


def _worth(header: Header) -> tuple[int, int]:
    """Return a key that ranks candidate headers: most distinct names, then nearest to the rows.

    A line whose names are short enough to be units ranks below its equals.
    """
    may_be_units = all(len(name) < 4 or name[0] in "([" for name in header.names)
    return len({*header.names} - {""}), -header.line if may_be_units else header.line


def _as_header(sheet: Sheet, line: int, cells: list[str], row: list[str]) -> Header:
    """Split a line into headings.

    Aligned headings, and those of `numpy.savetxt`, need not have the delimiter of the rows.
    """
    if (len(cells) > 1 and sheet.delimiter != " ") or '"' in sheet.raw[line - 1]:
        return Header(line, [re.sub(r"^#+(?=.)", "", cells[0]), *cells[1:]])
    gaps = r"[,;\t]+", r"\s\s+", r"\s+(?![\s(\[/]|(?<=/ ))"
    ways = [
        re.split(gap, sheet.raw[line - 1].strip().lstrip("#% "), maxsplit=50_000) for gap in gaps
    ]
    return Header(line, next((way for way in ways if len(way) == len(row)), ways[-1]))


def _lines_up(sheet: Sheet, header: Header, row: list[str]) -> bool:
    """Say whether there is one heading for each column. Rows may leave out a last note."""
    reach = max((len(cells) for line, cells in sheet.top if line > header.line), default=0)
    unfilled = header.names[len(row) if sheet.delimiter == " " else reach :]
    return all(map(_NOTE, unfilled)) and not "".join(row[len(header.names) :]).strip()
