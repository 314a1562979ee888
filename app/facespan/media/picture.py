"""A decoded image or video frame."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""RGB, of shape (height, width, 3)."""

# No face that can be found needs a longer side, and 200 megapixels in full would take a gigabyte.
MAX_DETAIL_SIDE = 4000
# The long side of the largest copy of a picture that is searched for faces as a whole.
WORKING_SIDE = 1124
# The area filter is the finer one, but too slow for pictures of more values than this.
AREA_VALUES = 350 * 350 * 3


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture as a viewer would show it.

    `pixels` may be a reduced copy, since most faces need no more. `size` is the original width and
    height, and `redecode` gives the pixels at no less than a given share of that size.
    """

    pixels: Pixels
    size: tuple[int, int]
    redecode: Callable[[float], Pixels] | None = None

    @classmethod
    def of(cls, pixels: Pixels) -> "Picture":
        return cls(pixels, (pixels.shape[1], pixels.shape[0]))

    @property
    def scale(self) -> float:
        """Held pixels per original pixel."""
        return float(max(self.pixels.shape[:2]) / max(self.size))

    def with_detail(self, scale: float) -> "Picture":
        """The same picture at this scale or more, as far as the original allows."""
        scale = min(scale, 1, MAX_DETAIL_SIDE / max(self.size))
        if self.redecode is None or self.scale >= scale:
            return self
        return Picture(self.redecode(scale), self.size, self.redecode)


def resize(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Resize without aliasing: by halves, and then by a filter that covers what is left."""
    while (
        pixels.size > AREA_VALUES and pixels.shape[1] >= 2 * size[0] and len(pixels) >= 2 * size[1]
    ):
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = np.asarray(cv2.resize(pixels, half, interpolation=cv2.INTER_LINEAR))
    ratio = max(pixels.shape[1] / size[0], pixels.shape[0] / size[1])
    by_area = pixels.shape[1] > size[0] and (pixels.size <= AREA_VALUES or ratio >= 2)
    method = cv2.INTER_AREA if by_area else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method))
