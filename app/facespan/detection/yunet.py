"""The YuNet detector (Wu et al. 2023): one pass over one small image."""

import math
from functools import cache

import cv2
import numpy as np

from facespan.detection import scores
from facespan.detection.boxes import FaceBox
from facespan.detection.geometry import Points
from facespan.media.picture import Pixels
from facespan.models.files import DETECTOR, ModelFiles
from facespan.models.runtime import Lazy, Network

# The network gives a prediction for every cell of three grids, whose cells have these sides.
STRIDES = (8, 16, 32)
# Cells detect the same face when their centres, and their sizes, differ by less than this share.
SAME_FACE = 0.35
# YuNet's landmarks are biased towards upright: they show less than half of a face's tilt.
ROLL_GAIN = 2.0
# Beyond this the landmarks are wrong, not tilted.
MAX_ROLL = math.radians(40)


class YuNet:
    """Thread-safe."""

    def __init__(self, models: ModelFiles) -> None:
        self._network = Lazy(lambda: _rebuilt(models.load(DETECTOR)))

    def load(self) -> None:
        """Raise now if the model's file is missing or damaged."""
        self._network.get()

    def detect(self, pixels: Pixels) -> list[FaceBox]:
        """Best first."""
        height, width = pixels.shape[:2]
        padded = height + -height % STRIDES[-1], width + -width % STRIDES[-1]
        blob = np.zeros((1, 3, *padded), np.float32)
        for plane, channel in zip(blob[0, ::-1], cv2.split(pixels), strict=True):  # It takes BGR.
            plane[:height, :width] = channel
        rows = self._network.get()(blob)[0]
        # The geometric mean of two sigmoids, each as (1 + tanh(x / 2)) / 2, which cannot overflow.
        confidences = np.sqrt((1 + np.tanh(rows[:, 0] / 2)) * (1 + np.tanh(rows[:, 1] / 2))) / 2
        (firing,) = (confidences >= scores.MIN_PROPOSAL).nonzero()
        if not len(firing):
            return []
        pairs = rows[firing, 2:].astype(np.float64).reshape(-1, 7, 2)
        cells = _cells(*padded)[firing, None]
        pairs[:, 1] = np.exp(pairs[:, 1]) - cells[:, 0, :2]
        return _merge(confidences[firing], (pairs + cells[..., :2]) * cells[..., 2:])


def _rebuilt(model_file: bytes) -> Network:
    from facespan.models import graphs  # onnx is slow to import

    return graphs.yunet(model_file, STRIDES)


@cache
def _cells(height: int, width: int) -> Points:
    """The column, row and stride of each of the network's predictions."""
    grids = [np.mgrid[s : s + 1, : height // s, : width // s].reshape(3, -1) for s in STRIDES]
    return np.hstack(grids)[::-1].T.astype(np.float64)


def _merge(confidences: Points, predictions: Points) -> list[FaceBox]:
    """Weighted non-maximum suppression of (cells, 7, 2) centres, sizes and landmarks."""
    faces = []
    while len(confidences):
        best = predictions[confidences.argmax()]
        same = np.abs(predictions[:, :2] - best[:2]).max(axis=(1, 2)) <= SAME_FACE * best[1].max()
        weights = confidences[same] ** scores.WEIGHT_POWER
        mean = (weights @ predictions[same].reshape(-1, 14)).reshape(7, 2) / weights.sum()
        faces.append(_box(mean[0], mean[1], mean[2:], float(confidences.max())))
        confidences, predictions = confidences[~same], predictions[~same]
    return faces


def _box(centre: Points, size: Points, landmarks: Points, score: float) -> FaceBox:
    # The line from the eyes to the mouth gives the tilt of a profile too.
    across, down = landmarks[3] + landmarks[4] - landmarks[0] - landmarks[1]
    roll = max(-MAX_ROLL, min(ROLL_GAIN * math.atan2(-across, down), MAX_ROLL))
    return FaceBox(centre, size[0], size[1], roll, landmarks, score)
