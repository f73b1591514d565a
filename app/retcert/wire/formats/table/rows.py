"""Which rows under the header are data. A row that may hold a reading is read or refused."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, islice
from operator import itemgetter

from retcert.errors import InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.formats.table.header import Header
from retcert.wire.formats.table.origin import listed
from retcert.wire.formats.table.sheet import Batch, Row, Sheet, fault
from retcert.wire.formats.table.values import is_number, numbers_in

_MOST_UNIT_ROWS = 2
_MOST_FOOTER_ROWS = 50
_MOST_SKIPPED = 2**20
"""A worksheet's worth of lines without data, beyond two for each line with."""
_SAMPLE_CELLS = 5000

_READING = re.compile(
    r"""
      (^\W{0,3} | [,;|\t][-+.]?)                             # a number, however untidy,
      (?! (\d{4}-\d\d?-|\d{4}/\d\d?/)\d\d? | \d+:\d\d        # that is no date or time,
        | \d\d?[-/.]\d\d?[-/.](19|20)\d\d(?![.\d]) | \d\d?/\d\d?/\d\d
        | 1/ | 10[\^⁻] | 1e-?\d+\s?/ )                       # and no unit such as 1/K;
      \d
    | ^( NA | (?i: n/a | [-+]?nan | [-+]?inf(inity)? | null  # or its absence
        | none | missing | err(or)? | ovld | over(load|flow) | \#[a-z/0]+[!?]? ) )$
    """,
    re.VERBOSE,
)
_SUMMARY = re.compile(
    r"(?i)\W*+((grand |sub)?totals?|summ?e?|mean|average|avg|median|mittelwert|moyenne"
    r"|(min|max)(imum)?|sd|std|std?\.? ?dev|standard deviation|count|rows)\W*+$"
    r"|\W*+\d++ (rows?|records?|lines?|points?|samples?)\b"
)
_FAILED_FORMULA = re.compile(r"#([A-Z/0]+[!?]|N/A|NV)")


class Sample:
    """The first rows of numbers, which show what to expect of the others."""

    def __init__(self, sheet: Sheet, header: Header) -> None:
        filled = (
            cells
            for line, cells in islice(sheet.rows(), header.line + 1000)
            if line > header.line and any(cells) and cells[0][:1] != "#"
        )
        first = islice(filled, 8 + _SAMPLE_CELLS // len(header.names))
        rows = [cells for cells in first if any(map(is_number, cells[: len(header.names)]))]
        numbers = Counter(
            chain.from_iterable(numbers_in(cells[: len(header.names)]) for cells in rows)
        )
        self.columns_with_numbers = set(numbers)
        numeric = [c for c in numbers if 2 * numbers[c] > len(rows)] + numbers_in(header.names)
        self.last_numeric = max(numeric, default=0)
        self.usual_width = Counter(map(len, rows or [header.names])).most_common(1)[0][0]
        self.first_row = rows[0] if rows else []


class Sieve:
    """Lets through all but blank rows, comments, units under the header and a footer."""

    def __init__(self, sheet: Sheet, header: Header, sample: Sample, used: list[int]) -> None:
        self._sheet, self._header, self._sample, self._used = sheet, header, sample, used
        self._width, self._last_used = len(header.names), max(used)
        self._count = 0
        self._latest: Row = header.line, sample.first_row
        self._remarks: list[Row] = []
        """Since the latest row of data. They are a footer unless another comes."""

    def data(self) -> Iterator[Batch]:
        for lines, rows in self._sheet.batches():
            if lines[0] <= self._header.line or not self._is_all_data(rows):
                kept = list(map(self._is_data, lines, rows))
                if lines[-1] > _MOST_SKIPPED + 3 * self._count + self._header.line:
                    problem = f"found over {_MOST_SKIPPED} lines without data, expected fewer"
                    raise fault(lines[-1], problem)
                lines, rows = list(compress(lines, kept)), list(compress(rows, kept))
            else:
                self._accept(lines[-1], rows[-1], len(rows))
            if rows:
                yield lines, rows
        if not self._count:
            problem = "found no numbers under this header, expected a row or more"
            raise fault(self._header.line, problem)
        self._require_no_total(*self._latest)
        if self._remarks:
            self._require_footer(*self._remarks[0])

    def _is_all_data(self, rows: list[list[str]]) -> bool:
        """Between two rows of numbers only a blank row or a comment can be anything else."""
        key = itemgetter(self._used[0])
        return (
            set(map(len, rows)) == {self._width}
            and self._is_plain(rows[0])
            and self._is_plain(rows[-1])
            and all(map(str.strip, map(key, rows)))
            and "\n#" not in "\n".join(map(itemgetter(0), rows))
        )

    def _is_plain(self, cells: list[str]) -> bool:
        key = self._used[0]
        return (
            key < len(cells)
            and is_number(cells[key])
            and cells[0][:1] != "#"
            and not (key and _SUMMARY.match(cells[0]))
        )

    def _is_data(self, line: int, cells: list[str]) -> bool:
        if line <= self._header.line:
            return False
        if not self._is_plain(cells):
            if not "".join(cells).strip() or self._is_comment(line, cells):
                return False
            if self._is_remark(cells):
                self._remarks.append((line, cells))
                if len(self._remarks) > _MOST_FOOTER_ROWS:
                    raise _out_of_place(*self._remarks[0])
                return False
        self._accept(line, cells, 1)
        if len(cells) != self._width and not self._is_aligned(cells):
            raise self._misaligned(line, len(cells))
        return True

    def _accept(self, line: int, cells: list[str], count: int) -> None:
        if self._remarks:
            if stray := self._remarks[0 if self._count else _MOST_UNIT_ROWS :]:
                raise _out_of_place(*stray[0])
            self._remarks = []
        self._latest = line, cells
        self._count += count

    def _readings(self, cells: list[str]) -> int:
        return sum(is_number(cells[column]) for column in self._used if column < len(cells))

    def _is_comment(self, line: int, cells: list[str]) -> bool:
        """`#2.5` is a number struck out, but `#2` may be a label, and `#N/A` a failed formula."""
        if not cells[0].startswith("#"):
            return False
        deliberate = re.match(r"#+(\s|$|[-+.\d])" if 0 in self._used else r"#+(\s|$)", cells[0])
        if not deliberate and (_FAILED_FORMULA.fullmatch(cells[0]) or self._readings(cells)):
            raise fault(
                line,
                f"found {describe(cells[0])} at the start of a row, expected"
                ' a value without "#", or "# " to make the line a comment',
            )
        return True

    def _is_remark(self, cells: list[str]) -> bool:
        if _SUMMARY.match(cells[0]):
            return self._readings(cells) < len(self._used)
        return not (
            any(_READING.search(cell.strip()) for cell in cells)
            or any(map(_are_alike, cells, self._latest[1]))
        )

    def _is_aligned(self, cells: list[str]) -> bool:
        """A cell too many or too few would put numbers under the wrong names.

        A row may still end in spare delimiters, or leave out a note at its end.
        """
        if len(cells) > self._width:
            is_usual = len(cells) <= self._sample.usual_width
            return not "".join(cells[self._width if is_usual else self._last_used + 1 :]).strip()
        needed = max(self._last_used, self._sample.last_numeric)
        return len(cells) > needed and self._sheet.delimiter != " "

    def _misaligned(self, line: int, found: int) -> InvalidInputError:
        hint = "; name every column, and quote a cell that holds the delimiter"
        return fault(
            line,
            f"found {found} cell{'s' * (found > 1)}, expected {self._width} for the columns"
            f" {listed(self._header.names)}{hint * (found > self._width)}",
        )

    def _require_footer(self, line: int, cells: list[str]) -> None:
        """A word in each column, straight after the rows, may be a reading that failed."""
        is_full = len(cells) == self._width and all(cells[column] for column in self._used)
        if is_full and line == self._latest[0] + 1 and not _SUMMARY.match(cells[0]):
            raise _out_of_place(line, cells)

    def _require_no_total(self, line: int, cells: list[str]) -> None:
        if 0 in self._used or not _SUMMARY.match(label := cells[0]):
            return
        # Among other rows with such a label, it is only a category.
        if sum(row[:1] == [label] for _, row in self._sheet.rows()) == 1:
            problem = f"found {describe(label)}, which may sum up the rows above"
            raise fault(line, f"{problem}; delete or rename it")


def _are_alike(cell: str, other: str) -> bool:
    """As two labels or timestamps are, which show a row whose readings are missing."""
    return bool(cell.strip()) and re.sub(r"\d+", "0", cell) == re.sub(r"\d+", "0", other)


def _out_of_place(line: int, cells: list[str]) -> InvalidInputError:
    return fault(
        line,
        f"found {listed(cells)} among the rows, expected numbers;"
        ' delete the line, or start it with "# " to make it a comment',
    )
