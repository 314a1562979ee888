"""Real photos: who is named, and which face of several counts."""

import pytest

from facespan import errors
from tests.conftest import new_gallery
from tests.media.files import centre, people, saved, scene

SIZE, MIDDLE = (500, 250), 250


@pytest.fixture
def gallery(sqlite_client, models):
    return new_gallery(sqlite_client)


@pytest.fixture(scope="module")
def trio(data):
    return people(data, 3)


def pair(left, right):
    return saved(scene(SIZE, (left, 0, 0, 250), (right, MIDDLE, 0, 250)))


def side(report):
    return "left" if centre(report.box)[0] < MIDDLE else "right"


def test_lfw_sets_rank_first(gallery, data):
    everyone = people(data, None)
    for photos in everyone:
        gallery.enroll(photos[0].parent.name, photos[:4])
    first = [gallery.identify(photos[4:7]).candidates[0].subject for photos in everyone]
    right = sum(name == own[0].parent.name for name, own in zip(first, everyone, strict=True))
    assert right >= 0.99 * len(everyone) > 120


def test_one_yale_photo_finds_its_person_under_any_light(gallery, data):
    """An eighth of the lights for each person, and each light for an eighth of the people."""
    probes = []
    for number, folder in enumerate(sorted((data / "yale").iterdir())):
        (frontal,) = folder.glob("*A+000E+00*")
        gallery.enroll(folder.name, frontal)
        probes += sorted(set(folder.glob("*.png")) - {frontal})[number % 8 :: 8]
    found = right = 0
    for probe in probes:
        try:
            right += gallery.identify(probe).candidates[0].subject == probe.parent.name
        except errors.NothingUsable:
            continue
        found += 1
    assert found >= 0.98 * len(probes) > 280
    assert right >= 0.95 * len(probes)


def test_full_profiles_are_found_and_named(gallery, data):
    folders = sorted((data / "cfp").iterdir())[:15]
    for folder in folders:
        gallery.enroll(folder.name, sorted(folder.glob("frontal_*"))[:3])
    for folder in folders:
        answer = gallery.identify(sorted(folder.glob("profile_*"))[:3])
        assert "no_face" not in [each.status for each in answer.inputs]
        assert answer.candidates[0].subject == folder.name


def test_the_face_that_agrees_with_the_set_is_taken(gallery, trio):
    own, other, _ = trio
    inputs = gallery.enroll("a", [own[0], pair(other[0], own[1]), pair(own[2], other[1])]).inputs
    assert [side(each) for each in inputs[1:]] == ["right", "left"]
    assert gallery.identify(other[2:5]).decision == "unknown"


def test_agreement_beats_dominance(gallery, trio):
    own, other, _ = trio
    behind = saved(scene((600, 400), (other[0], 100, 0, 400), (own[2], 440, 100, 160)))
    report = gallery.enroll("a", [own[0], own[1], behind]).inputs[2]
    assert report.status == "used"
    assert report.box[0] > 440


def test_an_addition_agrees_with_what_is_enrolled(gallery, trio):
    own, other, _ = trio
    gallery.enroll("a", own[:2])
    assert side(gallery.enroll("a", pair(other[0], own[2])).inputs[0]) == "right"


def test_in_group_photos_alone_the_person_in_all_is_taken(gallery, trio):
    own, second, third = trio
    inputs = gallery.enroll("a", [pair(own[1], second[0]), pair(third[0], own[2])]).inputs
    assert [side(each) for each in inputs] == ["left", "right"]


@pytest.mark.parametrize("space", ["embedding", "pixels"])
def test_with_nothing_to_go_on_only_a_dominant_face_is_taken(sqlite_client, models, trio, space):
    own, other, _ = trio
    gallery = new_gallery(sqlite_client, space=space)
    with pytest.raises(errors.NothingUsable) as refusal:
        gallery.enroll("a", pair(own[1], other[0]))
    assert refusal.value.extra["inputs"][0]["status"] == "ambiguous_face"

    in_front = saved(scene((600, 400), (own[1], 100, 0, 400), (other[0], 440, 100, 160)))
    (report,) = gallery.enroll("a", in_front).inputs
    assert report.faces >= 2
    assert centre(report.box) == pytest.approx((300, 200), abs=30)


def test_the_same_two_people_in_every_photo_are_ambiguous(gallery, trio):
    own, other, _ = trio
    with pytest.raises(errors.NothingUsable, match="stands out"):
        gallery.enroll("a", [pair(own[1], other[0]), pair(other[1], own[2])])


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
