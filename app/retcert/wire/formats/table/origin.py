"""Where in a file and its query each part of a request came from, to point a sender back there."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from retcert.arrays import Indices
from retcert.errors import Fault, InvalidInputError
from retcert.wire.arrays import describe

LINES_HEADER = "CSV-Data-Lines"

_RANGES_SHOWN = 100
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Origin:
    lines: Indices
    """The line, from 1, of each data row."""
    headings: Mapping[str, list[str]]
    """The columns of each field."""
    queried: Collection[str]

    def locate(self, error: InvalidInputError) -> InvalidInputError:
        return error.reworded(self._locate)

    def line_ranges(self) -> str:
        """Such as `3-10,12-240`. It ends in `...` if there are too many to list."""
        runs = np.split(self.lines, np.flatnonzero(np.diff(self.lines) > 1)[:_RANGES_SHOWN] + 1)
        ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
        return ",".join(ranges[:_RANGES_SHOWN] + ["..."] * (len(ranges) > _RANGES_SHOWN))

    def _locate(self, fault: Fault) -> Fault:
        field, *position = fault.pointer.removeprefix("/").split("/")
        if field in self.queried:
            return Fault(f"/query{fault.pointer}", fault.detail)
        if field not in self.headings:
            return fault
        names = self.headings[field]
        if not position:
            source = f"read from {listed(names)}; column.{field}= chooses others"
            return Fault(fault.pointer, f"{fault.detail} ({source})")
        row, column, *_ = *map(int, position), 0
        place = f"line {self.lines[row]}, column {describe(names[column])}"
        return Fault(fault.pointer, f"{place}: {fault.detail}")


def listed(names: list[str]) -> str:
    rest = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
    return ", ".join(map(describe, names[:_NAMES_SHOWN])) + rest
