import random
import secrets

import pytest

from testkit.drills.residue import assert_only, marked, on_disk
from testkit.live import Server, new_gallery, wait_for
from testkit.vectors import DIMENSION, angles, person


@pytest.mark.parametrize("whole_gallery", [False, True])
def test_on_sqlite_nothing_erased_is_in_any_file(sqlite_server, whole_gallery):
    gallery = new_gallery(sqlite_server.client, space="vectors", dimension=DIMENSION)
    first_name, name, note = (secrets.token_hex(8) for _ in range(3))
    samples = person(int(name, 16))
    gallery.enroll(first_name, samples[:1])
    gallery.enroll(first_name, samples[1:])
    gallery.rename(first_name, name)
    gallery.set_metadata(name, {"note": note})
    traces = [name.encode(), note.encode(), *(row[:4].tobytes() for row in samples)]
    assert all(trace in on_disk(sqlite_server) for trace in traces)
    gallery.erase() if whole_gallery else gallery.erase_subject(name)
    files = on_disk(sqlite_server)
    assert not any(trace in files for trace in [*traces, first_name.encode()])


def test_on_sqlite_rebalanced_pages_keep_no_copies(tmp_path):
    """Without the spacer of store/tables.py, about one erased row in 1,000 stays in the file."""
    chance = random.Random(0)
    long_ago = b'{"enrolled_at":"2001-01-01T00:00:00Z",'

    def subjects(numbers, expired):
        for number in numbers:
            line = marked(number, chance)
            yield long_ago + line[1:] if number in expired else line

    everyone = range(4000)
    expired = set(chance.sample(everyone, 3000))
    with Server(tmp_path, retention_sweep_seconds=0.1) as server:
        gallery = new_gallery(server.client, space="vectors", dimension=4)
        gallery.import_(b"".join(subjects(everyone, expired)))
        gallery.import_(b"".join(subjects(chance.sample(everyone, 2000), expired)), "replace")
        gallery.create(retention_days=365)
        wait_for(lambda: gallery.info().subjects == 1000)
        assert server.client.audit(gallery.name).events[0].key_name == "retention"
    assert_only(set(everyone) - expired, server)


def test_an_erased_subject_is_no_candidate_and_its_name_starts_afresh(vectors):
    vectors.enroll("ada", person(1))
    vectors.enroll("bob", person(2))
    assert set(angles(vectors, person(1))) == {"ada", "bob"}
    vectors.erase_subject("ada")
    assert set(angles(vectors, person(1))) == {"bob"}
    assert vectors.enroll("ada", person(3)).samples == 4
    assert angles(vectors, person(1))["ada"] > 1
