"""Keep the best and most varied faces of a track, judged on their pixels alone."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection.boxes import FaceBox
from facespan.detection.faces import Face
from facespan.media.picture import Pixels
from facespan.models.chip import INNER_FACE

# More faces of one appearance repeat the same poses.
MAX_KEPT = 8
# Unclear faces add less to a set, and cost as much to embed.
MAX_KEPT_UNCLEAR = 4
# Each new face has to be aligned and embedded, so it replaces a kept one only if it is worth this
# many times as much.
REPLACEMENT_GAIN = 1.3
# A face whose grey levels have a smaller standard deviation is a patch of one colour, in which the
# detector saw only the noise that brightening lifted.
MIN_CONTRAST = 2.0
# A template is the inner face at this size, less a blur of this radius, which removes the lighting.
TEMPLATE_SIZE, LIGHTING_RADIUS = (19, 22), 2.0
# The novelty of a face that repeats a better one exactly, so that quality decides among repeats.
MIN_NOVELTY = 0.05


@dataclass(frozen=True, eq=False)
class Signature:
    """A summary of a face's pixels, which costs far less than embedding it."""

    template: NDArray[np.float32]
    """Of length 1, so that the product of two is their normalised cross-correlation."""
    quality: float
    """Higher for a more confident and sharper detection. It compares frames of one clip."""
    is_flat: bool
    is_clear: bool

    @classmethod
    def of(cls, chip: Pixels, box: FaceBox) -> "Signature":
        grey = cv2.cvtColor(chip[INNER_FACE], cv2.COLOR_RGB2GRAY).astype(np.float32)
        small = cv2.resize(grey, TEMPLATE_SIZE, interpolation=cv2.INTER_AREA)
        detail = (small - cv2.GaussianBlur(small, (0, 0), LIGHTING_RADIUS)).ravel()
        sharpness = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_32F))[1].item()
        return cls(
            template=np.asarray(detail / (np.linalg.norm(detail) or 1), np.float32),
            quality=box.weight * sharpness,
            is_flat=bool(small[4:-4, 4:-4].std() < MIN_CONTRAST),
            is_clear=box.is_clear,
        )

    def correlation(self, other: "Signature") -> float:
        return float(self.template @ other.template)


class BestFaces:
    """An unclear face says little about who it is, so it is kept only until a clear one comes."""

    def __init__(self) -> None:
        self._kept: dict[Signature, Face] = {}

    @property
    def faces(self) -> list[Face]:
        """In order of time."""
        return list(self._kept.values())

    @property
    def is_full(self) -> bool:
        return len(self._kept) == (MAX_KEPT if self.has_clear else MAX_KEPT_UNCLEAR)

    @property
    def has_clear(self) -> bool:
        return any(each.is_clear for each in self._kept)

    def wants(self, signature: Signature) -> bool:
        """Whether `add` would keep it, which can be asked before the face is aligned."""
        return signature in self._selected(signature)

    def add(self, signature: Signature, face: Face) -> None:
        offered = self._kept | {signature: face}
        self._kept = {each: offered[each] for each in self._selected(signature)}

    def _selected(self, new: Signature) -> list[Signature]:
        offered = [*self._kept, new]
        offered = [each for each in offered if each.is_clear] or offered
        if len(offered) > (MAX_KEPT if offered[0].is_clear else MAX_KEPT_UNCLEAR):
            # A face is worth its quality times its distance from the most similar better face.
            templates = np.array([each.template for each in offered])
            quality = np.array([each.quality for each in offered])
            quality[-1] /= REPLACEMENT_GAIN
            distances = np.sqrt((1 - templates @ templates.T).clip(0))
            novelty = np.where(quality >= quality[:, None], distances, 1)
            np.fill_diagonal(novelty, 1)
            worth = quality * (novelty.min(axis=1) + MIN_NOVELTY)
            del offered[int(worth.argmin())]
        return offered
