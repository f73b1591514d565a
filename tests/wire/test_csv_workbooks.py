"""A workbook is read as its first sheet, within the memory that was reserved for it."""

import pytest

from retcert.errors import InvalidInputError, TooLargeError, UnreadableError
from tests.wire.tables import X, Y, column, read, workbook

TABLE = {"A1": "Run 7,\nby day"} | column("B", 3, "x", "K", *X) | column("C", 3, "y", "mV", *Y)


@pytest.mark.parametrize("query", ["", "column.x=column2&column.y=column3", "decimal=comma"])
def test_lines_and_positions_are_those_of_the_sheet(query):
    request, origin = read(workbook(TABLE), query)
    assert (request.x.tolist(), request.y.tolist()) == (X, Y)
    assert (origin.lines.tolist(), origin.skipped_lines.tolist()) == ([5, 6, 7, 8, 9], [1, 4])


def test_numbers_keep_their_bits_and_times_and_flags_their_meaning():
    times = [("d", "1970-01-02T00:00:00"), "1970-01-03 00:00:30"]
    cells = column("A", 1, "x", *times) | column("B", 1, "y", 0.1 + 0.2, 1e-300)
    request, _ = read(workbook(cells | column("C", 1, "validation", ("b", 1), ("b", 0))))
    assert (request.x.tolist(), request.y.tolist()) == ([86400, 172830], [0.1 + 0.2, 1e-300])
    assert request.validation.tolist() == [True, False]


def test_a_failed_formula_is_named_by_its_row():
    with pytest.raises(InvalidInputError, match='line 9, column "y": found "#DIV/0!"'):
        read(workbook(TABLE | {"C9": ("e", "#DIV/0!")}))


def test_a_number_is_never_taken_for_thousands_beside_text_with_a_decimal_comma():
    with pytest.raises(InvalidInputError, match="line 2"):
        read(workbook(column("A", 1, "x", 1.234, 2) | column("B", 1, "y", "1.000,5", "2,5")))


@pytest.mark.parametrize(
    "cells",
    [{"XFD1048576": 1}, {"ZZ100000": 1}, column("D", 1, *[("s", 0)] * 5000)],
    ids=["the last cell", "a far cell", "one text many times"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(cells):
    with pytest.raises(TooLargeError, match="save it as CSV"):
        read(workbook(TABLE | cells, texts=["a" * 30_000]))


def test_a_file_cut_short_is_refused():
    with pytest.raises(UnreadableError, match="cut short"):
        read(workbook(TABLE)[:-40])
