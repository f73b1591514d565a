"""Brings a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from retcert.errors import StartupError
from retcert.store.database import Database

VERSION_TABLE = "retcert_version"


def migrate(database: Database) -> None:
    """All or nothing, and one process at a time: those that waited find nothing left to do."""
    config = Config()
    config.set_main_option("script_location", "retcert.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.writing_alone() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        found = context.get_current_revision()
        if found is not None and found not in known:
            raise StartupError(
                f"The database was written by a newer release of retcert (schema {found}; this"
                f" release knows up to {max(known)}). Upgrade retcert; the database is untouched."
            )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
