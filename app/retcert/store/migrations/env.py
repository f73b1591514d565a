"""Alembic's entry point. The connection comes from `retcert.store.schema`, in its transaction."""

from alembic import context

from retcert.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
