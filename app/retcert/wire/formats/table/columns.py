"""Chooses the columns that each field is read from, by heading or by position."""

import re
import unicodedata
from collections import defaultdict

from retcert.errors import InvalidInputError
from retcert.wire.formats.table.form import ColumnField, Query
from retcert.wire.formats.table.origin import refusal

_UNIT = re.compile(r"(\([^()]*\)|\[[^\[\]]*\]|/.*)$")
_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|\.\.\.\d+")  # as pandas and R head one
_IN_THE_UNIT_OF_Y = {"sigma", "tolerance"}
_NO_PLAIN_UNIT = re.compile(r"(?i)%|percent|pct|ppm|rel|=|^[xy]$").search


def name_and_unit(heading: str) -> tuple[str, str]:
    """Return ("topt", "mV") for `Top_T (mV)`: the name has no case, spaces or underscores."""
    text = re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", heading[:200]))
    name, unit, *_ = *_UNIT.split(text), ""
    return name.casefold(), unit.strip("()[]/")


def position(name: str) -> int | None:
    return int(found[1]) - 1 if (found := re.fullmatch(r"(?i)column([1-9]\d{0,8})", name)) else None


class Header:
    """The names of the columns. The rows come after line `start`, by default the header's own."""

    def __init__(self, line: int, cells: list[str], start: int | None = None) -> None:
        self.line, self.start = line, line if start is None else start
        self.names = [" ".join(cell.split()).strip("'\ufeff") for cell in cells]
        self.unit_row = list[str]()
        self._parts = list(map(name_and_unit, self.names))
        self._places = defaultdict[object, list[int]](list)
        for column, (bare, unit) in enumerate(self._parts):
            for spelling in (self.names[column], (bare, unit.casefold()), (bare, None)):
                self._places[spelling].append(column)

    def find(self, name: str) -> list[int]:
        """Return the columns of just this name; or else in any case; or else with a unit."""
        bare, unit = name_and_unit(name)
        spellings = [name, (bare, unit.casefold()), (bare, unit or None)]
        return next((self._places[one] for one in spellings if one in self._places), [])

    def numbered(self, field: ColumnField) -> list[int]:
        """Return the columns such as y1, y2, ... of a matrix, in the order of their numbers."""
        match = re.compile(rf"(?i){field.name}[ _\[]?(\d{{1,9}})\]? ?([(\[/].*)?").fullmatch
        found = sorted((int(one[1]), c) for c, one in enumerate(map(match, self.names)) if one)
        return [column for _, column in found if 2 in field.axes]

    def choose(self, query: Query, numeric: set[int]) -> dict[str, list[int]]:
        """Return each field's columns. A matrix takes those of `numeric` that are left over."""
        required = [field.name for field in query.fields if field.required]
        if self.start == 0 and not query.asked and len(self.names) == len(required):
            return {name: [column] for column, name in enumerate(required)}
        chosen = {key: [self._one(key, name) for name in own] for key, own in query.asked.items()}
        for field in sorted(query.fields, key=lambda field: field.axes == {2}):
            if field.name not in chosen:
                chosen[field.name] = self._by_default(field, chosen, numeric)
            if chosen[field.name] and field.name in query.values:
                problem = (
                    f"found it also as a column; an empty column.{field.name}= sets that aside"
                )
                raise InvalidInputError.at(("query", field.name), problem)
            if field.required and not chosen[field.name]:
                what = f'one named "{field.name}"' if 1 in field.axes else "more columns of numbers"
                raise refusal(self.line, self.names, _lacking(field.name, what))
        if len(used := [c for own in chosen.values() for c in own]) > len(set(used)):
            raise refusal(self.line, self.names, "one of them asked for twice")
        return {name: own for name, own in chosen.items() if own}

    def _by_default(
        self, field: ColumnField, chosen: dict[str, list[int]], numeric: set[int]
    ) -> list[int]:
        free = set(range(len(self.names))).difference(*chosen.values())
        name, numbered = field.name, [column for column in self.numbered(field) if column in free]
        if field.axes == {2}:
            rest = [c for c in sorted(numeric & free) if not _INDEX.fullmatch(self.names[c])]
            return numbered if set(numbered) >= set(rest) else rest
        if not free.intersection(self.find(name)).difference(numbered):
            return numbered
        column = self._one(name, name)
        # An optional field changes what the rows mean, so a likeness of names is not enough.
        if name in _IN_THE_UNIT_OF_Y:
            of_x, of_y = (self._unit((chosen.get(axis) or [column])[0]) for axis in "xy")
            unit = self._unit(column)
            is_plain = unit in ("", of_y) or not (of_y or unit == of_x or _NO_PLAIN_UNIT(unit))
        else:
            is_plain = not self._parts[column][1]
        if not (is_plain or field.required):
            what = name + " in the unit of y" * (name in _IN_THE_UNIT_OF_Y)
            fix = f"take it with column.{name}=column{column + 1}, or leave it with column.{name}="
            raise refusal(self.line, [self.names[column]], f"which is ambiguous as {what}; {fix}")
        return [column]

    def _unit(self, column: int) -> str:
        return self._parts[column][1] or "".join(self.unit_row[column : column + 1]).strip("()[] ")

    def _one(self, field: str, name: str) -> int:
        columns, place = self.find(name), position(name)
        if place is not None and place < len(self.names) and (name.islower() or not columns):
            columns = sorted({place, *columns})
        if len(columns) != 1:
            found = [self.names[column] for column in columns] or self.names
            what = f'{"only one column" if columns else "one"} named "{name}"'
            raise refusal(self.line, found, _lacking(field, what))
        return columns[0]


def _lacking(field: str, what: str) -> str:
    fix = f"with column.{field}=NAME, or by position, as in column.y=column2"
    return f"expected {what}; say which holds {field} {fix}"
