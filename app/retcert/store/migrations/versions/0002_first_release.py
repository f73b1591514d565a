"""The schema of release 0.1.0, from which the migrations start."""

revision = "0002"
down_revision = None
