"""The YuNet detector (Wu, Peng and Yu 2023): one pass over one small image."""

import threading
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facespan.vision import geometry
from facespan.vision.geometry import Points, Transform
from facespan.vision.models import DETECTOR, ModelFiles
from facespan.vision.picture import Pixels

# Low, since a weak detection is only a reason to look closer.
MIN_SCORE = 0.4


@dataclass(frozen=True, eq=False)
class Detection:
    """A box by its four corners, and five landmarks: the eyes, nose and ends of the mouth."""

    corners: Points
    landmarks: Points
    score: float

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))

    @cached_property
    def size(self) -> float:
        """The longer side of the box, which a turn of the head hardly changes."""
        return float(np.linalg.norm(self.corners[1:3] - self.corners[0], axis=1).max())

    def moved(self, transform: Transform) -> "Detection":
        corners = geometry.apply(transform, self.corners)
        return Detection(corners, geometry.apply(transform, self.landmarks), self.score)

    def covers(self, other: "Detection") -> bool:
        return bool(np.linalg.norm(self.centre - other.centre) < 0.4 * max(self.size, other.size))


class YuNet:
    """Thread-safe: OpenCV's detector is not, so each thread has its own."""

    def __init__(self, models: ModelFiles) -> None:
        self._models = models
        self._local = threading.local()

    def detect(self, pixels: Pixels) -> list[Detection]:
        network = self._network()
        network.setInputSize(pixels.shape[1::-1])
        _, rows = network.detect(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
        if rows is None:
            return []
        unit_square = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
        return [
            Detection(row[:2] + unit_square * row[2:4], row[4:14].reshape(5, 2), float(row[14]))
            for row in rows.astype(np.float64)
            if np.isfinite(row).all() and row[2:4].min() >= 1
        ]

    def _network(self) -> cv2.FaceDetectorYN:
        if not hasattr(self._local, "network"):
            cv2.setNumThreads(1)  # the caller runs one image on each core
            # Each new detector warns on stderr about a target setting that nobody made.
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
            model = np.frombuffer(self._models.load(DETECTOR), np.uint8)
            self._local.network = cv2.FaceDetectorYN.create(
                "onnx", model, np.empty(0, np.uint8), (32, 32), MIN_SCORE
            )
        network: cv2.FaceDetectorYN = self._local.network
        return network
