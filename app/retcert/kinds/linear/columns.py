"""Matches a table's columns to those of the first table that a linear session accepted."""

from retcert.arrays import Floats
from retcert.errors import InvalidInputError
from retcert.linear.state import ColumnNames
from retcert.wire.arrays import describe
from retcert.wire.formats.table.columns import Header, name_and_unit, position
from retcert.wire.formats.table.origin import Origin, listed

_LONGEST_NAME = 200


def names_in(origin: Origin) -> ColumnNames | None:
    """Return the headings of the features and the outputs, or None if the table has none."""
    names = {field: [name[:_LONGEST_NAME] for name in origin.headings[field]] for field in "xy"}
    if all(name.islower() and position(name) is not None for name in names["x"] + names["y"]):
        return None
    return names


def in_known_order(field: str, values: Floats, known: ColumnNames, origin: Origin) -> Floats:
    """Return the columns of `values`, [n] or [n, columns], that have the `known` names."""
    headings = [name[:_LONGEST_NAME] for name in origin.headings[field]]
    if headings == known[field]:
        return values
    if field in origin.query.asked:
        _require_no_conflict(field, headings, known, origin.query.asked[field])
        return values
    header, order = Header(0, headings), list[int]()
    for name in known[field]:
        found = [column for column in _matches(header, name) if column not in order]
        if len(found) != 1:
            count = "only one column" if found else "a column of numbers"
            raise _mismatch(field, known, f"expected {count} named {describe(name)}")
        order += found
    # Indexing would lay them out by columns, and sums would then round otherwise than for JSON.
    return values.take(order, axis=1) if values.ndim == 2 else values


def _matches(header: Header, name: str) -> list[int]:
    """Return the columns of this name. A unit may come or go, but not change."""
    bare, unit = name_and_unit(name)

    def unit_of(column: int) -> str:
        return name_and_unit(header.names[column])[1]

    # Names match in any case, but milli is not mega.
    same = [c for c in header.find(name) if {unit[:1], unit_of(c)[:1]} != {"m", "M"}]
    return same or [column for column in header.find(bare) if not unit_of(column)]


def _require_no_conflict(
    field: str, headings: list[str], known: ColumnNames, asked: list[str]
) -> None:
    """Refuse a list of columns that has a known name in another place. New names are allowed."""
    places = [(key, place) for key, names in known.items() for place in range(len(names))]
    header = Header(0, [name for names in known.values() for name in names])
    for place, (heading, as_asked) in enumerate(zip(headings, asked, strict=True)):
        found = [places[column] for column in _matches(header, heading)]
        if found and (field, place) not in found:
            raise _mismatch(field, known, f"found {describe(heading)} in another place")
        # Asked for without its unit, a column has not been seen to have another.
        if not found and not name_and_unit(as_asked)[1] and header.find(as_asked):
            raise _mismatch(field, known, f"found {describe(heading)} in another unit")


def _mismatch(field: str, known: ColumnNames, problem: str) -> InvalidInputError:
    return InvalidInputError.at(
        field,
        f"{problem}, as this session's columns are {listed(known[field])}. If the file has them"
        f" under other headings or none, list those in that order with column.{field}=",
    )
