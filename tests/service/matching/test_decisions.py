import io

import numpy as np
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families

from facespan import errors
from facespan.decisions.cohort import MIN_SUBJECTS
from testkit import datasets
from testkit.live import new_gallery
from testkit.vectors import lines, person
from tests.decisions.faces import faces


@pytest.fixture(scope="module")
def lfw(data, models):
    """The photos of four people."""
    return list(datasets.lfw_sets(data).values())[20:24]


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client)


def statuses(answer):
    return [report.status for report in answer.inputs]


def side_by_side(*photos):
    file = io.BytesIO()
    heads = [np.asarray(Image.open(photo))[25:225, 60:190] for photo in photos]
    Image.fromarray(np.hstack(heads)).save(file, "JPEG", quality=90)
    return file.getvalue()


def test_the_first_subject_is_named_and_a_stranger_is_not(gallery, lfw):
    ada, bob = lfw[:2]
    gallery.enroll("ada", ada[0])
    assert gallery.identify(ada[1]).subject == "ada"
    assert gallery.verify("ada", ada[2]).decision == "match"
    assert gallery.identify(bob[:3]).decision == gallery.verify("ada", bob[0]).decision == "unknown"


def test_compare_decides_without_a_gallery(sqlite_client, lfw):
    ada, bob = lfw[:2]
    assert sqlite_client.compare(ada[:2], ada[2:4]).decision == "match"
    assert sqlite_client.compare(ada[:2], bob[:2]).decision == "unknown"


def test_another_persons_photo_in_a_set_is_left_out(gallery, lfw):
    ada, bob = lfw[:2]
    enrolled = gallery.enroll("ada", [bob[0], *ada[:3]])
    assert (statuses(enrolled), enrolled.samples) == (["other_person"] + ["used"] * 3, 3)
    assert gallery.identify(bob[0]).decision == "unknown"


def test_another_persons_photos_added_later_are_left_out_however_many(gallery, lfw):
    ada, bob = lfw[:2]
    gallery.enroll("ada", ada[:2])
    assert statuses(gallery.enroll("ada", [*bob[:3], ada[2]])) == ["other_person"] * 3 + ["used"]
    with pytest.raises(errors.NothingUsable, match="subject's enrolled faces"):
        gallery.enroll("ada", bob[:2])
    assert gallery.subject("ada").samples == 3
    assert gallery.identify(bob[:3]).decision == "unknown"


def test_a_stranger_cannot_get_in_by_adding_a_subjects_photo(gallery, lfw):
    ada, bob = lfw[:2]
    gallery.enroll("ada", ada[:3])
    answer = gallery.identify([*bob[:2], ada[0]])
    assert (answer.decision, statuses(answer)[2]) == ("unknown", "other_person")
    with pytest.raises(errors.MixedPeople):
        gallery.verify("ada", [bob[0], ada[0]])


def test_a_set_without_a_majority_is_enrolled_only_by_force(gallery, lfw):
    mixed = [*lfw[0][:2], *lfw[1][:2]]
    with pytest.raises(errors.MixedPeople, match="force=true"):
        gallery.enroll("ada", mixed)
    assert gallery.info().subjects == 0
    assert statuses(gallery.enroll("ada", mixed, force=True)) == ["used"] * 4


def test_enrolling_someone_under_a_second_name_says_so(gallery, lfw):
    gallery.import_(lines({f"p{number}": faces(number, 2) for number in range(10)}))
    assert [gallery.enroll(str(n), own[:3]).also_matches for n, own in enumerate(lfw)] == [[]] * 4
    assert [each.subject for each in gallery.enroll("again", lfw[1][3:6]).also_matches] == ["1"]
    assert gallery.identify(lfw[2][3:6]).subject == "2"


def test_everyone_in_group_photos_gets_one_decision(gallery, lfw):
    ada, bob, eve, _ = lfw
    gallery.enroll("ada", ada[:3])
    gallery.enroll("bob", bob[:3])
    scenes = [[ada[6]], [ada[4], eve[0]], [eve[1], bob[3], ada[5]]]
    crowd = gallery.identify_all([side_by_side(*scene) for scene in scenes]).people
    seen = {each.subject: [sighting.index for sighting in each.sightings] for each in crowd}
    assert (len(crowd), seen) == (3, {"ada": [0, 1, 2], None: [1, 2], "bob": [2]})
    assert [sighting.box[0] // 130 for sighting in crowd[0].sightings[1:]] == [0, 2]


def test_groups_that_match_one_subject_are_one_person(gallery):
    looks = faces(1, 2, noise=1.8)
    gallery.enroll("ada", 0.6 * looks.sum(axis=0))
    assert len(gallery.identify_all(looks, max_angle=0.1).people) == 2
    (ada,) = gallery.identify_all(looks).people
    assert (ada.subject, len(ada.sightings)) == ("ada", 2)


def test_the_length_of_a_given_vector_loosens_no_threshold(gallery):
    gallery.enroll("poor", 0.6 * faces(1, 1))
    lengths = (1e-3, 0.6, 1, 1.2, 12)
    found = [gallery.identify(length * faces(2, 1)).candidates[0].threshold for length in lengths]
    assert found == pytest.approx([found[1]] * len(lengths))


def test_the_rate_comes_from_the_request_then_the_gallery(gallery):
    def threshold(**options):
        return gallery.identify(faces(2, 1), **options).candidates[0].threshold

    gallery.enroll("ada", faces(1, 1))
    usual, loose = threshold(), threshold(false_match_rate=0.01)
    verified = gallery.verify("ada", faces(2, 1))
    assert verified.false_match_rate == 0.0001
    assert verified.threshold < threshold(false_match_rate=0.0001)
    assert threshold(false_match_rate=0.0001) < usual == threshold(false_match_rate=0.001) < loose
    gallery.create(false_match_rate=0.01)
    assert (threshold(), threshold(false_match_rate=0.001)) == (loose, usual)


def test_other_spaces_decide_while_they_have_enough_subjects(vectors):
    def decisions():
        return [vectors.identify(person(number, draw=1)).decision for number in (1, 99)]

    vectors.import_(lines({f"p{number}": person(number) for number in range(1, MIN_SUBJECTS)}))
    assert decisions() == ["uncalibrated"] * 2
    vectors.enroll("last", person(0))
    assert decisions() == ["match", "unknown"]
    assert vectors.verify("p1", person(1, draw=1)).decision == "match"
    vectors.erase_subject("last")
    assert decisions() == ["uncalibrated"] * 2


def test_a_run_of_enrollments_is_calibrated_once(sqlite_client, gallery):
    def calibrations():
        return sum(
            sample.value
            for family in text_string_to_metric_families(sqlite_client.http.get("/metrics").text)
            for sample in family.samples
            if sample.name.endswith("_count") and sample.labels == {"stage": "calibrate"}
        )

    before = calibrations()
    for number in range(12):
        gallery.enroll(f"p{number}", faces(number, 2))
    assert [gallery.identify(faces(number, 1, draw=1)).subject for number in (3, 4)] == ["p3", "p4"]
    assert calibrations() == before + 1


def test_a_match_has_a_chance_at_or_under_the_rate_in_force(sqlite_client, gallery, lfw):
    ada, bob = lfw[:2]
    gallery.enroll("ada", ada[:2])
    for probe, decision in (ada[2], "match"), (bob[0], "unknown"):
        answers = [
            gallery.identify(probe),
            gallery.verify("ada", probe),
            sqlite_client.compare(ada[:2], probe),
        ]
        assert [each.false_match_rate for each in answers] == [0.001, 0.0001, 0.0001]
        for each in answers:
            assert each.decision == decision
            assert (each.false_match_chance <= each.false_match_rate) == (decision == "match")
    own = gallery.identify(bob[0], max_angle=1.57)
    assert (own.subject, own.false_match_rate) == ("ada", None)
    assert own.false_match_chance > 0.1


@pytest.mark.parametrize("names", [3, 16])
def test_the_answer_for_a_duplicated_person_names_all_who_tie(gallery, names):
    copies = {f"copy {number}": faces(1, 1) for number in range(names)}
    gallery.import_(lines(copies | {"bob": faces(2, 1)}))
    answer = gallery.identify(faces(1, 2, draw=1), top_k=1)
    assert (answer.decision, answer.cause, set(answer.tied)) == ("unknown", "tie", set(copies))
    assert gallery.identify(faces(2, 2, draw=1)).subject == "bob"


def test_a_nearer_subject_that_fails_does_not_hide_one_that_passes(sqlite_client):
    gallery = new_gallery(sqlite_client, rank="full")
    probe, *others = np.linalg.qr(np.random.default_rng(0).normal(size=(128, 40))).Q.T
    wide = [0.72 * probe + 0.69 * others[0], *others[2:33]]
    narrow = [0.7 * probe + 0.71 * others[1]]
    gallery.import_(lines({"wide": np.array(wide), "narrow": np.array(narrow)}))
    answer = gallery.identify([probe], top_k=1)
    assert answer.subject == "narrow"
    assert [each.subject for each in answer.candidates] == ["wide", "narrow"]


def test_crops_that_are_not_aligned_are_refused_with_that_reason(sqlite_client, data, models):
    photos = datasets.yale(data)["yaleB01"]
    answer = sqlite_client.compare(photos[0], datasets.yale(data)["yaleB02"][20], crop="aligned")
    assert (answer.decision, answer.cause) == ("unknown", "not_aligned")
    assert "detect" in answer.reason


def test_a_suspended_subject_is_never_a_match(gallery):
    gallery.enroll("ada", faces(1, 3))
    gallery.suspend("ada")
    answer = gallery.verify("ada", faces(1, 3, draw=1))
    assert (answer.decision, answer.cause) == ("unknown", "suspended")
    assert gallery.identify(faces(1, 3, draw=1)).subject is None
