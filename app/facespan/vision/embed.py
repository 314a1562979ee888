"""An aligned face becomes 128 numbers."""

import threading
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.vision.crops import INNER_FACE
from facespan.vision.exposure import brighten
from facespan.vision.models import EMBEDDER, ModelFiles
from facespan.vision.picture import Pixels

if TYPE_CHECKING:
    from facespan.vision.sface import SFace

DIMENSION = 128
# The network's output for a sharp, frontal face is about this long, and shorter for a poor one.
GOOD_LENGTH = 12.0


class Embedder:
    """Thread-safe: an OpenCV network is not, so each thread has its own."""

    def __init__(self, models: ModelFiles) -> None:
        self._models = models
        self._model: SFace | None = None
        self._lock = threading.Lock()
        self._local = threading.local()

    def embed(self, chip: Pixels) -> NDArray[np.float32]:
        """The vector's direction is the identity. Its length is the quality, about 1 if good."""
        model = self._loaded()
        if not hasattr(self._local, "network"):
            cv2.setNumThreads(1)  # the caller runs one image on each core
            buffer = np.frombuffer(model.convolutions, np.uint8)
            self._local.network = cv2.dnn.readNetFromONNX(buffer)
        lit = brighten(chip, chip[INNER_FACE])
        self._local.network.setInput(cv2.dnn.blobFromImage(lit, 1 / 128, mean=(127.5,) * 3))
        vector = model.weights @ self._local.network.forward().ravel() + model.bias
        return np.asarray(vector / GOOD_LENGTH, np.float32)

    def _loaded(self) -> "SFace":
        with self._lock:
            if self._model is None:
                model_file = self._models.load(EMBEDDER)
                from facespan.vision.sface import rebuild  # onnx is slow to import

                self._model = rebuild(model_file)
            return self._model
