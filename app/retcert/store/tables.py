"""The tables; a change to them needs a migration. Times are seconds since the epoch."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _session_key() -> Column[int]:
    return Column(
        "session", BigInteger, ForeignKey("sessions.number", ondelete="CASCADE"), primary_key=True
    )


def _job_key() -> Column[int]:
    return Column(
        "job", BigInteger, ForeignKey("jobs.number", ondelete="CASCADE"), primary_key=True
    )


def _serial_number() -> Column[int]:
    # Only a column spelt INTEGER numbers itself in SQLite.
    return Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


sessions = Table(
    "sessions",
    metadata,
    _serial_number(),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("name", Text),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("backlog", BigInteger, nullable=False),
    Column("turn", Text),
    Column("turn_seconds", Double),
    Index("sessions_by_kind", "kind", "number"),
    sqlite_autoincrement=True,
)

history = Table(
    "history",
    metadata,
    _session_key(),
    Column("number", BigInteger, primary_key=True),
    # Null unless the entry made a version. The index lets no version be made twice.
    Column("made_version", BigInteger),
    Column("record", LargeBinary, nullable=False),
    Index("history_by_version", "session", "made_version", unique=True),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _session_key(),
    Column("version", BigInteger, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    _session_key(),
    Column("part", Text, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

receipts = Table(
    "receipts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("owner", Text, nullable=False, index=True),
    Column("expires_at", Double, nullable=False, index=True),
    Column("record", LargeBinary, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    _serial_number(),
    Column("id", Text, nullable=False, unique=True),
    Column("study", Text, nullable=False),
    Column("parameters", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("error", Text),
    Column("created_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("due_at", Double, index=True),
    Column("callback_url", Text),
    Column("callback_status", Text),
    Column("callback_attempts", Integer, nullable=False),
    Index("jobs_by_status", "status", "number"),
    sqlite_autoincrement=True,
)

job_pieces = Table(
    "job_pieces",
    metadata,
    _job_key(),
    Column("chunk", Integer, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

job_files = Table(
    "job_files",
    metadata,
    _job_key(),
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("beats", BigInteger, nullable=False),
)
