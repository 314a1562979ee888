"""The rebuilt networks agree with OpenCV's reading of the pinned files."""

import subprocess
import sys

import cv2
import numpy as np
import onnx
import pytest
from onnx import helper

from facespan.detection.yunet import YuNet
from facespan.models import graphs
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder, length_quality
from facespan.models.files import DETECTOR, ModelFiles
from facespan.models.inspection import UnknownNetwork, fit_length_quality
from facespan.models.runtime import CPU, Network
from testkit.added_model import small_model
from testkit.embeddings import SECOND_MODEL_FILE
from testkit.files import opened, people


@pytest.fixture(scope="module")
def photos(data):
    return [opened(own[1]) for own in people(data, 4)]


def test_sface_gives_the_vectors_of_the_pinned_file(models, photos):
    model = onnx.load(models / default_card().file)
    del model.graph.input[1:]  # Stale entries, on which OpenCV fails.
    reference = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
    embedder = Embedder(default_card(), ModelFiles(models))
    for photo in photos:
        bright = photo.crop((60, 60, 190, 190)).resize((112, 112)).point(lambda v: 90 + v * 0.65)
        reference.setInput(cv2.dnn.blobFromImage(np.asarray(bright)))
        expected = reference.forward().ravel() / default_card().quality.good_length
        (vector,), (quality,) = embedder.embed_as_they_are([np.asarray(bright)])
        error = np.linalg.norm(vector * quality - expected)
        assert error < 0.08 * np.linalg.norm(expected)


def test_an_added_model_gives_what_its_file_gives(models):
    file = SECOND_MODEL_FILE.read_bytes()
    values = np.random.default_rng(0).uniform(-1, 1, (1, 3, 112, 112)).astype(np.float32)
    assert graphs.adapted(file, CPU)(values) == pytest.approx(Network(file)(values), abs=1e-5)


def test_a_model_with_channels_last_and_a_fixed_batch_is_recognised(photos):
    reshape = helper.make_node("Reshape", ["x", "shape"], ["y"])
    network = UnknownNetwork(small_model([reshape], [1, 8, 8, 3], {"shape": np.array([1, 192])}))
    chips = [np.asarray(photo.resize((112, 112))) for photo in photos]
    form = network.best_format(chips, np.array([0, 0, 1, 1]))
    assert (form.side, form.layout, form.takes_batches) == (8, "NHWC", False)


def test_length_measures_quality_only_where_it_follows_it():
    rng = np.random.default_rng(0)
    qualities = rng.uniform(0.5, 1.1, 200)
    directions = np.eye(200)
    outputs = directions * (8 + 15 * qualities)[:, None]
    rule = fit_length_quality(outputs, qualities)
    assert length_quality(outputs, rule) == pytest.approx(qualities, abs=1e-5)
    assert fit_length_quality(rng.permutation(outputs), qualities) is None
    assert fit_length_quality(directions, qualities) is None


def test_yunet_gives_the_faces_of_the_pinned_file(models, photos):
    size = (150, 140)
    reference = cv2.FaceDetectorYN.create(str(models / DETECTOR), "", size)
    detector = YuNet(ModelFiles(models))
    for photo in photos:
        pixels = np.asarray(photo.resize(size))
        _, (expected, *_) = reference.detect(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
        face = detector.detect(pixels)[0]
        assert face.score == pytest.approx(expected[14], abs=1e-4)
        assert face.box(size) == pytest.approx(expected[:4], abs=3)
        assert face.landmarks.ravel() == pytest.approx(expected[4:14], abs=3)


def test_the_runtime_loads_with_its_telemetry_off(models):
    script = """
import os, pathlib, sys
os.environ["ORT_DISABLE_TELEMETRY"] = "0"

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
        os._exit(0)

sys.addaudithook(watch)
import numpy
from facespan.models.files import ModelFiles
from facespan.detection.yunet import YuNet
YuNet(ModelFiles(pathlib.Path(sys.argv[1]))).detect(numpy.zeros((32, 32, 3), "uint8"))
"""
    assert subprocess.check_output([sys.executable, "-c", script, models], text=True) == "1\n"
