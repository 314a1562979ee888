import cv2
import numpy as np
import pytest

from benchmarks.fit_realigning import moved
from facespan.models.realigning import realigned
from facespan.models.restoring import restored
from testkit import datasets
from testkit.embeddings import Embeddings, embedder


@pytest.fixture(scope="module")
def chips(data, models, tmp_path_factory):
    photos = [own[0] for own in datasets.lfw_sets().values()][:12]
    return [face.chip for face in Embeddings(cache=tmp_path_factory.mktemp("chips")).faces(photos)]


def likeness(chips, others):
    network = embedder()
    left, right = (network.embed_as_they_are(each)[0] for each in (chips, others))
    return np.median((left * right).sum(axis=1))


@pytest.mark.parametrize("offset", [(0, 4, 5, -4), (12, 0, 0, -12)], ids=["askew", "tight"])
def test_a_misplaced_face_is_moved_back(chips, offset):
    misplaced = [moved(chip, np.array(offset)) for chip in chips]
    assert likeness(chips, [*map(realigned, misplaced)]) > likeness(chips, misplaced) + 0.1


def test_a_sharp_face_in_its_place_is_hardly_changed(chips):
    assert likeness(chips, [*map(restored, chips)]) > 0.85


def test_a_blurred_face_is_sharpened(chips):
    blurred = [cv2.GaussianBlur(chip, (0, 0), 3.5) for chip in chips]
    assert likeness(chips, [*map(restored, blurred)]) > likeness(chips, blurred) + 0.03


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_chip_raises_nothing(level):
    assert restored(np.full((112, 112, 3), level, np.uint8))[56, 56].tolist() == [level] * 3
