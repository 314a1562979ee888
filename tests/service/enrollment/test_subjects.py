import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from facespan import errors
from facespan.synthetic import photos
from testkit.vectors import DIMENSION, angles, person

NAMES = [
    "[test]",
    "a?b",
    "100%",
    "%41",
    "O'Neil",
    "José",
    "李明",
    "<b>x",
    "=1+1",
    "a#b c+d",
    "a\\b",
]


def test_enrolling_creates_and_then_adds(client, vectors):
    path = f"{vectors.path}/subjects/ada/samples"
    first, second = (
        client.http.post(path, json={"vectors": person(1, 2, draw).tolist()}) for draw in (0, 1)
    )
    assert (first.status_code, second.status_code) == (201, 200)
    assert (first.json()["samples"], second.json()["samples"]) == (2, 4)
    given = [entry["samples"][0] for each in (first, second) for entry in each.json()["inputs"]]
    assert [detail.id for detail in vectors.subject("ada").sample_details] == given
    assert vectors.info().subjects == 1


def test_an_image_counts_once_however_often_it_is_sent(pixels):
    photo = photos(1, 1)
    first = pixels.enroll("ada", photo * 5)
    assert [each.status for each in first.inputs] == ["used"] + ["duplicate"] * 4
    again = pixels.enroll("ada", photo)
    assert (again.samples, again.rank, again.inputs[0].status) == (1, first.rank, "duplicate")


def test_adding_in_steps_gives_the_same_subspace_as_all_at_once(vectors):
    samples = person(1, 6)
    vectors.enroll("once", samples)
    for sample in samples[::-1]:
        vectors.enroll("steps", sample)
    found = angles(vectors, person(2))
    assert found["steps"] == pytest.approx(found["once"], abs=1e-6)


def test_removing_a_sample_undoes_its_enrollment(vectors):
    vectors.enroll("ada", person(1))
    before = angles(vectors, person(2))
    [added] = vectors.enroll("ada", person(2, 1)).inputs[0].samples
    assert angles(vectors, person(2)) != before
    vectors.erase_sample("ada", added)
    assert angles(vectors, person(2)) == before
    with pytest.raises(errors.NotFound):
        vectors.erase_sample("ada", added)


def test_removing_the_last_sample_removes_the_subject(vectors):
    vectors.erase_sample("ada", vectors.enroll("ada", person(1, 1)).inputs[0].samples[0])
    assert (vectors.info().subjects, angles(vectors, person(1))) == (0, {})


def test_every_kind_of_name_can_be_enrolled_read_renamed_and_erased(vectors):
    for number, name in enumerate(NAMES):
        assert vectors.enroll(name, person(number)).subject == name
        assert vectors.identify(person(number), max_angle=0.3).subject == name
        assert vectors.rename(name, f"{name}!").subject == f"{name}!"
    assert [each.subject for each in vectors.subjects()] == [f"{name}!" for name in NAMES]
    for name in NAMES:
        vectors.erase_subject(f"{name}!")
    assert vectors.info().subjects == 0


def test_composed_and_decomposed_names_are_one_subject(client, vectors):
    vectors.enroll("José", person(1))
    found = client.http.get(f"{vectors.path}/subjects/{unicodedata.normalize('NFD', 'José')}")
    assert found.json()["subject"] == "José"


def test_names_with_the_same_checksum_stay_apart(vectors):
    vectors.enroll("plumless", person(1))
    vectors.enroll("buckeroo", person(2))
    vectors.erase_subject("plumless")
    assert vectors.subject("buckeroo").samples == 4


@pytest.mark.parametrize("name", ["a%2Fb", "%2E%2E", "a%00", "a%0A", "Jos%E9", "x" * 129])
def test_a_name_that_cannot_be_a_path_segment_is_refused(client, vectors, name):
    path = f"{vectors.path}/subjects/{name}/samples"
    answer = client.http.post(path, json={"vectors": person(1).tolist()})
    assert (answer.status_code, vectors.info().subjects) == (422, 0)


def test_a_rename_keeps_the_samples_and_never_overwrites(vectors):
    vectors.enroll("ada", person(1))
    vectors.enroll("bob", person(2))
    vectors.set_metadata("ada", {"floor": 3, "note": "a\0b"})
    with pytest.raises(errors.Conflict):
        vectors.rename("ada", "bob")
    vectors.rename("ada", "eve")
    best = vectors.identify(person(1, draw=1)).candidates[0]
    assert (best.subject, best.metadata) == ("eve", {"floor": 3, "note": "a\0b"})


def test_paging_misses_no_one_while_subjects_are_erased(client, vectors):
    for number in range(7):
        vectors.enroll(f"s{number}", person(number))
    seen, after = [], 0
    while after is not None:
        page = client.http.get(f"{vectors.path}/subjects", params={"limit": 3, "after": after})
        for each in page.json()["subjects"]:
            seen.append(each["subject"])
            vectors.erase_subject(each["subject"])
        after = page.json()["next"]
    assert seen == [f"s{number}" for number in range(7)]


def test_vectors_without_a_direction_are_left_out(client, vectors):
    rows = [["0"], ["NaN"], ["1e300"], ["1e-300"], ["1"]]
    body = '{"vectors": [' + ",".join(f"[{','.join(row * DIMENSION)}]" for row in rows) + "]}"
    answer = client.http.post(f"{vectors.path}/subjects/ada/samples", content=body).json()
    assert [each["status"] for each in answer["inputs"]] == ["unreadable"] * 4 + ["used"]
    with pytest.raises(errors.NothingUsable) as refusal:
        vectors.enroll("bob", np.zeros(DIMENSION))
    assert refusal.value.extra["inputs"][0]["status"] == "unreadable"
    assert vectors.info().subjects == 1


def test_parallel_additions_to_a_new_subject_all_arrive(vectors):
    samples = person(1, 12)
    with ThreadPoolExecutor(12) as pool:
        counts = sorted(each.samples for each in pool.map(vectors.enroll, ["ada"] * 12, samples))
    assert (counts, vectors.info().subjects) == (list(range(1, 13)), 1)
