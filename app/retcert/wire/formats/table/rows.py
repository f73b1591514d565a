"""Tells the rows of a table from the other lines, which are reported or refused."""

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from retcert.wire.formats.table.columns import Header
from retcert.wire.formats.table.origin import listed, refusal
from retcert.wire.formats.table.sheet import Batch, Line, Sheet
from retcert.wire.formats.table.values import CORRECT_IT, is_number, is_time

_FOOTER_LINES = 100
_OUTER_ROWS = 5  # at each end, where summaries stand
_MOST_OTHER_LINES = 2**20  # a worksheet's worth, beyond two for each row
_DIGITS = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_DIGIT = re.compile(r"\d")
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]$|N/A$|NV$)")  # `#N/A` is none
_SUMMARY = re.compile(
    r"(?i)\W*+((grand |sub)?totals?|summ?e?|mean|average|avg|median|mittelwert|moyenne"
    r"|(over)?all|gesamt|(min|max)(imum)?|(upper|lower) limit|sd|std|std?\.? ?dev"
    r"|standard deviation|count|rows)( value)?\W*+$"
    r"|\W*+\d++ (rows?|records?|lines?|points?|samples?)\b"
)
# A number, however untidy, that is no date, time or unit; or what stands in for one.
is_reading = re.compile(
    r"(^\W{0,3}|[,;|\t][-+.]?)(?!\d+([-/])\d\d?\2\d|\d+:\d\d|1(e-?\d+ ?)?/|10[\^⁻])\d|^#[A-Z]"
    r"|^(NA|(?i:n/a|[-+]?(nan|inf(inity)?)|null|none|missing|err(or)?|ovld|over(load|flow)))$"
).search


def is_comment(cells: list[str]) -> bool:
    return bool(_COMMENT.match(cells[0]))


def shape(cells: list[str]) -> tuple[tuple[int, ...], bool, bool]:
    """Return the columns that hold numbers, and whether the first is empty or has a digit."""
    numbers = tuple(c for c, cell in enumerate(cells) if is_number(cell) or is_time(cell))
    return numbers, not cells[0], bool(_DIGIT.search(cells[0]))


class Rows:
    """The block of lines under the header, from the first to the last that may be a row."""

    def __init__(self, sheet: Sheet, header: Header, typical: list[str], used: list[int]) -> None:
        self._sheet, self._header, self._typical, self._used = sheet, header, typical, set(used)
        self._shape, self._words = shape(typical), _words(header.names)
        self._last_number = max([*used, *self._shape[0]])
        self.skipped = array("q")

    def batches(self) -> Iterator[Batch]:
        """Yield the rows, holding the last lines back until it is known where the footer starts."""
        held_lines, held, count = list[int](), list[list[str]](), 0
        first = list[Line]()
        for lines, rows in self._sheet.batches():
            if held and self._are_plain(rows):
                held_lines += lines
                held += rows
            else:
                for line, cells in zip(lines, rows, strict=True):
                    if self._is_content(line, cells) and (held or not self._pass_over(line, cells)):
                        held_lines.append(line)
                        held.append(cells)
            first += islice(zip(held_lines, held, strict=True), len(first), _OUTER_ROWS)
            yield self._aligned(held_lines[:-_FOOTER_LINES], held[:-_FOOTER_LINES])
            count += max(len(held) - _FOOTER_LINES, 0)
            if lines and lines[-1] > _MOST_OTHER_LINES + 3 * count:
                raise refusal(lines[-1], rows[-1] or [""], "after too many lines that are not rows")
            del held_lines[:-_FOOTER_LINES], held[:-_FOOTER_LINES]
        if not held:
            raise refusal(self._header.line, self._header.names, "and no numbers under them")
        end = self._count_rows(held_lines, held)
        last = list(zip(held_lines, held[:end], strict=False))[-_OUTER_ROWS:]
        self._require_no_summary(first + last)
        yield self._aligned(held_lines[:end], held[:end])

    def _are_plain(self, rows: list[list[str]]) -> bool:
        """Return, quickly, that no line of a batch is empty or a comment."""
        with suppress(IndexError):
            keys = map(itemgetter(min(self._used)), rows)
            return all(map(str.strip, keys)) and "#" not in "".join(map(itemgetter(0), rows))
        return False

    def _count_rows(self, lines: list[int], held: list[list[str]]) -> int:
        """Return how many of the last lines are rows: all of them, if the rest is no footer."""
        end = (
            max((place for place, cells in enumerate(held) if self._is_full(cells)), default=0) + 1
        )
        is_apart = end < len(held) and lines[end] > lines[end - 1] + 1
        for line, cells in zip(lines[end:], held[end:], strict=True):
            # A word in each column, straight after the rows, may be a reading that failed.
            is_filled = len(cells) == len(self._typical) and all(cells[c] for c in self._used)
            may_have_failed = is_filled and line == lines[end - 1] + 1
            if may_have_failed and not _SUMMARY.match(_label(cells)):
                return len(held)
            if not self._pass_over(line, cells, is_apart):
                return len(held)
        return end

    def _require_no_summary(self, rows: list[Line]) -> None:
        labels = {_label(cells): line for line, cells in rows if self._is_full(cells)}
        for label, line in labels.items():
            # Among other rows with such a label, it is only a category.
            if _SUMMARY.match(label) and sum(_label(row) == label for _, row in self._sheet) == 1:
                raise refusal(line, [label], "which may sum up the other rows; delete or rename it")

    def _is_content(self, line: int, cells: list[str]) -> bool:
        """Return whether the line is under the header and neither empty nor a comment."""
        start = self._header.start
        if line == start == self._header.line or not "".join(cells).strip():
            return False
        if line > start and not is_comment(cells):
            return True
        if line > start and re.match(r"#+[^\s#]", cells[0]) and self._is_full(cells):
            raise refusal(line, cells, f'which may be a row labelled with a "#"; {CORRECT_IT}')
        if line > start and self._is_reordered_header(cells):
            raise refusal(line, cells, "a second header, in another order; send each table alone")
        if (
            line < start
            and self._is_full(cells)
            and (0 in shape(cells)[0] or shape(cells) == self._shape)
        ):
            raise refusal(line, cells, f"which is like a row but above the header; {CORRECT_IT}")
        self.skipped.append(line)
        return False

    def _is_reordered_header(self, comment: list[str]) -> bool:
        words = _words(comment)
        return (
            len(words) == len(self._words) and words != self._words and {*words} == {*self._words}
        )

    def _is_full(self, cells: list[str]) -> bool:
        return self._used.issubset(shape(cells)[0])

    def _pass_over(self, line: int, cells: list[str], is_apart: bool = False) -> bool:
        """Report a line of units or of a footer, unless it may be a row that lacks a reading."""
        label, pairs = _label(cells), zip(cells, self._typical, strict=False)
        is_alike = any(a.strip() and _DIGITS.sub("0", a) == _DIGITS.sub("0", b) for a, b in pairs)
        has_reading = is_alike or any(map(is_reading, cells[: self._last_number + 1]))
        is_result = is_apart and label[0].isalpha() and not is_reading(label)
        if self._is_full(cells) or (has_reading and not (is_result or _SUMMARY.match(label))):
            return False
        self.skipped.append(line)
        return True

    def _aligned(self, lines: list[int], rows: list[list[str]]) -> Batch:
        """Return the rows, which may end in spare delimiters or leave out a note at their end."""
        width, usual = len(self._header.names), len(self._typical)
        odd = set(map(len, rows)) - {width}
        for line, cells in zip(lines, rows, strict=True) if odd else ():
            spare = cells[width if len(cells) <= usual else max(self._used) + 1 :]
            least = width if self._sheet.delimiter == " " else self._last_number + 1
            if "".join(spare).strip() if len(cells) > width else len(cells) < least:
                found = f"{len(cells)} cell{'s' * (len(cells) > 1)} among the rows"
                raise refusal(line, cells, f"{found} of {listed(self._header.names)}; {CORRECT_IT}")
        return lines, rows


def _label(cells: list[str]) -> str:
    return next(filter(None, map(str.strip, cells)), "")


def _words(cells: list[str]) -> list[str]:
    return re.findall(r"\w+", " ".join(cells))
