"""From cells of text to numbers and flags."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from retcert.arrays import Floats, Mask
from retcert.wire.csv.sheet import Cells, matches

Refuse: TypeAlias = Callable[[Mask, str], NoReturn]
"""Told which cells are bad, and what was expected of them."""

NUMBER = r"^[-+]?[.,]?\d[\d.,]*([eEdD][-+]?\d+)?$"
"""Under either decimal mark."""

_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_TRUE = ["true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"]
_FALSE = ["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"]
_STRIDE = 2**14


def is_number(cell: str) -> bool:
    return re.match(NUMBER, cell) is not None


def to_flags(cells: Cells, refuse: Refuse) -> Mask:
    places = pc.index_in(pc.ascii_lower(cells), pa.array(_TRUE + _FALSE, cells.type))
    if places.null_count:
        refuse(places.is_null().to_numpy(zero_copy_only=False), "true or false, or 1 or 0")
    flags: Mask = places.to_numpy() < len(_TRUE)
    return flags


def to_numbers(cells: Cells, stated_mark: str | None, refuse: Refuse) -> Floats:
    """Correctly rounded, as in JSON. All the cells have one decimal mark."""
    if stated_mark != ",":
        with suppress(pa.ArrowInvalid):
            return _floats(cells)
    mark = stated_mark or ("," if _shows_decimal_comma(cells) else ".")
    grouping = _OTHER_MARK[mark] + _SPACERS
    expected = "a number" if mark == "." else "a number, with the file's decimal comma"
    plain = cells
    characters = cells.buffers()[2].to_pybytes()
    if any(spacer.encode() in characters for spacer in grouping):
        _require(matches(cells, _spelling(mark)), expected, refuse)
        if stated_mark is None:
            _require(
                ~matches(cells, rf"^[-+]?\d+[{_OTHER_MARK[mark]}]\d+$"),
                "a number that reads only one way: is that a decimal mark, or are those thousands?"
                " Say which mark is decimal with decimal=comma or decimal=point",
                refuse,
            )
        plain = pc.replace_substring_regex(cells, f"[{grouping}]", "")
    try:
        return _floats(_respelled(plain))
    except pa.ArrowInvalid:
        refuse(~matches(cells, _spelling(mark)), expected)


def _floats(cells: Cells) -> Floats:
    return np.array(cells.cast(pa.float64()))


def _require(good: Mask, expected: str, refuse: Refuse) -> None:
    if not good.all():
        refuse(~good, expected)


def _spelling(mark: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_OTHER_MARK[mark]}{_SPACERS}]\d{{3}})+)"
    return rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eEdD][-+]?\d+)?$"


def _shows_decimal_comma(cells: Cells) -> bool:
    """Whether the first cell that reads under only one of the marks reads under the comma."""
    for start in range(0, len(cells), _STRIDE):
        some = cells.slice(start, _STRIDE)
        comma, point = (matches(some, _spelling(mark)) for mark in ",.")
        if (comma != point).any():
            return bool(comma[(comma != point).argmax()])
    return False


def _respelled(cells: Cells) -> Cells:
    """With points for commas and `e` for Fortran's `d`. No length changes, so the offsets hold."""
    nulls, offsets, characters = cells.buffers()
    swapped = characters.to_pybytes().translate(bytes.maketrans(b",dD", b".ee"))
    return pa.Array.from_buffers(cells.type, len(cells), [nulls, offsets, pa.py_buffer(swapped)])
