"""Which row names the columns, and which columns each field is read from."""

import re
import unicodedata
from collections import defaultdict

from retcert.errors import InvalidInputError
from retcert.wire.arrays import describe
from retcert.wire.csv.form import ColumnField, Query
from retcert.wire.csv.origin import listed
from retcert.wire.csv.sheet import Sheet
from retcert.wire.csv.values import is_number
from retcert.wire.models import pointer_to

_MOST_ROWS_ABOVE = 1000
# What pandas and R call an index column once they have read it back.
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|\.\.\.\d+")
_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])$")


class Header:
    def __init__(self, sheet: Sheet, row: int) -> None:
        self.row, self.line = row, int(sheet.lines[row])
        first, *rest = (" ".join(cell.split()) for cell in sheet.row(row))
        # numpy.savetxt writes its header as a comment.
        self.is_comment = first.startswith("#") and (first != "#" or sheet.delimiter == " ")
        first = first.lstrip("# ")
        self.names = rest if self.is_comment and not first else [first, *rest]
        self.width = int(sheet.widths[row]) - (1 + len(rest) - len(self.names))
        self._places: dict[tuple[int, str], list[int]] = defaultdict(list)
        for column, name in enumerate(self.names):
            for spelling in enumerate([name, _plain(name), _plain(_UNIT.sub("", name[:200]))]):
                self._places[spelling].append(column)

    def find(self, name: str) -> list[int]:
        """The columns of exactly this name; or else in any case; or else with a unit after it."""
        spellings = enumerate([name, _plain(name), _plain(name)])
        return next((self._places[one] for one in spellings if one in self._places), [])

    def named_columns(self) -> list[int]:
        return [column for column, name in enumerate(self.names) if not _UNNAMED.fullmatch(name)]

    def columns_for(self, query: Query) -> dict[ColumnField, list[int]]:
        """Of the fields that go by name. A column that is asked for is no other's default."""
        found = {
            field: [self._only(field, name) for name in names]
            for field, names in query.headings.items()
            if names
        }
        asked = [column for columns in found.values() for column in columns]
        if len(set(asked)) < len(asked):
            twice = next(column for column in asked if asked.count(column) > 1)
            problem = f"found column {describe(self.names[twice])} asked for twice, expected once"
            raise InvalidInputError.at("/query", problem)
        for field, names in query.headings.items():
            if names is None and not field.takes_the_rest:
                if set(self.find(field.name)) - set(asked):
                    found[field] = [self._only(field, field.name)]
                elif field.required:
                    raise self.lacks(field, field.name)
        for field in found:
            if field.name in query.values:
                raise InvalidInputError.at(
                    pointer_to("query", field.name),
                    f"found it also as a column on line {self.line}, expected one or the other;"
                    f" an empty {field.parameter}= sets the column aside",
                )
        return found

    def lacks(self, field: ColumnField, name: str) -> InvalidInputError:
        return InvalidInputError.at(
            pointer_to(field.name),
            f"line {self.line}: found the columns {listed(self.names)}, expected one named"
            f" {describe(name)}; say which holds {field.name} with {field.parameter}=NAME",
        )

    def _only(self, field: ColumnField, name: str) -> int:
        columns = self.find(name)
        if not columns:
            raise self.lacks(field, name)
        if len(columns) > 1:
            raise InvalidInputError.at(
                pointer_to(field.name),
                f"line {self.line}: found {listed([self.names[c] for c in columns])},"
                f" expected only one column named {describe(name)}",
            )
        return columns[0]


def find_header(sheet: Sheet, query: Query) -> Header:
    """Of the rows above the numbers, that with most of the names wanted; of equals, the last."""
    wanted = [
        name
        for field, names in query.headings.items()
        for name in names or [field.name] * (field.required and not field.takes_the_rest)
    ]
    best, best_rank = None, (0, False)
    rows = sheet.lengths.nonzero()[0]
    for row in rows[:_MOST_ROWS_ABOVE].tolist():
        cells = sheet.row(row)
        numbers = sum(map(is_number, cells))
        # Until the names are found, a number or two may be a setting, such as `Gain,5`.
        if numbers and best_rank[0] == len(wanted) and not cells[0].startswith("#"):
            break
        header = Header(sheet, row)
        found = sum(bool(header.find(name)) for name in wanted)
        rank = (found, not header.is_comment)
        if found < len(wanted) and numbers > 1 and not header.is_comment:
            if best is None:
                raise sheet.fault(
                    row, "found numbers, expected the names of the columns above them"
                )
            break
        if len(header.names) > 1 and rank >= best_rank and (found or not numbers):
            best, best_rank = header, rank
    if best is None:
        found_instead = f"{describe(sheet.row(rows[0])[0])} first" if rows.size else "an empty file"
        raise InvalidInputError.at(
            "", f"found {found_instead}, expected a header that names two or more columns"
        )
    return best


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())
