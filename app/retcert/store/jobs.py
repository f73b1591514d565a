"""Queries for jobs: the row of each, its pieces while it runs, and its files afterwards."""

import secrets
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from retcert.store.records import Record, pack, unpack
from retcert.store.tables import job_files, job_pieces, jobs
from retcert.wire.jobs import UNFINISHED, Delivery, Status


class Job(NamedTuple):
    number: int
    """The key in the other tables, and the order of creation."""
    id: str
    study: str
    parameters: Record
    status: Status
    done: int
    total: int
    error: str | None
    created_at: float
    started_at: float | None
    finished_at: float | None
    due_at: float | None
    """When it next needs a worker, for its study or its callback. None if it never will."""
    callback_url: str | None
    callback_status: Delivery | None
    callback_attempts: int

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED


_FIND = select(jobs).where(jobs.c.id == bindparam("id"))
_DUE = select(jobs.c.number).where(jobs.c.due_at <= bindparam("now")).limit(1)


def create(
    connection: Connection, study: str, parameters: Record, total: int, callback_url: str | None
) -> Job:
    now = time.time()
    values = {
        "id": secrets.token_hex(12),
        "study": study,
        "parameters": parameters,
        "status": "queued",
        "done": 0,
        "total": total,
        "created_at": now,
        "due_at": now,
        "callback_url": callback_url,
        "callback_status": callback_url and "pending",
        "callback_attempts": 0,
    }
    return Job._make(connection.execute(insert(jobs).returning(jobs), values).one())


def find(connection: Connection, job_id: str, *, lock: bool = False) -> Job | None:
    """Return the job, if any. With `lock`, its other writers wait until the transaction ends."""
    row = connection.execute(_FIND.with_for_update() if lock else _FIND, {"id": job_id}).first()
    return None if row is None else Job._make(row)


def page(
    connection: Connection, cursor: int, limit: int, status: Status | None, *, newest_first: bool
) -> list[Job]:
    """Return the jobs beyond the one whose number is `cursor`, or the first ones if that is 0."""
    number = jobs.c.number
    query = select(jobs).order_by(number.desc() if newest_first else number).limit(limit)
    if cursor:
        query = query.where(number < cursor if newest_first else number > cursor)
    if status is not None:
        query = query.where(jobs.c.status == status)
    return [Job._make(row) for row in connection.execute(query)]


def count_unfinished(connection: Connection) -> dict[str, int]:
    query = select(jobs.c.status, func.count()).where(jobs.c.status.in_(UNFINISHED))
    counts: dict[str, int] = dict.fromkeys(UNFINISHED, 0)
    counts.update(connection.execute(query.group_by(jobs.c.status)).all())
    return counts


def any_due(connection: Connection) -> bool:
    return connection.scalar(_DUE, {"now": time.time()}) is not None


def change(connection: Connection, job: Job, **values: Any) -> Job:
    """Set columns of a locked job, and return it as changed."""
    connection.execute(update(jobs).where(jobs.c.number == job.number).values(values))
    return job._replace(**values)


def remove(connection: Connection, job_id: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.id == job_id))


def has_piece(connection: Connection, job: Job, chunk: int) -> bool:
    query = select(job_pieces.c.chunk).filter_by(job=job.number, chunk=chunk)
    return connection.scalar(query) is not None


def add_piece(connection: Connection, job: Job, chunk: int, piece: Record) -> Job:
    values = {"job": job.number, "chunk": chunk, "record": pack(piece)}
    connection.execute(insert(job_pieces), values)
    return change(connection, job, done=job.done + 1)


def pieces(connection: Connection, job: Job) -> list[Record]:
    query = select(job_pieces.c.record).filter_by(job=job.number).order_by(job_pieces.c.chunk)
    return [unpack(record) for record in connection.scalars(query)]


def discard_pieces(connection: Connection, job: Job) -> None:
    connection.execute(delete(job_pieces).filter_by(job=job.number))


def add_files(connection: Connection, job: Job, files: Iterable[tuple[str, bytes]]) -> None:
    rows = [{"job": job.number, "name": name, "data": data} for name, data in files]
    connection.execute(insert(job_files), rows)


def file(connection: Connection, job: Job, name: str) -> bytes:
    query = select(job_files.c.data).filter_by(job=job.number, name=name)
    data: bytes = connection.execute(query).scalar_one()
    return data
