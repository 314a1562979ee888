"""Wrong keys, forged values, and changing the key under load."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from pydantic import SecretStr

from facespan import errors
from facespan.schemas.galleries import GallerySettings
from facespan.service import encryption, galleries
from facespan.service.context import open_service
from facespan.settings import Settings
from facespan.store import samples, subjects
from facespan.store.encryption.columns import Secret
from facespan.store.encryption.keyring import Keyring
from facespan.store.tables import schema
from facespan.store.tables import subjects as subject_rows
from testkit.drills.crashes import assert_intact
from testkit.drills.ledger import SETTINGS, Ledger
from testkit.drills.residue import on_disk
from testkit.keys import new_key
from testkit.live import Server, wait_for
from testkit.shell import Shell
from testkit.vectors import DIMENSION, angles, lines, person
from tests.encryption.test_bytes import sql
from tests.service.enrollment.in_process import ADMIN, add, opened

OLD, NEW = new_key(), new_key()


@contextmanager
def replica(folder, database_url, *keys):
    settings = Settings(
        data=folder, database_url=database_url, encryption_key=",".join(keys) or None
    )
    with open_service(settings) as service:
        galleries.put(opened(service), GallerySettings(space="vectors", dimension=DIMENSION))
        yield service


def convert(service):
    encryption.start(service, ADMIN)
    wait_for(lambda: encryption.describe(service).status != "running")
    return encryption.describe(service)


def stored(service, name):
    with opened(service).read() as reading:
        return samples.of_subject(reading.connection, reading.subject(name).id).vectors.tolist()


def test_no_table_has_bytes_that_are_not_secret():
    kinds = {str(each): each.type for table in schema.tables.values() for each in table.c}
    assert isinstance(kinds["visit_samples.jpeg"], Secret)
    assert not [name for name, kind in kinds.items() if isinstance(kind, sa.LargeBinary)]


def test_a_write_cannot_skip_the_encryption(database):
    with pytest.raises(sa.exc.StatementError, match="sealed"), database.write() as connection:
        connection.execute(sa.update(subject_rows).values(basis=b"plain"))


def test_a_wrong_missing_or_malformed_key_changes_nothing(tmp_path):
    with replica(tmp_path / "data", None, OLD) as service:
        add(service, "ada", person(1))
    folder = SimpleNamespace(data=tmp_path / "data")
    before = on_disk(folder)
    for key, message in [
        (None, "is not set"),
        (NEW, "has only"),
        (OLD[:-4], "Key 1 .* not 32 bytes"),
        (f"{OLD},é", "Key 2 .* not 32 bytes"),
    ]:
        settings = Settings(data=folder.data, encryption_key=key)
        with pytest.raises(errors.FacespanError, match=message) as refusal, open_service(settings):
            pass
        assert OLD[:20] not in refusal.value.detail
    refused = Shell(tmp_path, encryption_key=NEW)("serve", "--port", 0, code=3)
    (line,) = (refused.stdout + refused.stderr).splitlines()
    assert "FACESPAN_ENCRYPTION_KEY" in line
    assert on_disk(folder) == before


@pytest.mark.parametrize(
    "forged",
    [
        "(SELECT basis FROM subjects WHERE name = 'bob')",
        "metadata",
        "(SELECT vector FROM samples WHERE samples.id = subjects.id)",
        "substr(basis, 1, 12)",
        ":plain",
    ],
    ids=["another row", "another column", "another table", "cut short", "plain"],
)
def test_a_value_that_was_not_written_there_is_refused(tmp_path, database_url, forged):
    with replica(tmp_path, database_url, NEW) as service:
        add(service, "ada", person(1, 1))
        add(service, "bob", person(2, 1))
        with service.database.write() as connection:
            update = sa.text(f"UPDATE subjects SET basis = {forged} WHERE name = 'ada'")
            connection.execute(update, {"plain": person(2, 1).tobytes()})
        with opened(service).read() as reading:
            assert subjects.find(reading.connection, reading.gallery, "bob")
            with pytest.raises(errors.FacespanError, match=r"subjects\.basis 1 is damaged"):
                subjects.find(reading.connection, reading.gallery, "ada")


def test_a_plain_vector_cannot_pass_for_an_encrypted_one(sqlite_client):
    """It would have to start with a NaN."""
    gallery, vectors = sqlite_client.gallery("marked"), person(1)
    gallery.create(space="vectors", dimension=DIMENSION)
    vectors.view("<u4")[:, 0] = 0xFFFFFFFF
    with pytest.raises((errors.Invalid, errors.BadRequest)):
        gallery.enroll("ada", vectors)
    gallery.erase()


@pytest.mark.parametrize("old", [(), (OLD,)], ids=["from plain text", "from another key"])
def test_a_replica_that_lacks_the_new_key_fails_clearly(tmp_path, postgres, old):
    url = postgres.new_database()
    with replica(tmp_path, url, *old) as behind:
        add(behind, "ada", person(1))
        with replica(tmp_path, url, NEW, *old) as ahead:
            add(ahead, "bob", person(2))
            for call in [
                behind.database.ping,
                lambda: stored(behind, "bob"),
                lambda: galleries.put(opened(behind, "other"), GallerySettings(space="pixels")),
            ]:
                with pytest.raises(errors.Unavailable, match="FACESPAN_ENCRYPTION_KEY"):
                    call()
            assert convert(ahead).needed_keys == ahead.database.keyring.ids[:1]
    with replica(tmp_path, url, NEW) as service:
        assert [stored(service, "ada"), stored(service, "bob")] == [
            person(n).tolist() for n in (1, 2)
        ]


def test_plain_values_are_accepted_only_by_readers_from_before_the_conversion(tmp_path, postgres):
    url = postgres.new_database()
    with replica(tmp_path, url) as service:
        add(service, "ada", person(1))
    with replica(tmp_path, url, NEW) as service:
        with opened(service).snapshot() as earlier:
            assert not convert(service).plain_text
            assert earlier.subject("ada").samples == 4
        with service.database.write() as connection:
            connection.execute(sa.text("UPDATE subjects SET metadata = '{}'"))
        with pytest.raises(errors.FacespanError, match="damaged"):
            stored(service, "ada")


def test_replicas_change_their_key_one_at_a_time(tmp_path, postgres):
    url = postgres.new_database()
    with replica(tmp_path, url, OLD, NEW) as second, replica(tmp_path, url, NEW, OLD) as first:
        add(first, "ada", person(1))
        add(second, "bob", person(2))
        assert [stored(second, "ada"), stored(first, "bob")] == [person(n).tolist() for n in (1, 2)]

        with first.database.read() as connection:
            connection.exec_driver_sql("BEGIN; SELECT id FROM samples FOR UPDATE")
            encryption.start(first, ADMIN)
            with pytest.raises(errors.Unavailable, match="no longer takes the first key"):
                add(second, "cy", person(3))
            with replica(tmp_path, url, OLD, NEW) as restarted:
                add(restarted, "cy", person(3))
        wait_for(lambda: encryption.describe(first).status != "running")
        assert "started with another first key" in encryption.describe(first).error

        assert convert(first).status == "done"
        with replica(tmp_path, url, NEW) as third:
            assert [stored(third, "bob"), stored(third, "cy")] == [
                person(n).tolist() for n in (2, 3)
            ]


def test_a_rotation_survives_a_kill_and_loses_no_write(tmp_path, database_url):
    def started_with(*keys):
        return Server(tmp_path, database_url=database_url, encryption_key=",".join(keys))

    def samples_under(key):
        with sql(server) as database:
            vectors = database.execute("SELECT vector FROM samples").fetchall()
        return sum(vector.startswith(Keyring(SecretStr(key)).header) for (vector,) in vectors)

    ledger, probe = Ledger(), person(7, draw=1)
    with started_with(OLD) as server:
        people = server.client.gallery("people").create(space="vectors", dimension=DIMENSION)
        people.import_(lines({f"s{number}": person(number) for number in range(400)}))
        before = angles(people, probe)
        with ledger.load(server.client.gallery("busy").create(**SETTINGS), 2) as answers:
            answers(20)

    with started_with(NEW, OLD) as server, sql(server) as obstacle:
        # A locked row, or on SQLite a reader of the log, keeps the job from ending.
        obstacle.execute("BEGIN")
        obstacle.execute("SELECT id FROM samples WHERE id = 1" + " FOR UPDATE" * bool(database_url))
        server.client.encryption().start()
        wait_for(lambda: samples_under(NEW))
        server.process.kill()

    with started_with(new_key(), NEW, OLD) as server:
        job, busy = server.client.encryption(), server.client.gallery("busy")
        assert job.info().needed_keys == sorted(job.info().keys)
        with ledger.load(busy, 2) as answers:
            answers(5)
            info = job.start().wait()
        assert (info.needed_keys, samples_under(OLD), samples_under(NEW)) == (info.keys[:1], 0, 0)
        assert database_url or Keyring(SecretStr(OLD)).header not in on_disk(server)
        ledger.audit(busy)
        assert angles(server.client.gallery("people"), probe) == before
    if not database_url:
        assert_intact(server.data)
