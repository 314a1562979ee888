"""Each call of CompreFace's own Python SDK."""

from uuid import UUID

import pytest

from tests.api.compreface.conftest import middle_face, side_by_side


@pytest.fixture
def ali(people):
    return people["Ali_Naimi"]


@pytest.fixture
def other(people):
    return next(photos for name, photos in people.items() if name != "Ali_Naimi")


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_subjects_are_added_renamed_merged_and_deleted(new_collection, request, database, ali):
    collection = new_collection(request.getfixturevalue(f"{database}_server"))
    subjects, faces = collection.subjects, collection.faces
    assert subjects.add("José O'Neil") == {"subject": "José O'Neil"}
    assert subjects.add("José O'Neil")["code"] == 43
    for photo, name in zip(ali, ["Ali", "Ali", "A. Naimi"], strict=False):
        faces.add(photo, name)
    assert subjects.list() == {"subjects": ["A. Naimi", "Ali", "José O'Neil"]}
    assert subjects.update("José O'Neil", "Jo") == {"updated": True}
    assert subjects.update("A. Naimi", "Ali") == {"updated": True}
    assert subjects.update("nobody", "Ali")["code"] == 42
    assert [each["subject"] for each in faces.list()["faces"]] == ["Ali"] * 3
    assert subjects.delete("Jo") == {"subject": "Jo"}
    assert subjects.delete("Jo")["code"] == 42
    assert subjects.delete_all() == {"deleted": 1}
    assert faces.list()["total_elements"] == 0


def test_faces_are_added_once_listed_and_deleted(collection, ali):
    faces = collection.faces
    added = [faces.add(photo, "Ali", {"det_prob_threshold": 0.8}) for photo in ali[:3]]
    assert len({UUID(each["image_id"]) for each in added}) == 3
    assert faces.add(ali[0], "Ali") == added[0]
    assert faces.list() == {
        "faces": added,
        "page_number": 0,
        "page_size": 20,
        "total_pages": 1,
        "total_elements": 3,
    }
    assert faces.delete(added[0]["image_id"]) == added[0]
    assert faces.delete(added[0]["image_id"])["code"] == 44
    assert faces.delete_all("Ali") == {"deleted": 2}
    assert faces.delete_all("nobody") == {"deleted": 0}
    assert collection.subjects.list() == {"subjects": ["Ali"]}


def test_another_person_is_neither_added_to_a_subject_nor_merged_with_it(collection, ali, other):
    collection.faces.add(ali[0], "Ali")
    assert collection.faces.add(other[0], "Ali")["code"] == 36
    collection.faces.add(other[0], "Other")
    assert collection.subjects.update("Other", "Ali")["code"] == 36
    assert collection.faces.list()["total_elements"] == 2


def test_each_face_of_a_photo_is_recognised_largest_first(collection, ali, other):
    collection.faces.add(ali[0], "Ali")
    collection.faces.add(other[0], "Other")
    photo = side_by_side(ali[4], other[4])
    options = {"prediction_count": 2, "face_plugins": "landmarks,calculator,age", "status": True}
    first, second, *_ = collection.recognition.recognize(photo, options)["result"]
    assert [each["subject"] for each in first["subjects"]] == ["Ali", "Other"]
    assert first["subjects"][0]["similarity"] >= 0.9 > 0.4 > first["subjects"][1]["similarity"]
    assert second["subjects"][0]["subject"] == "Other"
    assert second["box"]["x_max"] < 180 < first["box"]["x_min"] < first["landmarks"][0][0]
    assert len(first["embedding"]) == collection.gallery.info().dimension
    (only,) = collection.recognition.recognize(photo, {"limit": 1})["result"]
    assert (only["box"], only.keys()) == (first["box"], {"box", "subjects"})


def test_a_photo_is_verified_against_an_enrolled_one(collection, ali, other):
    image_id = collection.faces.add(ali[0], "Ali")["image_id"]
    same, close, stranger = (
        middle_face(collection.faces.verify(photo, image_id)["result"])
        for photo in (ali[0], ali[4], other[0])
    )
    assert same["subject"] == "Ali"
    assert 1 >= same["similarity"] > close["similarity"] >= 0.9 > 0.4 > stranger["similarity"]


def test_faces_are_detected_and_two_photos_compared(collection, ali, other):
    photo = side_by_side(ali[4], other[4])
    detected = collection.sdk.init_face_detection(collection.key).detect(photo)["result"]
    (answer,) = collection.sdk.init_face_verification(collection.key).verify(ali[0], photo)[
        "result"
    ]
    assert [each["box"] for each in answer["face_matches"]] == [each["box"] for each in detected]
    first, second, *_ = (each["similarity"] for each in answer["face_matches"])
    assert first >= 0.9 > 0.4 > second
    assert answer["source_image_face"]["box"]["probability"] > 0.5
