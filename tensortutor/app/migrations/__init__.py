"""The schema's history. Every process brings the database up to date as it starts."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, func, select

from tensortutor.app.database import begin_writing
from tensortutor.app.errors import Conflict

_ADVISORY_LOCK = 0x7454_7574


def migrate(engine: Engine) -> None:
    """Upgrade in one transaction. Processes that start together take turns."""
    with engine.begin() as connection:
        if connection.dialect.name == "sqlite":
            begin_writing(connection)
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
            raise Conflict("This database is from a newer TensorTutor. Upgrade to use it.")
        command.upgrade(config, "head")
