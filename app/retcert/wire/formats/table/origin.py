"""Which lines and columns of a file each part of a request came from."""

from typing import NamedTuple

import numpy as np

from retcert.arrays import Indices
from retcert.errors import Fault, InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.formats.table.form import Query

LINES_HEADER = "CSV-Data-Lines"


class Origin(NamedTuple):
    lines: Indices  # of the rows, counting from 1
    skipped_lines: Indices  # all others but the header and empty ones
    headings: dict[str, list[str]]  # of each field's columns; `column2` where there is none
    query: Query

    def locate(self, error: InvalidInputError) -> InvalidInputError:
        """Return the error with the line and the column of each fault."""
        return error.reworded(self._locate)

    def _locate(self, fault: Fault) -> Fault:
        field, *position = fault.pointer.removeprefix("/").split("/")
        if field in self.query.values:
            return Fault(f"/query{fault.pointer}", fault.detail)
        if (names := self.headings.get(field)) is None:
            return fault
        if not position:
            source = f"read from {listed(names)}; column.{field}= chooses others"
            return Fault(fault.pointer, f"{fault.detail} ({source})")
        row, column, *_ = *map(int, position), 0
        place = f"line {self.lines[row]}, column {describe(names[column])}"
        return Fault(fault.pointer, f"{place}: {fault.detail}")


def refusal(line: int, cells: list[str], problem: str) -> InvalidInputError:
    return InvalidInputError.at((), f"line {line}: found {listed(cells)}, {problem}")


def listed(names: list[str], most: int = 12) -> str:
    rest = f" and {len(names) - most} more" * (len(names) > most)
    return ", ".join(map(describe, names[:most])) + rest


def ranges(lines: Indices | list[int], most: int = 100) -> str:
    """Return ascending lines as in `3-10,12-240`, ending in `...` after `most` ranges."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1)[:most] + 1)
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
    return ",".join(parts[:most] + ["..."] * (len(parts) > most))
