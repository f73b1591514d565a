"""Sessions, their history and the receipts of idempotent requests."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey("sessions.number", ondelete="CASCADE")
    return sa.Column("session", sa.BigInteger, owner, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("entries", sa.BigInteger, nullable=False),
        sa.Column("backlog", sa.BigInteger, nullable=False),
        sa.Column("turn", sa.Text),
        sa.Column("turn_seconds", sa.Double),
        sa.Index("sessions_by_kind", "kind", "number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "history",
        _owner(),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("made_version", sa.BigInteger),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Index("history_by_version", "session", "made_version", unique=True),
    )
    op.create_table(
        "checkpoints",
        _owner(),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "pages",
        _owner(),
        sa.Column("part", sa.Text, primary_key=True),
        sa.Column("start", sa.BigInteger, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
