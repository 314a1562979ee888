"""The `embedding` space: a face is the vector that a neural network gives for it."""

from collections.abc import Sequence

import numpy as np

from facespan.detection import crops, geometry
from facespan.detection.faces import Face
from facespan.media.picture import Picture, Pixels
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.models.embedder import Embedder
from facespan.spaces.space import Encoding

# A face that is both tiny and cut off by the frame measures as good, although such faces of
# different people look alike. Its quality is lowered by up to this share of the missing part.
CUT_OFF_PENALTY = 0.55
# Original pixels across a chip, from where the penalty applies in full to where it ends.
TINY = (48, 96)


class EmbeddingEncoder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.dimension = embedder.card.dimension
        self.fingerprint = embedder.card.fingerprint
        self.batch_size = embedder.batch_size

    def encode(self, faces: Sequence[Face | Picture]) -> list[Encoding | None]:
        chips = {
            position: chip for position, chip in enumerate(map(_chip, faces)) if chip is not None
        }
        encodings: list[Encoding | None] = [None] * len(faces)
        if chips:
            vectors, qualities = self._embedder.embed(list(chips.values()))
            for position, vector, quality in zip(chips, vectors, qualities, strict=True):
                factor = cut_off_factor(faces[position])
                encodings[position] = Encoding(vector, float(quality) * factor)
        return encodings


def _chip(face: Face | Picture) -> Pixels | None:
    if isinstance(face, Face):
        return face.chip
    chip = crops.whole_chip(face)
    return None if crops.is_flat(chip) else chip


def cut_off_factor(face: Face | Picture) -> float:
    if isinstance(face, Picture):
        return 1
    span = CHIP_SIDE / geometry.magnification(geometry.fit(face.landmarks, TEMPLATE))
    if span >= TINY[1]:
        return 1
    cut_off = 1 - face.chip.any(axis=2).mean()
    return float(1 - CUT_OFF_PENALTY * cut_off * np.interp(span, TINY, (1, 0)))
