"""The table of active workers, each with a count of its heartbeats."""

from sqlalchemy import Connection, delete, insert, select, update

from retcert.store.tables import workers


def beat(connection: Connection, worker: str) -> None:
    """Count a heartbeat. This registers a worker that is new, or was wrongly taken for dead."""
    raised = update(workers).filter_by(id=worker).values(beats=workers.c.beats + 1)
    if not connection.execute(raised).rowcount:
        connection.execute(insert(workers), {"id": worker, "beats": 0})


def heartbeats(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(workers.c.id, workers.c.beats)).all())


def unregister(connection: Connection, worker: str) -> None:
    connection.execute(delete(workers).filter_by(id=worker))
