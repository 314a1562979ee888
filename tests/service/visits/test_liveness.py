"""On people whom the cuts were not fitted on."""

import pytest

from facespan.errors import Conflict, Invalid, NothingUsable
from testkit import liveness
from testkit.cameras.scenes import jpegs, live, printed
from testkit.cameras.watcher import shell
from testkit.live import new_gallery

PEOPLE = {"0008": 2, "0010": 3, "0011": 3, "0012": 3}


@pytest.fixture(scope="module")
def gallery(sqlite_client, data, models):
    gallery = new_gallery(sqlite_client, keep_faces=True)
    for person, sitting in PEOPLE.items():
        gallery.enroll(person, jpegs(live(person, sitting), 3)[1])
    return gallery


@pytest.mark.parametrize("person", ["0011", "0012"])
def test_a_live_clip_is_named_and_a_print_is_not(gallery, person):
    alive = gallery.identify(live(person, 3), liveness=True)
    assert (alive.subject, alive.liveness.verdict) == (person, "live")
    spoofed = gallery.identify(printed(person, 3), liveness=True)
    assert (spoofed.subject, spoofed.cause, spoofed.liveness.verdict) == (None, "not_live", "spoof")


def test_a_close_up_is_unsure_and_so_is_named_only_as_a_visit(gallery):
    strict = gallery.identify(live("0008", 2), liveness=True)
    assert (strict.subject, strict.resembles, strict.liveness.verdict) == (None, "0008", "unsure")
    assert "two fifths" in strict.reason
    assert gallery.visits.post("door", live("0008", 2)).subject == "0008"


def test_the_check_is_made_only_when_the_request_or_the_gallery_asks(sqlite_client, data, models):
    gallery, photo = new_gallery(sqlite_client), jpegs(printed("0011", 3), 3)
    gallery.enroll("ada", jpegs(live("0011", 3), 2))
    unchecked = gallery.identify(photo)
    assert (unchecked.subject, unchecked.liveness) == ("ada", None)
    assert gallery.verify("ada", photo, liveness=True).decision == "unknown"
    gallery.create(liveness=True)
    assert gallery.identify(photo, liveness=False).subject is None
    assert gallery.verify("ada", photo).liveness.verdict == "spoof"
    assert {each.subject for each in gallery.identify_all(photo).people} == {None}


@pytest.mark.parametrize(("live_frames", "print_frames"), [(5, 2), (2, 5)])
def test_live_frames_do_not_cover_for_a_print_of_another(gallery, live_frames, print_frames):
    mixed = jpegs(live("0012", 3), live_frames) + jpegs(printed("0011", 3), print_frames)
    for answer in (gallery.identify(mixed, liveness=True), gallery.visits.post("door", mixed)):
        assert (answer.subject, answer.liveness.verdict) == (None, "spoof")


def test_a_visit_teaches_the_gallery_unless_it_shows_a_print(gallery):
    spoofed = gallery.visits.post("door", jpegs(printed("0010", 3), 3))
    assert (spoofed.subject, spoofed.liveness.verdict) == (None, "spoof")
    assert not list(gallery.visits.find(subject="0010"))
    with pytest.raises(Conflict):
        gallery.visits.enroll(spoofed.id, "0010")
    unknown = gallery.visits.post("door", jpegs(live("0004", 1), 3))
    gallery.visits.enroll(unknown.id, "bob")
    assert gallery.visits.post("door", jpegs(live("0004", 2), 3)).subject == "bob"


def test_a_located_face_needs_a_place_in_its_photo(gallery):
    photo = jpegs(live("0010", 3), 1)
    with pytest.raises(NothingUsable, match="given place"):
        gallery.visits.post(
            "door", photo, located=["900,0,90,90,920,30,960,30,940,50,925,70,955,70"]
        )
    with pytest.raises(Invalid, match="lie apart"):
        gallery.visits.post("door", photo, located=["0,0,90,90" + ",40" * 10])


def test_origins_must_fit_the_photos(gallery):
    photos, located = jpegs(live("0010", 3), 2), ["0,0,90,90,20,30,60,30,40,50,25,70,55,70"] * 2
    with pytest.raises(Invalid, match="only with located"):
        gallery.visits.post("door", photos, origins=["0,0,1"] * 2)
    with pytest.raises(Invalid, match="2 photos, but 1 origins"):
        gallery.visits.post("door", photos, located=located, origins=["0,0,1"])
    with pytest.raises(Invalid, match="above 0"):
        gallery.visits.post("door", photos, located=located, origins=["0,0,1", "0,0,0"])


def test_a_photo_sent_again_counts_once_but_a_cameras_equal_frames_show_a_picture(gallery):
    photos = jpegs(live("0012", 3), 1) * 5
    assert gallery.identify(photos, liveness=True).subject == "0012"
    assert gallery.visits.post("door", photos).liveness.verdict == "spoof"


@pytest.mark.parametrize("condition", [liveness.sideways, liveness.infrared, liveness.near])
def test_a_posted_clip_is_judged_under_hard_conditions(gallery, tmp_path, condition):
    def posted(clip):
        return gallery.visits.post("door", liveness.write(tmp_path / "clip.mp4", condition(clip)))

    assert posted(live("0008", 2)).subject == "0008"
    spoofed = posted(printed("0008", 2))
    assert (spoofed.subject, spoofed.liveness.verdict) == (None, "spoof")


def test_watch_names_a_live_face_at_night_and_no_picture(sqlite_server, tmp_path, data, models):
    gallery = new_gallery(sqlite_server.client)
    for person in (data / "camera" / "enroll").iterdir():
        gallery.enroll(person.name, person)
    names = ["live_night", "print_night", "print_near", "print_sideways", "wall_photo"]
    files = [data / "camera" / f"{name}.mp4" for name in names]
    cameras = [f"--camera={name}" for name in names]
    shell(tmp_path, sqlite_server)("watch", *files, *cameras, "-g", gallery.name)
    visits = list(gallery.visits.find())
    named = [(each.camera, each.subject, each.liveness.verdict) for each in visits if each.subject]
    assert named == [("live_night", "glbax", "unsure")]
    assert {each.camera for each in visits if each.liveness.verdict == "spoof"} == set(names[1:])
