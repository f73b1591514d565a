"""Drops the count of workers that died in a task, which DBOS keeps too."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_table("job_losses")
