"""The schema as the migrations leave it. Times are seconds since the epoch."""

from sqlalchemy import (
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


def _owner() -> Column[int]:
    return Column(
        "session", BigInteger, ForeignKey("sessions.number", ondelete="CASCADE"), primary_key=True
    )


sessions = Table(
    "sessions",
    metadata,
    # Only a column spelt INTEGER numbers itself in SQLite.
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("name", Text),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("backlog", BigInteger, nullable=False),
    Index("sessions_by_kind", "kind", "number"),
    sqlite_autoincrement=True,
)

history = Table(
    "history",
    metadata,
    _owner(),
    Column("number", BigInteger, primary_key=True),
    # Null unless the entry made a version. The index lets no version be made twice.
    Column("made_version", BigInteger),
    Column("record", LargeBinary, nullable=False),
    Index("history_by_version", "session", "made_version", unique=True),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _owner(),
    Column("version", BigInteger, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    _owner(),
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
