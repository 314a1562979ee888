"""Many subjects, many uploads and too many callers."""

import pytest

from testkit.drills import transfer
from testkit.drills.overload import overload
from testkit.drills.residue import erase_and_search
from testkit.drills.soak import soak
from testkit.live import Server

WORKERS, QUEUE = 2, 4


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("volume"), workers=WORKERS, max_queue=QUEUE) as server:
        yield server


def test_a_byte_search_finds_none_of_those_erased(server):
    erase_and_search(server, subjects=600, erasures=60)


def test_a_gallery_moves_to_postgres_with_the_same_rankings(server, postgres_server, tmp_path):
    subjects, file = 1100, tmp_path / "gallery.ndjson"
    transfer.write_subjects(file, subjects)
    transfer.load(server, file, subjects)
    transfer.save(server, file)
    transfer.load(postgres_server, file, subjects)
    assert transfer.rankings(postgres_server) == transfer.rankings(server)


def test_memory_and_connections_level_off(server):
    soak(server, uploads=300)


def test_ten_times_the_load_is_refused_and_not_queued(server):
    overload(server, WORKERS + QUEUE, seconds=1.5)
