"""The database's record of the keys that its values may be under, with `PLAIN` as one of them.

A server needs all of these to start, and then adds its first key. A conversion closes the others
for writing before it starts, and removes them when it is done. So no replica reads or writes with
keys that have fallen behind, and no value is ever under a key that is not recorded.
"""

import sqlalchemy as sa

from facespan.errors import Unavailable
from facespan.store.encryption.columns import KEYRINGS
from facespan.store.encryption.keyring import PLAIN, SETTING
from facespan.store.tables import encryption_keys

_ALL = sa.select(encryption_keys).order_by(encryption_keys.c.id)


def _recorded(connection: sa.Connection) -> dict[str, bool]:
    return {row.id: row.writable for row in connection.execute(_ALL)}


def read(connection: sa.Connection) -> dict[str, bool]:
    """By id, whether each is open for writing. Raises if this process lacks one."""
    keyring, in_use = KEYRINGS[connection.dialect], _recorded(connection)
    for key_id in in_use:
        if key_id not in (PLAIN, *keyring.ids):
            raise keyring.lacking(key_id)
    keyring.has_plain &= PLAIN in in_use
    return in_use


def check_writable(connection: sa.Connection) -> None:
    if not read(connection).get(KEYRINGS[connection.dialect].writes_with):
        raise Unavailable(
            f"The database no longer takes the first key of this server's {SETTING}. "
            "Start the server again with the same keys as the other replicas.",
            cause="encryption_key",
        )


def add_first_key(connection: sa.Connection, *, is_new_database: bool) -> None:
    own = KEYRINGS[connection.dialect].writes_with
    if is_new_database:
        connection.execute(sa.delete(encryption_keys))
    # A server with a full disk must still start, so it writes only if something has changed.
    if not _recorded(connection).get(own):
        connection.execute(sa.delete(encryption_keys).where(encryption_keys.c.id == own))
        connection.execute(sa.insert(encryption_keys).values(id=own, writable=True))
    read(connection)


def close_others(connection: sa.Connection) -> None:
    check_writable(connection)
    own = KEYRINGS[connection.dialect].writes_with
    connection.execute(sa.update(encryption_keys).values(writable=encryption_keys.c.id == own))


def remove_closed(connection: sa.Connection) -> None:
    connection.execute(sa.delete(encryption_keys).where(~encryption_keys.c.writable))
