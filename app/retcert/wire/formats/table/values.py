"""From cells of text to numbers and flags."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from retcert.arrays import Floats, Mask

Refuse: TypeAlias = Callable[[Mask, str], NoReturn]
"""Told which cells are bad, and what was expected of them."""

_END = "\0"
_OTHER_MARK = {".": ",", ",": "."}
_MINUS = "\N{MINUS SIGN}"
_SPACERS = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_SIGN, _EXPONENT = f"[-+{_MINUS}]?", f"(?:[eEdD][-+{_MINUS}]?[0-9]++)?"
_PADDING = "[ \\t\\n\N{NO-BREAK SPACE}]*+"
_THOUSANDS = r"[1-9]\d{{0,2}}(?:[{}]\d{{3}})++"

_SPELLING = {
    mark: re.compile(
        rf"{_PADDING}{_SIGN}(?:(?:{_THOUSANDS.format(other + _SPACERS)}|\d++)(?:[{mark}]\d*+)?"
        rf"|[{mark}]\d++){_EXPONENT}{_PADDING}"
    )
    for mark, other in _OTHER_MARK.items()
}
_EITHER_WAY = re.compile(rf"{_PADDING}{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}{_PADDING}")
_FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "1,0", "wahr", "vrai", "verdadero"], 1),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "0,0", "falsch", "faux", "falso"], 0),
}


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    return any(spelling.fullmatch(cell) for spelling in _SPELLING.values())


def numbers_in(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if is_number(cell)]


class Cells:
    """Some columns of a table, row by row. Joined into blocks, they take an eighth of the room."""

    def __init__(self, columns: list[int]) -> None:
        self._columns = columns
        self._blocks: list[str] = []

    def extend(self, rows: list[list[str]]) -> None:
        picked = map(itemgetter(*self._columns), rows)
        several = len(self._columns) > 1
        self._blocks.append(_END.join(chain.from_iterable(picked) if several else picked))

    def __getitem__(self, index: int) -> str:
        for block in self._blocks:
            if index < (count := block.count(_END) + 1):
                break
            index -= count
        return block.split(_END)[index].strip()

    def hold(self, characters: str) -> bool:
        return any(character in block for block in self._blocks for character in characters)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(_END) for block in self._blocks)

    def each(
        self, convert: Callable[[str], Any], dtype: DTypeLike, respell: Callable[[str], str] = str
    ) -> NDArray[Any]:
        parts = (map(convert, respell(block).split(_END)) for block in self._blocks)
        return np.concatenate([np.fromiter(part, dtype) for part in parts]).reshape(
            -1, len(self._columns)
        )


def to_flags(cells: Cells, refuse: Refuse) -> Mask:
    flags = cells.each(lambda cell: _FLAGS.get(cell.strip(), -1), np.int8, str.lower)
    _require(flags >= 0, "true or false, or 1 or 0", refuse)
    return flags > 0


def to_numbers(cells: Cells, stated_mark: str | None, delimiter: str, refuse: Refuse) -> Floats:
    """Correctly rounded, as in JSON. All the cells have one decimal mark."""
    mark = stated_mark or _decimal_mark(cells, delimiter, refuse)
    # `float` would take 1_2 for 12.
    if not cells.hold(_OTHER_MARK[mark] + "_"):
        with suppress(ValueError):
            return cells.each(float, np.float64, lambda block: block.replace(",", "."))
    expected = "a number" if mark == "." else "a number, with the file's decimal comma"
    _require(cells.each(_SPELLING[mark].fullmatch, np.bool_), expected, refuse)
    # Fortran writes `d` for `e`.
    plain = str.maketrans(f"{mark}{_MINUS}dD", ".-ee", _OTHER_MARK[mark] + _SPACERS)
    return cells.each(float, np.float64, lambda block: block.translate(plain))


def _decimal_mark(cells: Cells, delimiter: str, refuse: Refuse) -> str:
    """As the cells show it. One such as 1,234 is refused unless the others settle it."""
    marks = [mark for mark in ".," if cells.hold(mark)]
    if not marks or (marks == ["."] and delimiter not in ";\t"):
        return "."
    shown = next(filter(None, map(_mark_shown, cells)), None)
    mark = shown or marks[0]
    if shown and not cells.hold(_OTHER_MARK[mark]):
        return mark

    doubtful = cells.each(_EITHER_WAY.fullmatch, np.bool_)
    if shown:
        marked = cells.each(lambda cell: mark in cell, np.bool_)
        grouped = cells.each(lambda cell: _OTHER_MARK[mark] in cell, np.bool_) & ~doubtful
        # Among 1.233 and 1.235, a 1,234 is more likely a slip than a thousand times larger.
        settled = grouped.any() | (~marked.any(axis=0) & (mark == "." and delimiter != ";"))
        doubtful &= ~marked & ~settled
    elif marks == ["."]:
        # No one format writes both 950 and 1.000 for numbers with a decimal point.
        doubtful &= cells.each(re.compile(r"-?\d{3}").fullmatch, np.bool_).any(axis=0)
    elif marks == [","] and delimiter == ";":
        return ","
    _require(
        ~doubtful,
        "a number that reads only one way: is that a decimal mark, or are those thousands?"
        " Say which mark is decimal with decimal=comma or decimal=point",
        refuse,
    )
    return mark


def _mark_shown(cell: str) -> str | None:
    """That under which alone the cell is a number."""
    if cell.isdigit():
        return None
    marks = [mark for mark, spelling in _SPELLING.items() if spelling.fullmatch(cell)]
    return marks[0] if len(marks) == 1 else None


def _require(good: Mask, expected: str, refuse: Refuse) -> None:
    if not good.all():
        refuse(~good, expected)
