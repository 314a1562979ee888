"""The `crop` of an answer, when it is sent back."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from testkit.cameras.scenes import live
from testkit.files import saved
from testkit.live import new_gallery


@pytest.fixture(scope="module")
def found(sqlite_server, data, models):
    """Small faces and profiles, which the detector often misses in their own crops."""
    photos = [*sorted(data.glob("sunglasses/*/*"))[::40], *sorted(data.glob("cfp/01*/profile_01*"))]
    return sqlite_server.client.faces(photos, crops=True).faces


def test_it_gives_the_face_that_it_was_cut_from(sqlite_client, found):
    again = sqlite_client.faces([base64.b64decode(face.crop) for face in found]).faces
    assert [face.index for face in again] == list(range(len(found)))
    assert min(np.dot(one.vector, two.vector) for one, two in zip(found, again, strict=True)) > 0.9


def test_one_that_was_edited_is_searched_like_any_photo(sqlite_client, found):
    crop = Image.open(io.BytesIO(base64.b64decode(found[0].crop)))
    ramp = Image.linear_gradient("L").resize(crop.size)
    edited = saved(ramp, "JPEG", comment=crop.info["comment"])
    assert sqlite_client.faces([edited]).inputs[0].status == "no_face"


def test_it_can_be_enrolled_but_is_never_live_even_beside_live_frames(sqlite_client, data, models):
    clip = live("0004", 1)
    crop = base64.b64decode(sqlite_client.faces(clip, crops=True).faces[0].crop)
    gallery = new_gallery(sqlite_client, liveness=True)
    gallery.enroll("Ada", crop)
    assert gallery.identify(clip).subject == "Ada"
    assert [gallery.identify(each).cause for each in (crop, [crop, clip])] == ["not_live"] * 2
