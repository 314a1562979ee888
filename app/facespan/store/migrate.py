"""Bring a database to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

import facespan
from facespan.errors import Conflict
from facespan.store.database import Database


def migrate(database: Database) -> None:
    package = Path(facespan.__file__).parent
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    with database.write_alone() as config.attributes["connection"]:
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Conflict(f"The database is from a newer Facespan; upgrade. ({error})") from error
