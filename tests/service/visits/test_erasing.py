from datetime import UTC, datetime, timedelta

import pytest

from facespan.errors import Conflict, NotFound
from testkit.cameras.scenes import jpegs, live, printed
from testkit.drills.residue import on_disk
from testkit.live import Server, new_gallery, wait_for
from testkit.vectors import DIMENSION, lines, person
from tests.service.visits.conftest import frames


def test_erasing_a_subject_erases_their_visits_and_no_others(gallery):
    theirs, other = (gallery.visits.post("door", frames(number)) for number in (1, 2))
    runner_up = next(each.subject for each in other.candidates[1:] if each.subject != "s1")
    gallery.erase_subject("s1")
    assert [visit.id for visit in gallery.visits.find()] == [other.id]
    with pytest.raises(NotFound):
        gallery.visits.get(theirs.id)
    gallery.erase_subject(runner_up)
    assert runner_up not in [each.subject for each in gallery.visits.get(other.id).candidates]


def test_on_sqlite_no_byte_of_an_erased_face_is_left(sqlite_server, data, models):
    gallery = new_gallery(sqlite_server.client)
    gallery.enroll("ada", jpegs(live("0001", 1), 2))
    clips = live("0001", 2), printed("0001", 1), live("0008", 2)
    own, her_print, stranger = (gallery.visits.post("door", jpegs(clip, 3)) for clip in clips)
    assert (own.subject, her_print.subject, stranger.subject) == ("ada", None, None)
    faces = {visit.id: gallery.visits.face(visit.id) for visit in (own, her_print, stranger)}

    def on_the_disk():
        files = on_disk(sqlite_server)
        # The first kilobyte of a JPEG is its tables, which all have in common.
        pieces = {
            each: [jpeg[start : start + 16] for start in range(1000, len(jpeg) - 16, 200)]
            for each, jpeg in faces.items()
        }
        return {each for each in faces if any(piece in files for piece in pieces[each])}

    assert on_the_disk() == set(faces)
    gallery.erase_subject("ada")
    assert on_the_disk() == {stranger.id}
    gallery.visits.erase(stranger.id)
    assert on_the_disk() == set()


@pytest.fixture
def sweeping(tmp_path, database_url):
    with Server(tmp_path, database_url=database_url, retention_sweep_seconds=0.1) as server:
        yield new_gallery(server.client, space="vectors", dimension=DIMENSION)


def test_visits_expire_by_when_they_were_stored(sweeping):
    for days in (-30, 365):
        sweeping.visits.post("door", frames(1), ended_at=datetime.now(UTC) + timedelta(days))
    stored = datetime.now(UTC)
    assert sweeping.visits.kept_since() < stored - timedelta(6)
    sweeping.create(visit_retention_days=1e-6)
    wait_for(lambda: not list(sweeping.visits.find()))
    sweeping.create(visit_retention_days=7)
    assert sweeping.visits.kept_since() > stored - timedelta(1)


def test_faces_and_strangers_can_expire_before_the_record_of_who_came(sweeping):
    sweeping.import_(lines({f"s{number}": person(number) for number in range(30)}))
    taught, _ = (sweeping.visits.post("door", frames(number)) for number in (100, 101))
    sweeping.visits.enroll(taught.id, "Dann")
    sweeping.visits.post("door", frames(100, 2))
    sweeping.create(visit_face_retention_days=1e-6)

    def has_expired(visit):
        try:
            return not sweeping.visits.enroll(visit.id, "Dann").visit
        except Conflict as error:
            return error.cause == "no_face"

    wait_for(lambda: len(list(sweeping.visits.find())) == 2)
    wait_for(lambda: has_expired(taught))
    assert [visit.subject for visit in sweeping.visits.find()] == ["Dann", "Dann"]
    assert sweeping.subject("Dann").samples == 4


def test_a_suspension_holds_for_a_visit_whose_faces_have_expired(sweeping):
    sweeping.import_(lines({f"s{number}": person(number) for number in range(30)}))
    sweeping.suspend("s1")
    visit, _ = (sweeping.visits.post("door", frames(number)) for number in (1, 100))
    sweeping.create(visit_face_retention_days=1e-6)
    wait_for(lambda: sweeping.visits.search(frames(1), false_match_rate=0.001).searched == 0)
    with pytest.raises(Conflict, match="suspended"):
        sweeping.visits.name(visit.id, "s2")
