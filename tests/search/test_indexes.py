from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from facespan.errors import Conflict, DatabaseUnavailable, Invalid, NotFound
from facespan.search.indexes import Indexes
from facespan.search.scan.scanner import best
from facespan.search.shard import Shard
from facespan.settings import Settings
from facespan.store import changes, galleries, tables
from facespan.store.connecting import connect
from facespan.store.encryption.columns import sealed
from facespan.store.migrate import migrate
from tests.conftest import require_module
from tests.search.stored import Stored

BATCH = 10


@pytest.fixture
def indexes(database):
    with closing(Indexes(database, Settings())) as indexes:
        yield indexes


@pytest.fixture
def stored(database):
    stored = Stored(database)
    stored.enroll(35)
    return stored


class Recorder:
    """Records the subjects that are read, and runs `between` after each batch."""

    def __init__(self, since):
        self.since, self.read, self.between = since, [], []

    def __call__(self, *arguments):
        batch = self.since(*arguments)
        self.read += batch.bases if batch else []
        if self.between:
            self.between.pop(0)()
        return batch


@pytest.fixture(autouse=True)
def recorder(monkeypatch):
    monkeypatch.setattr(changes, "BATCH_VALUES", BATCH * 32)
    monkeypatch.setattr(changes, "since", Recorder(changes.since))
    return changes.since


def back_up(stored):
    """Returns what puts the gallery's rows back as they are now."""
    kept = [tables.galleries, tables.gallery_versions, tables.subjects, tables.erasures]
    with stored.database.read() as connection:
        rows = {table: connection.execute(sa.select(table)).mappings().all() for table in kept}
    bases = dict(stored.bases)

    def restore():
        with stored.database.write() as connection:
            connection.execute(sa.delete(tables.galleries))
            for table in filter(rows.get, kept):
                again = [sealed(connection, table, row, row.get("id")) for row in rows[table]]
                connection.execute(sa.insert(table), again)
        stored.bases = bases

    return restore


def test_an_index_loads_once_and_then_reads_only_what_changed(indexes, stored, recorder):
    first, second, *_ = stored.bases
    stored.assert_followed_by(indexes)
    assert recorder.read == list(stored.bases)
    recorder.read.clear()
    stored.replace(first)
    stored.erase(second)
    added = stored.enroll(2)
    stored.assert_followed_by(indexes)
    stored.assert_followed_by(indexes)
    assert recorder.read == [first, *added]
    stored.erase(*stored.bases)
    stored.assert_followed_by(indexes)


def test_an_index_that_is_behind_the_trimmed_history_forgets_the_erased(indexes, stored):
    stored.assert_followed_by(indexes)
    for subject_id in list(stored.bases)[:4]:
        stored.erase(subject_id)
    with stored.database.write() as connection:
        changes.trim(
            connection, stored.gallery, changes.last_outdated(connection, stored.gallery, kept=2)
        )
        for table in tables.gallery_versions, tables.erasures:
            assert connection.scalar(sa.select(sa.func.count()).select_from(table)) == 2
    stored.assert_followed_by(indexes)


def test_a_request_that_read_an_older_counter_causes_no_reload(indexes, stored, recorder):
    earlier = stored.gallery
    stored.enroll(1)
    stored.assert_followed_by(indexes)
    stored.assert_followed_by(indexes, earlier)
    assert recorder.read == list(stored.bases)


def test_writes_that_commit_during_a_load_are_all_seen(indexes, stored, recorder):
    ids = list(stored.bases)
    recorder.between = [
        lambda: (stored.replace(ids[0]), stored.erase(ids[1], ids[-1])),
        lambda: (stored.replace(ids[-2]), stored.erase(ids[0]), stored.enroll(BATCH)),
        lambda: stored.replace(ids[2]),
    ]
    stored.assert_followed_by(indexes)
    assert not recorder.between


def test_a_catch_up_that_fails_is_taken_up_where_it_stopped(indexes, stored, recorder):
    def outage():
        raise DatabaseUnavailable("The database is away.")

    ids = list(stored.bases)
    recorder.between = [lambda: stored.erase(ids[0]), outage]
    with pytest.raises(DatabaseUnavailable):
        stored.assert_followed_by(indexes)
    stored.assert_followed_by(indexes)
    assert recorder.read.count(ids[1]) == 1


@pytest.mark.parametrize("enrolled_since", [0, 2, 3])
def test_a_restored_backup_leaves_no_stale_match(indexes, stored, enrolled_since):
    restore = back_up(stored)
    stored.erase(next(iter(stored.bases)))
    stored.enroll(3)
    stored.assert_followed_by(indexes)
    restore()
    for _ in range(enrolled_since):
        stored.enroll(1)
    stored.assert_followed_by(indexes)


def test_a_restore_undoes_a_catch_up_that_stopped_halfway(indexes, stored, recorder):
    def outage():
        raise DatabaseUnavailable("The database is away.")

    stored.assert_followed_by(indexes)
    restore = back_up(stored)
    stored.enroll(3 * BATCH)
    recorder.between = [lambda: None, outage]
    with pytest.raises(DatabaseUnavailable):
        stored.assert_followed_by(indexes)
    restore()
    stored.assert_followed_by(indexes)


def test_a_restore_is_noticed_although_the_clock_was_set_back(indexes, stored, monkeypatch):
    monkeypatch.setattr(galleries.time, "time_ns", lambda: 0)
    restore, (first, second, *_) = back_up(stored), stored.bases
    stored.replace(first)
    stored.assert_followed_by(indexes)
    restore()
    stored.replace(second)
    stored.assert_followed_by(indexes)


def test_an_index_that_loaded_in_the_middle_of_a_restore_loads_again(indexes, stored):
    restore = back_up(stored)
    with stored.database.write() as connection:
        connection.execute(sa.delete(tables.subjects))
    assert indexes.nearest(stored.gallery, stored.draw(), 5) == []
    restore()
    stored.assert_followed_by(indexes)


def test_a_request_from_before_a_rebuild_gets_no_vectors_from_after_it(indexes, stored):
    earlier = stored.gallery
    with stored.database.write() as connection:
        gallery = galleries.lock(connection, earlier)
        galleries.configure(connection, gallery, gallery.settings, "another model")
    with pytest.raises(Conflict) as refusal:
        indexes.nearest(earlier, stored.draw(), 5)
    assert refusal.value.cause == galleries.REBUILT
    stored.assert_followed_by(indexes)


def test_each_thread_sees_its_own_writes_at_once(indexes, stored):
    def enroll_and_erase(_):
        (subject_id,) = stored.enroll(1)
        basis = stored.bases[subject_id]
        assert indexes.nearest(stored.gallery, basis, 1)[0].subject_id == subject_id
        stored.erase(subject_id)
        assert indexes.nearest(stored.gallery, basis, 1)[0].subject_id != subject_id

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(enroll_and_erase, range(24)))
    stored.assert_followed_by(indexes)


def test_the_least_recently_used_gallery_makes_room(database):
    first, second, third, large = (Stored(database, name) for name in "abcd")
    for stored, count in (first, 5), (second, 5), (third, 5), (large, 150):
        stored.enroll(count)
    with closing(Indexes(database, Settings(index_memory_bytes=5000))) as indexes:
        for stored in first, second, first, third:
            stored.assert_followed_by(indexes)
        assert list(indexes.held()) == [first.id, third.id]
        large.assert_followed_by(indexes)
        assert list(indexes.held()) == [large.id]
        second.assert_followed_by(indexes)
        indexes.drop(second.id)
        assert indexes.held() == {}


def test_a_gallery_erased_under_a_request_is_not_found(indexes, stored):
    gallery = stored.gallery
    with stored.database.write() as connection:
        galleries.delete(connection, gallery)
    with pytest.raises(NotFound):
        indexes.nearest(gallery, stored.draw(), 5)


def test_the_parts_of_a_gallery_add_up_to_the_whole(database, indexes, stored):
    probe, answers = stored.draw(), []
    for number in range(3):
        with closing(Shard(database, Settings(), changes.Part(number, of=3))) as shard:
            answers.append(shard.nearest(stored.gallery, probe, 20))
    assert sorted(answer.state.subjects for answer in answers) == [11, 12, 12]
    merged = best((hit for answer in answers for hit in answer.hits), 20)
    assert merged == indexes.nearest(stored.gallery, probe, 20)


@pytest.mark.parametrize("database_url", [None])
def test_ray_is_refused_on_sqlite(database):
    require_module("ray")
    with pytest.raises(Invalid, match="needs Postgres"):
        Indexes(database, Settings(ray_address="127.0.0.1:1"))


def test_postgres_does_not_sort_the_whole_gallery_for_each_batch(postgres):
    plans = []

    def explain(_connection, cursor, statement, parameters, *_):
        if "ORDER BY" in statement:
            plans.append(str(cursor.execute(f"EXPLAIN {statement}", parameters).fetchall()))

    with closing(connect(Settings(database_url=postgres.new_database()))) as database:
        migrate(database)
        (stored := Stored(database)).enroll(35)
        with database.read() as connection:
            connection.exec_driver_sql("ANALYZE")
        sa.event.listen(database.engine, "before_cursor_execute", explain)
        changes.since(database, stored.gallery, changes.Part(), changes.Cursor())
    assert ["Sort" in plan for plan in plans] == [False]
