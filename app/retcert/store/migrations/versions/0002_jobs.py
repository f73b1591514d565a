"""Jobs, what they make, and the workers that are busy with them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey("jobs.number", ondelete="CASCADE")
    return sa.Column("job", sa.BigInteger, owner, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("study", sa.Text, nullable=False),
        sa.Column("parameters", sa.JSON, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.Column("due_at", sa.Double, index=True),
        sa.Column("callback_url", sa.Text),
        sa.Column("callback_status", sa.Text),
        sa.Column("callback_attempts", sa.Integer, nullable=False),
        sa.Index("jobs_by_status", "status", "number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "job_pieces",
        _owner(),
        sa.Column("chunk", sa.Integer, primary_key=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "job_files",
        _owner(),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "job_losses",
        _owner(),
        sa.Column("task", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("beats", sa.BigInteger, nullable=False),
    )
