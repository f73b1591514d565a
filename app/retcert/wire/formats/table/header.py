"""Which row names the columns, and which columns each field is read from."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cached_property

from retcert.errors import InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.formats.table.form import ColumnField, Query
from retcert.wire.formats.table.origin import listed

Columns = dict[ColumnField, list[int]]

# What pandas and R call an index column once they have read it back.
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|\.\.\.\d+")
_UNIT = re.compile(r"(\([^()]*\)|\[[^\[\]]*\]| /.*)$")


class Header:
    def __init__(self, line: int, names: list[str]) -> None:
        self.line = line
        self.names = [" ".join(name.split()).strip("'\ufeff") for name in names]

    @cached_property
    def _places(self) -> dict[tuple[int, str], list[int]]:
        places = defaultdict(list)
        for column, name in enumerate(self.names):
            for spelling in enumerate([name, _plain(name), _plain(_UNIT.sub("", name[:200]))]):
                places[spelling].append(column)
        return places

    def find(self, name: str) -> list[int]:
        """The columns of exactly this name; or else in any case; or else with a unit after it."""
        spellings = enumerate([name, _plain(name), _plain(name)])
        return next((self._places[one] for one in spellings if one in self._places), [])

    def named_columns(self) -> list[int]:
        return [column for column, name in enumerate(self.names) if not _UNNAMED.fullmatch(name)]

    def numbered(self, field: ColumnField) -> list[int]:
        """Such as x1, x2, ..., in the order of their numbers."""
        found = [
            (int(match[1]), column)
            for column, name in enumerate(self.names)
            if (match := re.fullmatch(rf"{field.name}\[?([0-9]{{1,9}})\]?", _plain(name)))
        ]
        return [column for _, column in sorted(found)]

    def columns_for(self, query: Query) -> Columns:
        """Of the fields that go by name. A column that is asked for is no other's default."""
        found = {
            field: [self._only(field, name) for name in names]
            for field, names in query.headings.items()
            if names
        }
        asked = Counter(column for columns in found.values() for column in columns)
        if (twice := next((column for column in asked if asked[column] > 1), None)) is not None:
            problem = f"found column {describe(self.names[twice])} asked for twice, expected once"
            raise InvalidInputError.at("query", problem)
        for field, names in query.headings.items():
            if names is None and (own := self._by_default(field, set(asked))):
                found[field] = own
        for field in found:
            if field.name in query.values:
                raise InvalidInputError.at(
                    ("query", field.name),
                    f"found it also as a column on line {self.line}, expected one or the other;"
                    f" an empty {field.parameter}= sets the column aside",
                )
        return found

    def _by_default(self, field: ColumnField, asked: set[int]) -> list[int]:
        if field.takes_the_rest:
            return []
        if set(self.find(field.name)) - asked:
            return [self._only(field, field.name)]
        several = [c for c in self.numbered(field) if c not in asked] if 2 in field.axes else []
        if field.required and not several:
            if self.find(field.name):
                problem = f"found column {describe(field.name)} asked for as another field"
                raise InvalidInputError.at("query", f"{problem}, expected {field.parameter}= too")
            raise self._lacks(field, field.name)
        return several

    def _only(self, field: ColumnField, name: str) -> int:
        columns = self.find(name)
        if not columns:
            raise self._lacks(field, name)
        if len(columns) > 1:
            raise InvalidInputError.at(
                field.name,
                f"line {self.line}: found {listed([self.names[c] for c in columns])},"
                f" expected only one column named {describe(name)}",
            )
        return columns[0]

    def _lacks(self, field: ColumnField, name: str) -> InvalidInputError:
        return InvalidInputError.at(
            field.name,
            f"line {self.line}: found the columns {listed(self.names)}, expected one named"
            f" {describe(name)}; say which holds {field.name} with {field.parameter}=NAME",
        )


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name[:1000]).casefold())
