"""Real photos: who is named, and which face of several counts."""

import base64

import pytest

from facespan import errors
from facespan.client import Vectors
from testkit.files import centre, clip, opened, people, saved, scene
from testkit.live import new_gallery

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


def test_enroll_takes_the_face_that_it_is_told_to(gallery, trio):
    own, other, _ = trio
    photos = [pair(other[0], own[0]), pair(own[1], other[1])]
    crowd = gallery.identify_all(photos)
    seen = next(each.sightings for each in crowd.people if side(each.sightings[0]) == "right")
    places = [f"{each.index}:{','.join(map(str, each.box))}" for each in seen]
    inputs = gallery.enroll("a", photos, face=places).inputs
    assert [(side(each), each.other_people) for each in inputs] == [("right", 1), ("left", 1)]
    assert gallery.identify(own[3:6]).subject == "a"


@pytest.mark.parametrize(
    ("places", "message"),
    [
        (["0,0,20,20"], "in the given box"),
        (["1:0,0,250,250"], "no such photo"),
        (["0,0,250,250", "0:1,1,250,250"], "Two faces"),
        (["left"], "face"),
    ],
)
def test_a_face_that_is_not_there_is_refused(gallery, trio, places, message):
    with pytest.raises(errors.Invalid, match=message):
        gallery.enroll("a", trio[0][0], face=places)


def test_a_mirror_image_is_not_another_person(gallery, data):
    gallery.enroll("a", sorted((data / "lfw/sets/Ali_Naimi").iterdir())[:4])
    answer = gallery.identify(data / "awkward/mirror_selfie.jpg")
    assert answer.subject == "a"
    assert all(each.box[2] < 70 for each in answer.inputs[0].others)  # Only a bystander.


def test_a_cut_off_bystander_is_not_taken_for_the_subject(gallery, data):
    sets = data / "lfw/sets"
    photos = [sets / f"Charles_Taylor/Charles_Taylor_000{number}.jpg" for number in (3, 5)]
    inputs = gallery.enroll("a", [*photos, sets / "Romano_Prodi/Romano_Prodi_0004.jpg"]).inputs
    assert [each.status for each in inputs] == ["used", "used", "other_person"]


def test_a_stranger_cannot_be_added_to_a_subject_with_one_profile(gallery, data):
    folders = sorted((data / "cfp").iterdir())[-8:]
    for own, other in zip(folders, reversed(folders), strict=True):
        gallery.enroll(own.name, min(own.glob("profile_*")))
        with pytest.raises(errors.NothingUsable) as refusal:
            gallery.enroll(own.name, min(other.glob("frontal_*")))
        assert refusal.value.cause == "other_person"
    assert gallery.enroll(own.name, min(other.glob("frontal_*")), force=True).samples == 2


def test_a_refused_set_says_which_faces_go_together(gallery, trio):
    own, other, third = trio
    with pytest.raises(errors.MixedPeople) as refusal:
        gallery.identify([third[0], own[0], other[0], own[1], b"", other[1]], crops=True)
    inputs = refusal.value.extra["inputs"]
    assert {each["status"] for each in inputs} == {"mixed_people", "unreadable"}
    lone, first, second, first_again, unreadable, second_again = (e["group"] for e in inputs)
    assert (first, second, lone, unreadable) == (first_again, second_again, 2, None)
    assert {first, second} == {0, 1}
    assert inputs[0]["crop"]


def test_a_clip_says_which_frames_were_used_and_who_else_it_shows(gallery, trio):
    own, other, _ = trio
    gallery.enroll("own", own[:3])
    frames = [opened(other[0])] * 8 + [opened(photo) for photo in own[3:7] for _ in range(8)]
    answer = gallery.identify(clip(frames), crops=True)
    (report,) = answer.inputs
    assert (answer.subject, report.other_people) == ("own", 1)
    assert report.others[0].time < 0.8 <= min(report.times)
    chosen, second = (base64.b64decode(each.crop) for each in (report, report.others[0]))
    assert (gallery.identify(chosen).subject, gallery.identify(second).subject) == ("own", None)
    assert gallery.identify(own[4]).inputs[0].crop is None


def test_the_majority_of_a_clip_is_counted_in_time(gallery, trio):
    """Someone who stands still gives one frame, however long they stay."""
    own, other, _ = trio
    gallery.enroll("own", own[:3])
    passing = [opened(photo) for photo in other[:3] for _ in range(3)]
    answer = gallery.identify(clip(passing + [opened(own[4])] * 40))
    assert (answer.subject, answer.inputs[0].other_people) == ("own", 1)
    with pytest.raises(errors.MixedPeople):
        gallery.identify(clip([opened(other[0])] * 30 + [opened(own[4])] * 31))


def test_vectors_of_one_clip_have_one_vote(gallery, sqlite_client, trio):
    own, other, _ = trio
    found = sqlite_client.faces([*own[:2], *other[:3]], everyone=False).faces
    vectors, qualities = [each.vector for each in found], [each.quality for each in found]
    used = [
        [each.status == "used" for each in gallery.enroll(name, given).inputs]
        for name, given in [
            ("photos", Vectors(vectors, None, qualities)),
            ("clip", Vectors(vectors, [0, 1, 7, 7, 7], qualities)),
        ]
    ]
    assert used == [[False] * 2 + [True] * 3, [True] * 2 + [False] * 3]
    with pytest.raises(errors.Invalid, match="needs 5 numbers"):
        gallery.identify(Vectors(vectors, [0]))
