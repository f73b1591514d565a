"""Creates the tables of a new database, or migrates those of an earlier release."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from retcert.errors import StartupError
from retcert.store.database import Database
from retcert.store.sqlite import adapt_column_defaults
from retcert.store.tables import metadata

VERSION_TABLE = "retcert_version"


def migrate(database: Database) -> None:
    """Bring the schema up to date in one transaction, one process at a time."""
    config = Config()
    config.set_main_option("script_location", "retcert.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.writing_exclusively() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        found = context.get_current_revision()
        if found is not None and found not in known:
            raise StartupError(
                f"The database was written by a newer release of retcert (schema {found}; this"
                f" release knows up to {max(known)}). Upgrade retcert; the database is untouched."
            )
        adapt_column_defaults(connection)
        config.attributes["connection"] = connection
        if found is None:
            metadata.create_all(connection, checkfirst=False)
            command.stamp(config, "head")
        else:
            command.upgrade(config, "head")
