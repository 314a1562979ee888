"""Who gets a matching similarity, from photos and from embeddings."""

import pytest

from testkit.cameras.scenes import jpegs, live, printed
from tests.api.compreface.conftest import failure, middle_face

MATCH, NO_MATCH = 0.9, 0.4


def add(collection, name, photo):
    return collection.http.post("faces", params={"subject": name}, files={"file": photo}).json()


def recognized(collection, photo, **params):
    answer = collection.http.post("recognize", params=params, files={"file": photo})
    return middle_face(answer.json()["result"])


def embedding(collection, photo):
    return recognized(collection, photo, face_plugins="calculator")["embedding"]


def similarities(collection, image_id, photo):
    """Of the nearest subject and of that image's, for the photo and for its embedding."""
    http, vectors = collection.http, {"embeddings": [embedding(collection, photo)]}
    answers = [
        recognized(collection, photo)["subjects"][0],
        middle_face(http.post(f"faces/{image_id}/verify", files={"file": photo}).json()["result"]),
        http.post("embeddings/recognize", json=vectors).json()["result"][0]["similarities"][0],
        http.post(f"embeddings/faces/{image_id}/verify", json=vectors).json()["result"][0],
    ]
    return [each["similarity"] for each in answers]


def test_an_album_with_a_subject_for_each_photo_gives_all_photos_of_a_person(collection, people):
    (name, photos), *others = people.items()
    for number, photo in enumerate(photos[1:]):
        add(collection, f"{name} {number}", photo)
    for other, (photo, *_) in others:
        add(collection, other, photo)
    found = recognized(collection, photos[0], prediction_count=-1)["subjects"]
    own, rest = found[: len(photos) - 1], found[len(photos) - 1 :]
    assert all(each["subject"].startswith(name) and each["similarity"] >= MATCH for each in own)
    assert [each["similarity"] < NO_MATCH for each in rest] == [True] * len(others)


def test_a_suspended_person_never_matches(collection, people):
    photos = people["Ali_Naimi"]
    image_id = add(collection, "Ali", photos[0])["image_id"]
    assert min(similarities(collection, image_id, photos[4])) >= MATCH
    collection.gallery.suspend("Ali")
    assert max(similarities(collection, image_id, photos[4])) < NO_MATCH


def test_a_print_never_matches_under_any_of_its_names(collection, data):
    photo, probe = jpegs(live("0001", 1))[0], jpegs(printed("0001", 1))[0]
    image_id, _ = (add(collection, name, photo)["image_id"] for name in ("Ada", "A. Lovelace"))
    assert min(similarities(collection, image_id, probe)) >= MATCH
    collection.gallery.create(liveness=True)
    assert max(similarities(collection, image_id, probe)) < NO_MATCH


def test_embeddings_are_answered_in_their_order(collection, people):
    (name, photos), (_, strangers) = list(people.items())[:2]
    add(collection, name, photos[0])
    source, *targets = (embedding(collection, p) for p in (photos[0], strangers[0], photos[4]))
    found = collection.http.post("embeddings/recognize", json={"embeddings": targets}).json()
    pairs = {"source": source, "targets": targets}
    compared = collection.http.post("../verification/embeddings/verify", json=pairs).json()
    flattened = [each | each["similarities"][0] for each in found["result"]]
    for stranger, same in (flattened, compared["result"]):
        assert [stranger["embedding"], same["embedding"]] == targets
        assert same["similarity"] >= MATCH > NO_MATCH > stranger["similarity"]


@pytest.mark.parametrize(
    ("embeddings", "expected"),
    [
        ([], (400, 36)),
        ([[]], (400, 36)),
        ([[1] * 512], (400, 36)),
        ([[0] * 128], (400, 21)),
        ([[1]] * 1001, (413, 0)),
    ],
)
def test_bad_embeddings_are_refused(collection, embeddings, expected):
    answer = collection.http.post("embeddings/recognize", json={"embeddings": embeddings})
    assert failure(answer) == expected
