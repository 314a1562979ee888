"""The `embedding` space: a face is what the network makes of it."""

import numpy as np

from facespan.detection import crops, geometry
from facespan.detection.faces import Face
from facespan.media.picture import Picture
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.models.embedder import DIMENSION, Embedder
from facespan.models.files import EMBEDDER_FINGERPRINT, ModelFiles
from facespan.spaces.space import Vector

# The network is sure of a face that is both tiny and cut off by the frame, although strangers then
# look alike to it. Such a vector is shortened by up to this share of the part that is cut off.
CUT_OFF_DOUBT = 0.55
# Original pixels across a chip: from wholly tiny to not at all.
TINY = (48, 96)


class EmbeddingEncoder:
    dimension = DIMENSION
    fingerprint = EMBEDDER_FINGERPRINT

    def __init__(self, models: ModelFiles) -> None:
        self._embedder = Embedder(models)

    def from_face(self, face: Face) -> Vector:
        return self._embedder.embed(face.chip) * np.float32(_trust(face))

    def from_picture(self, picture: Picture) -> Vector | None:
        chip = crops.whole_chip(picture)
        return None if crops.is_flat(chip) else self._embedder.embed(chip)


def _trust(face: Face) -> float:
    span = CHIP_SIDE / geometry.magnification(geometry.fit(face.landmarks, TEMPLATE))
    if span >= TINY[1]:
        return 1
    cut_off = 1 - face.chip.any(axis=2).mean()
    return float(1 - CUT_OFF_DOUBT * cut_off * np.interp(span, TINY, (1, 0)))
