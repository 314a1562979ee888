"""Bring a database to the current schema."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

import facespan
from facespan.errors import Conflict
from facespan.store.database import Database
from facespan.store.tables import schema

OWN_TABLES = {"galleries", "subjects", "erasures"}  # Every release has these.


def migrate(database: Database) -> None:
    package = Path(facespan.__file__).parent
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    with database.write_alone() as connection:
        _check_ownership(connection)
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Conflict(f"The database is from a newer Facespan; upgrade. ({error})") from error


def _check_ownership(connection: sa.Connection) -> None:
    """Alembic would take another program's revision for ours, or fail on a table of our name."""
    present = set(sa.inspect(connection).get_table_names())
    if not present >= OWN_TABLES and (taken := present & {"alembic_version", *schema.tables}):
        raise Conflict(
            f"The database holds another program's table '{min(taken)}'. Give Facespan a database "
            "of its own, or on Postgres a schema: ALTER ROLE NAME SET search_path = SCHEMA."
        )
