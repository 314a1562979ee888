"""The `embedding` space: a face is what the network makes of it."""

from facespan.spaces.space import Vector
from facespan.vision import crops
from facespan.vision.embed import DIMENSION, Embedder
from facespan.vision.faces import Face
from facespan.vision.models import EMBEDDER_FINGERPRINT, ModelFiles
from facespan.vision.picture import Picture


class EmbeddingEncoder:
    dimension = DIMENSION
    fingerprint = EMBEDDER_FINGERPRINT

    def __init__(self, models: ModelFiles) -> None:
        self._embedder = Embedder(models)

    def from_face(self, face: Face) -> Vector:
        return self._embedder.embed(face.chip)

    def from_picture(self, picture: Picture) -> Vector | None:
        chip = crops.whole_chip(picture)
        return None if crops.is_flat(chip) else self._embedder.embed(chip)
