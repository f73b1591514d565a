"""Turns cells of text into numbers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from typing import Any

import numpy as np

from retcert.arrays import Floats

CORRECT_IT = 'correct the line, or start it with "# " to make it a comment'

_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_SIGN = "[-+\N{MINUS SIGN}]?"
_NUMBER = {
    mark: rf"\s*+{_SIGN}(?:(?:[1-9]\d{{0,2}}(?:[{other}{_SPACERS}]\d{{3}})++|\d++)(?:[{mark}]\d*+)?"
    rf"|[{mark}]\d++)(?:[eEdD]{_SIGN}\d++)?\s*+"
    for mark, other in _OTHER_MARK.items()
}
_TRUE = {"true", "t", "yes", "y", "1", "1.0", "1,0", "wahr", "vrai", "verdadero"}
_FALSE = {"false", "f", "no", "n", "0", "0.0", "0,0", "falsch", "faux", "falso"}

is_number = re.compile("|".join(_NUMBER.values())).fullmatch
is_time = re.compile(r"\s*+(\d{1,4}([-/.])\d\d?\2\d\d|\d{8}T\d\d|\d\d?:\d\d)").match


def spell_flag(cell: str) -> str | None:
    word = cell.strip().lower()
    return "1" if word in _TRUE else "0" if word in _FALSE else None


def spell_time(cell: str) -> str | None:
    """Return an ISO 8601 time as seconds since 1970, in a spelling with no decimal mark."""
    with suppress(ValueError):
        if is_time(cell) and (time := datetime.fromisoformat(cell.strip().removesuffix(" UTC"))):
            return f"{time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1e6:.0f}e-6"
    return None


class BadCellsError(Exception):
    """Its arguments are a mask [rows, width] of the cells, and what was expected of them."""


class Cells:
    """Cells, row by row. Joined by NUL into `blocks`, they take an eighth of the room."""

    def __init__(self, width: int) -> None:
        self.width, self.blocks = width, list[str]()

    def split(self, respell: Callable[[str], str] = str) -> Iterator[str]:
        return chain.from_iterable(respell(block).split("\0") for block in self.blocks)

    def numbers(self, stated_mark: str | None, delimiter: str) -> Floats:
        """Return the numbers correctly rounded, as from JSON. They all have one decimal mark."""
        mark = stated_mark or self._decimal_mark(delimiter)
        if not self._hold(_OTHER_MARK[mark]):
            with suppress(ValueError):
                # Without the 0 at its end, a block of one empty cell would give no number at all.
                texts = (block.replace(",", ".") + "\0" + "0" for block in self.blocks)
                parts = [np.loadtxt([text], delimiter="\0", comments=None)[:-1] for text in texts]
                return np.concatenate(parts).reshape(-1, self.width)
        if (bad := ~self._match(_NUMBER[mark])).any():
            expected = "a number" + " with the file's decimal comma" * (mark == ",")
            raise BadCellsError(bad, f"{expected}; {CORRECT_IT}")
        plain = str.maketrans(f"{mark}\N{MINUS SIGN}dD", ".-ee", _OTHER_MARK[mark] + _SPACERS)
        cells = map(str.strip, self.split(lambda block: block.translate(plain)))
        return np.fromiter(map(float, cells), float).reshape(-1, self.width)

    def _decimal_mark(self, delimiter: str) -> str:
        """Return the mark that the cells show. One such as 1,234 needs others to settle it."""
        held = [mark for mark in ".," if self._hold(mark)]
        if not held or (held == ["."] and delimiter not in ";\t"):
            return "."
        readings = ([m for m in ".," if re.fullmatch(_NUMBER[m], cell)] for cell in self.split())
        shown = next((marks[0] for marks in readings if len(marks) == 1), None)
        mark = shown or held[0]
        if held == [shown] or (held == [mark] == [","] and delimiter == ";"):
            return mark
        doubtful = self._match(rf"\s*{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}\s*")
        if shown:  # among 1.233 and 1.235, a 1,234 is more likely a slip than a thousand
            marked, grouped = (self._match(f".*[{one}].*") for one in (mark, _OTHER_MARK[mark]))
            in_whole_column = ~marked.any(axis=0) & (mark == "." and delimiter != ";")
            doubtful &= ~(marked | in_whole_column | (grouped & ~doubtful).any())
        elif held == ["."]:  # no one format writes both 950 and 1.000 with a decimal point
            is_padded = self._match(r".*\.\d\d0").any(axis=0) & (delimiter == ";")
            has_whole = self._match(r"-?\d{1,2}").any(axis=0) & is_padded
            doubtful &= self._match(r"-?\d{3}").any(axis=0) | has_whole
        if doubtful.any():
            fix = "say which mark is decimal with decimal=comma or decimal=point"
            raise BadCellsError(doubtful, f"a number that cannot also be thousands; {fix}")
        return mark

    def _hold(self, mark: str) -> bool:
        return any(mark in block for block in self.blocks)

    def _match(self, pattern: str) -> Any:
        matches = map(re.compile(pattern).fullmatch, self.split())
        return np.fromiter(matches, bool).reshape(-1, self.width)
