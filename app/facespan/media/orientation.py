"""How a stored picture has to be turned and flipped to be shown."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.picture import Size


@dataclass(frozen=True)
class Orientation:
    """The steps are applied in this order."""

    transposed: bool = False
    flipped_down: bool = False
    flipped_across: bool = False

    @classmethod
    def from_exif(cls, tag: object) -> "Orientation":
        return cls(tag in (5, 6, 7, 8), tag in (3, 4, 7, 8), tag in (2, 3, 6, 7))

    @classmethod
    def from_display_matrix(cls, matrix: bytes) -> "Orientation":
        """To the nearest quarter turn. The matrix moves (x, y) to (a x + c y, b x + d y)."""
        a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
        return cls(True, b < 0, c < 0) if abs(b) > abs(a) else cls(False, d < 0, a < 0)

    def size(self, size: Size) -> Size:
        """The shown size from the stored one, or the reverse."""
        return (size[1], size[0]) if self.transposed else size

    def apply(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        if self.transposed:
            pixels = np.asarray(cv2.transpose(pixels))
        if self.flipped_down and self.flipped_across:
            return np.asarray(cv2.flip(pixels, -1))
        if self.flipped_down or self.flipped_across:
            return np.asarray(cv2.flip(pixels, int(self.flipped_across)))
        return pixels
