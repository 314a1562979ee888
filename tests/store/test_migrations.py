import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import facespan.store.cameras
import facespan.store.sessions.tables
import facespan.store.visits.tables  # noqa: F401
from facespan.errors import Conflict
from facespan.store.encryption.columns import Secret
from facespan.store.migrate import migrate
from facespan.store.tables import schema


def test_the_migrations_build_the_tables_that_the_code_expects(database):
    options = {"include_name": lambda name, *_: name != "spacer"}
    if database.engine.name == "sqlite":  # It keeps bytes in a column that was made for text.
        options["compare_type"] = lambda *pair: False if isinstance(pair[-1], Secret) else None
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), schema) == []


def test_a_database_of_a_later_release_is_left_alone(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match="newer"):
        migrate(database)
