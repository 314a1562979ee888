"""An aligned face becomes 128 numbers, by SFace (Zhong et al. 2021)."""

import cv2
import numpy as np

from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.chip import INNER_FACE
from facespan.models.files import EMBEDDER, ModelFiles
from facespan.models.runtime import Array, Lazy, Network

DIMENSION = 128
# The network's output for a sharp, frontal face is about this long, and shorter for a poor one.
GOOD_LENGTH = 12.0


class Embedder:
    """Thread-safe."""

    def __init__(self, models: ModelFiles) -> None:
        self._network = Lazy(lambda: _rebuilt(models.load(EMBEDDER)))

    def embed(self, chip: Pixels) -> Array:
        """The vector's direction is the identity. Its length is the quality, about 1 if good."""
        lit = brighten(chip, chip[INNER_FACE])
        blob = np.asarray(cv2.dnn.blobFromImage(lit, 1 / 128, mean=(127.5,) * 3), np.float32)
        return np.asarray(self._network.get()(blob)[0] / GOOD_LENGTH, np.float32)


def _rebuilt(model_file: bytes) -> Network:
    from facespan.models import sface  # onnx is slow to import

    return sface.rebuild(model_file)
