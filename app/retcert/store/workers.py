"""The workers that are on shift, each with a count that it raises while it lives."""

from sqlalchemy import Connection, delete, insert, select, update

from retcert.store.tables import workers


def beat(connection: Connection, worker: str) -> None:
    """Also signs on a worker that is new, or was wrongly given up."""
    raised = update(workers).filter_by(id=worker).values(beats=workers.c.beats + 1)
    if not connection.execute(raised).rowcount:
        connection.execute(insert(workers), {"id": worker, "beats": 0})


def beats(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(workers.c.id, workers.c.beats)).all())


def strike_off(connection: Connection, worker: str) -> bool:
    """Of several that try, one succeeds."""
    return bool(connection.execute(delete(workers).filter_by(id=worker)).rowcount)
