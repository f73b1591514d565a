"""Cuts a long list into pages that can be walked from either end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeAlias, TypeVar

from fastapi import Query

from retcert.wire.arrays import LARGEST_INDEX

PAGE_ROWS = 50

Row = TypeVar("Row")
Cursor: TypeAlias = Annotated[int | None, Query(ge=0, le=LARGEST_INDEX)]


@dataclass(frozen=True)
class Window(Generic[Row]):
    """Some rows of a list, newest first, and whether it goes on past either end of them."""

    rows: Sequence[Row]
    has_newer: bool
    has_older: bool


def window(
    fetch: Callable[[int, int, bool], Sequence[Row]],
    before: int | None,
    after: int | None,
    size: int = PAGE_ROWS,
) -> Window[Row]:
    """Return the rows next to a row's number; with neither number, the newest.

    `fetch(number, limit, newest_first)` gives the rows past that number, in that order.
    """
    if after is not None:
        rows = fetch(after, size + 1, False)
        return Window(rows[:size][::-1], len(rows) > size, after > 0)
    rows = fetch(before or LARGEST_INDEX, size + 1, True)
    return Window(rows[:size], bool(before), len(rows) > size)
