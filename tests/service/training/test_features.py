"""The features of the face model's mapper, and of the built-in one on pixels."""

import io

import numpy as np
import pytest
from PIL import Image

from facespan import synthetic
from facespan.errors import Invalid, NothingUsable
from facespan.invariance.metrics import rank1
from facespan.schemas.mappers import RENDER_TILE
from testkit import datasets
from testkit.live import new_gallery
from testkit.spoiling import spoiled


def vectors(found):
    return np.array([each.vector for each in found.features], np.float32)


def flat():
    Image.new("L", (84, 96), 90).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_the_default_features_are_what_the_default_space_compares(sqlite_client, data, models):
    people = list(datasets.lfw_sets(data).values())[:12]
    photos = [photo for own in people for photo in (own[0], spoiled(own[1], "sunglasses"))]
    found = sqlite_client.features(photos)
    assert (found.mapper, found.model) == (None, "sface")
    chances = [each.nuisance["sunglasses"] for each in found.features]
    assert np.mean(chances[::2]) < 0.1 < 0.4 < np.mean(chances[1::2])
    angle = np.arccos(np.vdot(*vectors(found)[:2]))
    assert sqlite_client.compare(*photos[:2]).angles[0] == pytest.approx(angle, abs=0.005)

    own = np.array([each.vector for each in sqlite_client.faces(photos, everyone=False).faces])
    assert vectors(sqlite_client.features(own)) == pytest.approx(vectors(found), abs=1e-4)
    told = sqlite_client.features(own, known={"sunglasses": 0})
    assert told.features[1].nuisance["sunglasses"] == 0
    assert np.vdot(vectors(told), own) > np.vdot(vectors(found), own)


def test_features_sent_to_the_default_space_are_not_mapped_again(sqlite_client, data, models):
    photos = [spoiled(own[0], "sunglasses") for own in list(datasets.lfw_sets(data).values())[:2]]
    left, right = vectors(sqlite_client.features(photos))
    sent = sqlite_client.compare(left[None], right[None], model="sface")
    assert sent.angles[0] == pytest.approx(np.arccos(abs(left @ right)), abs=1e-4)


def test_options_of_the_other_kind_of_mapper_are_refused_with_the_remedy(sqlite_client):
    with pytest.raises(Invalid, match="`builtin` has yaw"):
        sqlite_client.features([synthetic.photo(1)], known={"yaw": 30})
    with pytest.raises(Invalid, match="model"):
        sqlite_client.features([synthetic.photo(1)], mapper="builtin", model="sface")


def test_each_face_gets_a_unit_vector_and_its_nuisances_in_order(sqlite_client):
    files = [synthetic.photo(1, (-60, 0)), b"not an image", flat(), synthetic.photo(1, (60, 0))]
    found = sqlite_client.mapper().features(files, crop="aligned")
    assert [each.status for each in found.inputs] == ["used", "unreadable", "no_face", "used"]
    left, right = found.features
    assert (found.mapper, left.index, right.index) == ("builtin", 0, 3)
    assert left.nuisance.keys() == {"yaw", "light"}
    assert left.nuisance["light"] < 0 < right.nuisance["light"]
    assert vectors(found).shape == (2, sqlite_client.mapper().info().dimension)
    assert np.linalg.norm(vectors(found), axis=1) == pytest.approx(1)


def test_a_known_value_is_used_in_place_of_the_estimate(sqlite_client):
    mapper, face = sqlite_client.mapper(), synthetic.photo(1)
    told = mapper.features([face], crop="aligned", known={"yaw": 60})
    assert told.features[0].nuisance["yaw"] == 60
    assert np.vdot(vectors(told), vectors(mapper.features([face], crop="aligned"))) < 0.99


@pytest.mark.parametrize("known", [{"age": 3}, {"yaw": "left"}, {"yaw": "nan"}], ids=str)
def test_a_wrong_known_value_is_refused(sqlite_client, known):
    with pytest.raises(Invalid, match="`known`"):
        sqlite_client.mapper().features([synthetic.photo(1)], crop="aligned", known=known)


def test_a_set_with_no_face_is_refused(sqlite_client):
    with pytest.raises(NothingUsable):
        sqlite_client.mapper().features([flat()], crop="aligned")
    answer = sqlite_client.http.post("/v1/features?mapper=builtin", json={"vectors": [[1, 2]]})
    assert (answer.status_code, "not vectors" in answer.text) == (422, True)


def test_a_render_has_a_row_for_each_nuisance_and_a_column_for_each_value(sqlite_client):
    mapper = sqlite_client.mapper()
    sheet = np.asarray(Image.open(io.BytesIO(mapper.render([synthetic.photo(1)], crop="aligned"))))
    yaws, lights = (len(each.values) for each in mapper.info().nuisances)
    assert sheet.shape == (2 * RENDER_TILE, yaws * RENDER_TILE)
    halves = sheet[RENDER_TILE:, : lights * RENDER_TILE].reshape(RENDER_TILE, lights, 2, -1)
    towards_the_right = np.diff(halves.mean(axis=(0, 3))).ravel()
    assert towards_the_right[0] < 0 < towards_the_right[-1]


def test_the_invariant_space_matches_by_the_angle_between_features(client):
    gallery = new_gallery(client, space="invariant", crop="aligned")
    enrolled, probe = [synthetic.photo(p, (-40, 0)) for p in range(5)], synthetic.photo(3, (30, 9))
    for person, photo in enumerate(enrolled):
        gallery.enroll(f"p{person}", [photo])
    best = gallery.identify([probe]).candidates[0]
    left, right = vectors(client.mapper().features([enrolled[3], probe], crop="aligned"))
    assert (best.subject, best.angle) == ("p3", pytest.approx(np.arccos(left @ right), abs=1e-3))


@pytest.mark.parametrize("crop", ["aligned", "detect"])
def test_it_beats_pixels_on_a_camera_that_it_never_saw(sqlite_client, data, models, crop):
    people = sorted((data / "yale").glob("yale*"))[19:]
    photos = [photo for person in people for photo in sorted(person.glob("*.png"))[::8]]
    found = sqlite_client.mapper().features(photos, crop=crop)
    kept = [photos[each.index] for each in found.features]
    subjects = np.array([people.index(photo.parent) for photo in kept])
    pixels = np.array([np.ravel(Image.open(photo)) for photo in kept], np.float32)
    pixels -= pixels.mean(axis=1, keepdims=True)
    assert rank1(vectors(found), subjects) > rank1(pixels, subjects) + 0.1
