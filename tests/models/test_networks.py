"""The rebuilt networks agree with OpenCV's reading of the pinned files."""

import subprocess
import sys

import cv2
import numpy as np
import onnx
import pytest

from facespan.detection.yunet import YuNet
from facespan.models.embedder import GOOD_LENGTH, Embedder
from facespan.models.files import DETECTOR, EMBEDDER, ModelFiles
from tests.media.files import opened, people


@pytest.fixture(scope="module")
def photos(data):
    return [opened(own[1]) for own in people(data, 4)]


def test_sface_gives_the_vectors_of_the_pinned_file(models, photos):
    model = onnx.load(models / EMBEDDER)
    del model.graph.input[1:]  # Stale entries, on which OpenCV fails.
    reference = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
    embedder = Embedder(ModelFiles(models))
    for photo in photos:
        bright = photo.crop((60, 60, 190, 190)).resize((112, 112)).point(lambda v: 90 + v * 0.65)
        reference.setInput(cv2.dnn.blobFromImage(np.asarray(bright)))
        expected = reference.forward().ravel() / GOOD_LENGTH
        error = np.linalg.norm(embedder.embed(np.asarray(bright)) - expected)
        assert error < 0.08 * np.linalg.norm(expected)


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
from facespan.vision.models import ModelFiles
from facespan.vision.yunet import YuNet
YuNet(ModelFiles(pathlib.Path(sys.argv[1]))).detect(numpy.zeros((32, 32, 3), "uint8"))
"""
    assert subprocess.check_output([sys.executable, "-c", script, models], text=True) == "1\n"
