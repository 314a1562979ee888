"""Everyone in a photo or a clip, and only the right names for them."""

import pytest
from PIL import Image

from testkit.files import BACKDROP, centre, clip, opened, people, saved, scene
from testkit.live import new_gallery
from testkit.spoiling import spoiled


@pytest.fixture
def gallery(sqlite_client, models):
    return new_gallery(sqlite_client)


def test_identify_all_finds_each_face_of_a_crowd(gallery, data):
    crowd = people(data, 12)
    places = {own[0].parent.name: (330 * (n % 4), 330 * (n // 4)) for n, own in enumerate(crowd)}
    for own in crowd:
        gallery.enroll(own[0].parent.name, own[:3])
    sides = [320, 180, 100] * 4
    placed = [(own[4], *at, s) for own, at, s in zip(crowd, places.values(), sides, strict=True)]
    answer = gallery.identify_all(saved(scene((1320, 1000), *placed), "JPEG", quality=90))
    named = {each.subject: each.sightings[0].box for each in answer.people if each.subject}
    assert named.keys() == places.keys()
    for (name, (x, y)), s in zip(places.items(), sides, strict=True):
        assert centre(named[name]) == pytest.approx((x + s / 2, y + s / 2), abs=s / 8)


def test_a_clip_gives_each_appearance_separately(gallery, data):
    own, other = people(data, 2)
    gallery.enroll("own", own[:3])
    empty = Image.new("RGB", (250, 250), BACKDROP)
    shots = [(opened(own[4]), 10), (opened(other[1]), 10), (empty, 40), (opened(own[5]), 10)]
    answer = gallery.identify_all(clip([f for f, count in shots for _ in range(count)]), crops=True)
    spans = [[(each.start, each.end) for each in person.appearances] for person in answer.people]
    assert [person.subject for person in answer.people] == ["own", None]
    assert spans[0] == [pytest.approx((0, 0.9), abs=0.25), pytest.approx((6, 6.9), abs=0.25)]
    assert spans[1] == [pytest.approx((1, 1.9), abs=0.25)]
    assert all(each.crop for person in answer.people for each in person.sightings)


def test_no_disguised_stranger_is_listed_under_a_subjects_name(gallery, data):
    crowd = people(data, 30)
    for own in crowd[:10]:
        gallery.enroll(own[0].parent.name, own[:3])
    photos = [photo for own in crowd for photo in own[4:7]]
    answer = gallery.identify_all([spoiled(photo, "sunglasses") for photo in photos])
    named = [
        (person.subject, photos[each.index].parent.name)
        for person in answer.people
        for each in person.sightings
        if person.subject
    ]
    assert all(subject == shown for subject, shown in named)
    assert len(set(named)) >= 8


def test_with_liveness_a_print_is_not_named(gallery, data):
    live = sorted((data / "webcam/live/0011").iterdir())[0]
    printed = sorted((data / "webcam/print/0011").iterdir())[0]
    gallery.enroll("own", live)
    (person,) = gallery.identify_all(live, liveness=True).people
    assert (person.subject, person.liveness.verdict) == ("own", "live")
    assert "own" in [each.subject for each in gallery.identify_all(printed).people]
    assert {each.subject for each in gallery.identify_all(printed, liveness=True).people} == {None}
