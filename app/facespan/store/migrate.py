"""Bring a database to the current schema. A migration can read and write `Secret` columns too."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

import facespan
from facespan.errors import Conflict
from facespan.store.database import Database
from facespan.store.encryption import keys_in_use
from facespan.store.tables import encryption_keys, schema

OWN_TABLES = {"galleries", "subjects", "erasures"}  # Every release has these.


def migrate(database: Database) -> None:
    package = Path(facespan.__file__).parent
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    with database.write_at_start() as connection:
        present = set(sa.inspect(connection).get_table_names())
        _check_ownership(present)
        if encryption_keys.name in present:
            keys_in_use.read(connection)  # A missing key must stop this before it changes anything.
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Conflict(f"The database is from a newer Facespan; upgrade. ({error})") from error
        keys_in_use.add_first_key(connection, is_new_database=not present & OWN_TABLES)


def _check_ownership(present: set[str]) -> None:
    """Alembic would take another program's revision for ours, or fail on a table of our name."""
    if not present >= OWN_TABLES and (taken := present & {"alembic_version", *schema.tables}):
        raise Conflict(
            f"The database holds another program's table '{min(taken)}'. Give Facespan a database "
            "of its own, or on Postgres a schema: ALTER ROLE NAME SET search_path = SCHEMA."
        )
