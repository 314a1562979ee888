"""POST /v1/faces, and compare with a model."""

import numpy as np
import pytest

from testkit import datasets
from testkit.embeddings import SECOND_MODEL
from testkit.live import Server
from testkit.spoiling import spoiled


@pytest.mark.parametrize(("model", "dimension"), [(None, 128), (SECOND_MODEL, 192)])
def test_each_face_has_a_place_a_quality_and_a_vector(two_model_server, model, dimension):
    ada, bob = list(datasets.lfw_sets().values())[:2]
    photos = [ada[1], b"no image", spoiled(ada[1], "tiny")]
    answer = two_model_server.client.faces(photos, model=model, everyone=False)
    assert [each.status for each in answer.inputs] == ["used", "unreadable", "used"]
    sharp, tiny = answer.faces
    assert (sharp.index, tiny.index, len(sharp.vector)) == (0, 2, dimension)
    assert np.linalg.norm(sharp.vector) == pytest.approx(1)
    assert sharp.quality > tiny.quality + 0.1
    x, y, width, height = sharp.box
    assert all(x < a < x + width and y < b < y + height for a, b in sharp.landmarks)

    compare = two_model_server.client.compare
    assert compare(ada[:3], ada[3:6], model=model).decision == "match"
    assert compare(ada[:3], bob[:3], model=model).decision == "unknown"


def test_the_client_splits_what_the_server_would_refuse(tmp_path, models, data):
    photos = datasets.lfw_singles()[:7]
    photos.insert(3, bytes(200_000))
    with Server(tmp_path, models=models, max_files=3, max_request_bytes=100_000) as server:
        answer = server.client.faces(photos, everyone=False)
        last = server.client.faces(photos[-1], everyone=False).faces[0]
    assert [each.index for each in answer.inputs] == list(range(8))
    assert "FACESPAN_MAX_REQUEST_BYTES" in answer.inputs[3].detail
    assert [face.index for face in answer.faces] == [0, 1, 2, 4, 5, 6, 7]
    assert answer.faces[-1].vector == last.vector
