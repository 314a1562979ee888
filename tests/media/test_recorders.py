"""Files as recorders and cameras write them, and small faces in large frames."""

import numpy as np
import pytest
from PIL import Image

from facespan import errors
from testkit.files import centre, clip, opened, people, saved, scene
from testkit.live import new_gallery

NAME = "Ali_Naimi"


@pytest.fixture(scope="module")
def photos(data, models):
    return sorted((data / "lfw/sets" / NAME).iterdir())


@pytest.fixture(scope="module")
def gallery(sqlite_client, photos):
    gallery = new_gallery(sqlite_client)
    gallery.enroll(NAME, photos[:4])
    return gallery


@pytest.mark.parametrize(
    "file",
    [
        "bare_h264.h264",
        "dahua_dav.dav",
        "bare_mjpeg.mjpeg",
        "interlaced.ts",
        "clock_jump.mp4",
        "half_width_clip.mp4",
        "half_width_still.jpg",
        "no_end_marker.jpg",
        "raw_dng.dng",
        "panorama.jpg",
    ],
)
def test_an_awkward_file_is_named(gallery, data, file):
    assert gallery.identify(data / "awkward" / file).subject == NAME


def test_every_small_face_of_a_crowd_is_found(gallery, data):
    assert gallery.identify_all(data / "awkward/crowd.jpg").inputs[0].faces in range(100, 105)


def test_a_face_of_30_pixels_is_found_in_30_megapixels(gallery, data):
    placed = [(own[0], 500 * i + 293, 430 * i + 77, 64) for i, own in enumerate(people(data, 10))]
    answer = gallery.identify_all(saved(scene((6700, 4470), *placed), "JPEG", quality=90))
    found = np.array([centre(each.box) for person in answer.people for each in person.sightings])
    assert all(np.abs(found - (x + 32, y + 32)).max(axis=1).min() < 10 for _, x, y, _ in placed)


@pytest.mark.parametrize(
    ("shown", "stored"),
    [((1280, 720), (640, 720)), ((704, 576), (704, 288)), ((960, 1080), (960, 1080))],
    ids=["half width", "half height", "merely that size"],
)
def test_a_squeezed_frame_gives_the_same_answer(gallery, photos, shown, stored):
    clean = gallery.identify(photos[4])
    answer = gallery.identify(saved(scene(shown, (photos[4], 380, 200, 250)).resize(stored)))
    assert answer.candidates[0].angle == pytest.approx(clean.candidates[0].angle, abs=0.06)
    expected = np.add(centre(clean.inputs[0].box), (380, 200)) * stored / shown
    assert centre(answer.inputs[0].box) == pytest.approx(tuple(expected), abs=10)


def test_interlacing_is_removed_where_no_flag_tells_of_it(gallery, photos):
    first, second = (np.array(scene((720, 576), (photos[4], x, 150, 200))) for x in (200, 207))
    clean = gallery.identify(saved(Image.fromarray(first))).candidates[0].angle
    first[1::2] = second[1::2]
    combed = Image.fromarray(first)
    for file in saved(combed), clip([combed] * 3, crf="10"):
        assert gallery.identify(file).candidates[0].angle == pytest.approx(clean, abs=0.06)


def test_a_raw_file_is_read_through_its_largest_preview(gallery, photos):
    preview = saved(opened(photos[4]).resize((800, 800)), "JPEG")
    thumbnail = saved(opened(photos[4]).resize((16, 16)), "JPEG")
    start = b"FUJIFILMCCD-RAW " + bytes(100) + thumbnail
    assert gallery.identify(start + preview + bytes(5000)).subject == NAME
    with pytest.raises(errors.NothingUsable, match="raw file"):
        gallery.identify(start + bytes(5000))
