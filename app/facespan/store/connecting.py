"""From the settings to an open database."""

from contextlib import suppress

import sqlalchemy as sa

from facespan.errors import DatabaseUnavailable, Invalid
from facespan.settings import Settings
from facespan.store.database import Database
from facespan.store.encryption.keyring import Keyring
from facespan.store.postgres import Postgres
from facespan.store.sqlite import Sqlite


def connect(settings: Settings) -> Database:
    """The database of the settings. The operator, unlike a caller, is told why it will not open."""
    try:
        database = _choose(settings)
    except OSError as error:
        raise Invalid(f"Cannot use {error.filename}: {error.strerror}.") from error
    try:
        database.engine.connect().close()
    except sa.exc.DBAPIError as error:
        database.close()
        reason = str(error.orig).partition("\n")[0]
        raise DatabaseUnavailable(f"Cannot open the database: {reason}") from error
    return database


def _choose(settings: Settings) -> Database:
    keyring = Keyring(settings.encryption_key)
    if settings.database_url is None:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Sqlite(sa.URL.create("sqlite", database=str(settings.data / "facespan.db")), keyring)
    text = settings.database_url.get_secret_value()
    if text.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        return Postgres("postgresql://" + text.partition("://")[2], keyring)
    with suppress(ValueError):
        if text.startswith("sqlite:///") and sa.make_url(text).database not in ("", ":memory:"):
            return Sqlite(sa.make_url(text), keyring)
    raise Invalid("FACESPAN_DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE.")
