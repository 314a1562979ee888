"""The requests of Double Take and Viseron, judged as they judge the answers."""

import compreface
import pytest

from tests.api.compreface.conftest import middle_face

DOUBLE_TAKE_SHOWS, STRICTEST_MATCH = 0.4, 0.9
VISERON_MATCHES = 0.5
ENROLLED = 4


@pytest.mark.parametrize("plugins", ["undefined", "age,gender,mask"])
def test_double_take_names_the_enrolled_and_no_stranger(collection, people, data, plugins):
    def post(path, photo, **params):
        return collection.http.post(path, params=params, files={"file": ("a.jpg", photo)})

    def recognize(photo):
        return post("recognize", photo, face_plugins=plugins, det_prob_threshold=0.8)

    enrolled = list(people)[:ENROLLED]
    for name in enrolled:
        assert [post("faces", each, subject=name).status_code for each in people[name][:2]] == [
            201
        ] * 2
    for name, photos in people.items():
        (best,) = middle_face(recognize(photos[5]).json()["result"])["subjects"]
        if name in enrolled:
            assert (best["subject"], best["similarity"] >= STRICTEST_MATCH) == (name, True)
        else:
            assert best["similarity"] < DOUBLE_TAKE_SHOWS
    faceless = recognize(next((data / "formats").rglob("basn2c08.png")).read_bytes())
    assert (faceless.status_code, faceless.json()["code"]) == (400, 28)
    assert collection.http.delete("faces", params={"subject": enrolled[0]}).json() == {"deleted": 2}


def test_viseron_trains_again_and_always_gets_a_first_subject(collection, sqlite_server, people):
    options = {"limit": 0, "det_prob_threshold": 0.8, "prediction_count": 1, "status": False}
    sdk = compreface.CompreFace("http://127.0.0.1", str(sqlite_server.port), options)
    recognition = sdk.init_face_recognition(collection.key)
    faces = recognition.get_face_collection()

    def named(photo):
        first = middle_face(recognition.recognize(photo)["result"])["subjects"][0]
        return first["subject"] if first["similarity"] >= VISERON_MATCHES else None

    (name, photos), (_, strangers) = list(people.items())[:2]
    assert named(photos[5]) is None
    for _ in range(2):
        faces.delete_all(name)
        assert named(photos[5]) is None
        assert not any("message" in faces.add(each, name) for each in photos[:3])
        assert [named(photos[5]), named(strangers[5])] == [name, None]
