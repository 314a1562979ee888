"""The YuNet detector: one pass over one small image."""

import math
import threading

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.vision.detection import Detection
from facespan.vision.models import DETECTOR, ModelFiles
from facespan.vision.picture import Pixels

# Low, since a weak detection is only a reason to look closer.
MIN_SCORE = 0.4
# YuNet's landmarks lean towards upright: they show less than half of a face's tilt.
ROLL_GAIN = 2.0
# Beyond this the landmarks are wrong, not tilted.
MAX_ROLL = math.radians(40)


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
        return [_detection(row) for row in rows.astype(np.float64) if row[2:4].min() >= 1]

    def _network(self) -> cv2.FaceDetectorYN:
        if not hasattr(self._local, "network"):
            model = np.frombuffer(self._models.load(DETECTOR), np.uint8)
            cv2.setNumThreads(1)  # the caller runs one image on each core
            # Each new detector warns on stderr about a target setting that nobody made.
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
            self._local.network = cv2.FaceDetectorYN.create(
                "onnx", model, np.empty(0, np.uint8), (32, 32), MIN_SCORE
            )
        network: cv2.FaceDetectorYN = self._local.network
        return network


def _detection(row: NDArray[np.float64]) -> Detection:
    width, height, landmarks = row[2], row[3], row[4:14].reshape(5, 2)
    # The line from the eyes to the mouth gives the tilt of a profile too.
    across, down = landmarks[3] + landmarks[4] - landmarks[0] - landmarks[1]
    roll = max(-MAX_ROLL, min(ROLL_GAIN * math.atan2(-across, down), MAX_ROLL))
    return Detection(row[:2] + row[2:4] / 2, width, height, roll, landmarks, float(row[14]))
