"""The `embedding` space: a face is the vector that a neural network gives for it."""

from collections.abc import Sequence

import numpy as np

from facespan.detection import crops, geometry
from facespan.detection.faces import Face
from facespan.media.picture import Picture, Pixels
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.models.embedder import Embedder
from facespan.models.restoring import with_restored
from facespan.models.runtime import Array
from facespan.spaces.space import Encoding, Vector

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

    def for_clip(self) -> "ClipEncoder":
        return ClipEncoder(self._embedder)


class ClipEncoder:
    """A tracker compares faces as they are. Only the few that it keeps are worth restoring."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._seen: dict[int, tuple[Array, Array]] = {}

    def direction(self, face: Face) -> Vector:
        embedded = self._seen[hash(face.chip.tobytes())] = self._embedder.embed_as_they_are(
            [face.chip]
        )
        return np.asarray(embedded[0][0])

    def finish(self, face: Face) -> Encoding | None:
        """The encoding of a face that the tracker has embedded, without doing that again."""
        if (embedded := self._seen.pop(hash(face.chip.tobytes()), None)) is None:
            return None
        vectors, qualities = with_restored(self._embedder.embed_as_they_are, [face.chip], *embedded)
        return Encoding(vectors[0], float(qualities[0]) * cut_off_factor(face))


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
