"""Which rows under the header are data. A row that may hold a reading is read or refused."""

import re

import numpy as np

from retcert.arrays import Indices, Mask
from retcert.wire.arrays import describe
from retcert.wire.csv.header import Header
from retcert.wire.csv.sheet import Sheet, matches
from retcert.wire.csv.values import NUMBER, is_number

_MOST_UNIT_ROWS = 2
_MOST_FOOTER_ROWS = 50
_SAMPLE_ROWS = 100

_READING = re.compile(
    r"""
      (^\W{0,3} | [,;|\t][-+.]?)        # a number, however untidy,
      (?! \d+[-/.]\d+[-/.]\d | \d+:\d\d # that is no date or time,
        | 1/ | 10[\^⁻] | 1e-?\d+\s?/ )  # and no unit such as 1/K;
      \d
    | ^( NA | (?i: n/a | [-+]?nan | [-+]?inf(inity)? | null | \#[a-z/0]+[!?]? ) )$  # or its absence
    """,
    re.VERBOSE,
)
_SUMMARY = (
    r"(?i)^\W*((grand |sub)?totals?|sum|summe|mean|average|avg|median|std\.? ?dev|count|rows)\W*$"
    r"|^\W*\d+ (rows?|records?|lines?|points?|samples?)\b"
)


def data_rows(sheet: Sheet, header: Header, used: list[int]) -> Indices:
    """All but blank rows, comments, units under the header and a footer."""
    rows = header.row + 1 + np.flatnonzero(sheet.lengths[header.row + 1 :])
    rows = rows[~sheet.starts_with(rows, "#")]
    start, stop = 0, len(rows)
    while start < min(stop, _MOST_UNIT_ROWS) and _is_remark(sheet.row(rows[start])):
        start += 1
    earliest = max(start, stop - _MOST_FOOTER_ROWS)
    while stop > earliest and _is_footer(sheet.row(rows[stop - 1]), used):
        stop -= 1
    if start == stop:
        raise sheet.fault(header.row, "found no numbers under this header, expected a row or more")
    return rows[start:stop]


def numeric_share(sheet: Sheet, rows: Indices, header: Header) -> list[float]:
    """For each column, how much of a sample of its cells are numbers."""
    sample = rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    numeric = matches(sheet.block(sample, range(len(header.names))), NUMBER)
    shares: list[float] = numeric.reshape(len(sample), -1).mean(axis=0).tolist()
    return shares


def require_aligned(sheet: Sheet, rows: Indices, header: Header, used: list[int]) -> None:
    """A cell too many or too few would put numbers under the wrong names.

    A row may still end in spare delimiters, or leave out a note at its end.
    """
    widths, lengths = sheet.widths[rows], sheet.lengths[rows]
    shares = numeric_share(sheet, rows, header)
    last_number = max(used + [column for column, share in enumerate(shares) if share > 0.5])
    may_be_shifted = (widths > np.bincount(widths).argmax()) & (lengths > max(used) + 1)
    too_wide = (widths > header.width) & ((lengths > len(header.names)) | may_be_shifted)
    if (row := _first(rows, too_wide | (widths <= last_number))) is not None:
        found = sheet.widths[row]
        hint = "; name every column, and quote a cell that holds the delimiter"
        raise sheet.fault(
            row,
            f"found {found} cell{'s' * int(found > 1)}, expected {header.width} as in the header"
            f" on line {header.line}{hint * int(found > header.width)}",
        )


def require_unmistakable(sheet: Sheet, rows: Indices, header: Header, used: list[int]) -> None:
    """Refuses a total that would pass for data, and data that would pass for a comment."""
    if (
        0 not in used
        and re.search(_SUMMARY, label := sheet.row(rows[-1])[0])
        # Among other rows with such a label, it is only a category.
        and matches(sheet.block(rows, [0]), _SUMMARY).sum() == 1
    ):
        problem = f"found {describe(label)}, which may sum up the rows above; delete or rename it"
        raise sheet.fault(rows[-1], problem)

    below = header.row + 1 + np.flatnonzero(sheet.lengths[header.row + 1 :] > max(used))
    marked = below[sheet.starts_with(below, "#")]
    others = [column for column in used if column]
    complete = matches(sheet.block(marked, others), NUMBER).reshape(-1, len(others)).any(axis=1)
    # `#2.5` is a number struck out. `#N/A` is a failed formula, and `#2` may be a label.
    deliberate = matches(sheet.block(marked, [0]), r"^#+(\s|[-+.\d])" if 0 in used else r"^#+\s")
    if (row := _first(marked, complete & ~deliberate)) is not None:
        raise sheet.fault(
            row,
            f"found {describe(sheet.row(row)[0])} at the start of a row of numbers, expected"
            ' a value without "#", or "# " to make the line a comment',
        )


def _first(rows: Indices, chosen: Mask) -> int | None:
    return int(rows[chosen.argmax()]) if chosen.any() else None


def _is_remark(cells: list[str]) -> bool:
    return not any(map(_READING.search, cells))


def _is_footer(cells: list[str], used: list[int]) -> bool:
    if re.search(_SUMMARY, cells[0]):
        return not all(column < len(cells) and is_number(cells[column]) for column in used)
    return _is_remark(cells)
