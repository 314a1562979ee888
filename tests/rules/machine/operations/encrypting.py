"""Encrypt the database, or rotate its key."""

from testkit.keys import new_key
from tests.rules.machine.choices import operation
from tests.rules.machine.remote import Contents

MOST_KEYS = 3  # Each takes a restart. After these, the call repeats the last conversion.


@operation(1)
def encrypt(world):
    server, client = world.server, world.remote.client
    keys = [*filter(None, server.env.get("FACESPAN_ENCRYPTION_KEY", "").split(","))]
    if len(keys) < MOST_KEYS:
        server.stop()
        server.env["FACESPAN_ENCRYPTION_KEY"] = ",".join([new_key(), *keys])
        server.start()
    if "FACESPAN_DATABASE_URL" in server.env:
        world.database_backup = None  # A replica has to be restarted for one of an older key.
    info = client.encryption().start().wait()
    assert (info.needed_keys, info.plain_text) == (info.keys[:1], False)
    assert world.remote.contents(Contents()) == world.stored, "Rule 1: encrypting changed something"
    return True
