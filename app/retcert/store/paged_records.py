"""Large records kept in pages, so that a small change to one writes little.

A page of zeros is not stored, except the last, which tells the record's length.
"""

from sqlalchemy import Connection, bindparam, delete, insert, select

from retcert.store.records import Record, pack, unpack
from retcert.store.tables import pages

_SMALLEST_PAGE = 4000
_MOST_PAGES = 2048

_OF_PART = (pages.c.session == bindparam("session"), pages.c.part == bindparam("part"))
_LAST_FIRST = select(pages.c.start, pages.c.data).where(*_OF_PART).order_by(pages.c.start.desc())
_DELETE = delete(pages).where(*_OF_PART, pages.c.start == bindparam("start"))


def read(connection: Connection, session: int, part: str) -> Record | None:
    whole = bytearray()
    for start, data in connection.execute(_LAST_FIRST, {"session": session, "part": part}):
        whole = whole or bytearray(start + len(data))
        whole[start : start + len(data)] = data
    return unpack(whole) if whole else None


def write(connection: Connection, session: int, part: str, record: Record) -> None:
    owner = {"session": session, "part": part}
    changed, outdated = _split(pack(record)), []
    for start, data in connection.execute(_LAST_FIRST, owner):
        if changed.get(start) == data:
            del changed[start]
        else:
            outdated.append(owner | {"start": start})
    if outdated:
        connection.execute(_DELETE, outdated)
    if changed:
        rows = [owner | {"start": start, "data": data} for start, data in changed.items()]
        connection.execute(insert(pages), rows)


def _split(data: bytes) -> dict[int, bytes]:
    size = _SMALLEST_PAGE << (len(data) // (_SMALLEST_PAGE * _MOST_PAGES)).bit_length()
    blank = bytes(size)
    return {
        start: page
        for start in range(0, len(data), size)
        if (page := data[start : start + size]) != blank or start + size >= len(data)
    }
