"""kill -9 in the middle of concurrent writes, again and again."""

import random
import sqlite3
import time
from contextlib import closing

from testkit.drills.ledger import SETTINGS, Ledger
from testkit.live import Server


def crash_repeatedly(folder, database_url, rounds, threads=6):
    ledger, chance = Ledger(), random.Random(0)
    with Server(folder, database_url=database_url) as server:
        server.client.gallery("crash").create(**SETTINGS)
        for _ in range(rounds):
            with ledger.load(server.client.gallery("crash"), threads) as answers:
                answers(chance.randint(20, 100))
                time.sleep(chance.uniform(0, 0.02))
                server.process.kill()
            server.kill()
            ledger.audit(server.start().client.gallery("crash"))
    if database_url is None:
        assert_intact(server.data)
    return {"rounds": rounds, **ledger.counts}


def assert_intact(folder):
    with closing(sqlite3.connect(folder / "facespan.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        alone = "SELECT id FROM subjects EXCEPT SELECT subject_id FROM samples"
        assert database.execute(alone).fetchall() == []
