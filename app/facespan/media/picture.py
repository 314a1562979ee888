"""A decoded image or video frame."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""RGB, of shape (height, width, 3)."""
Size = tuple[int, int]
"""Width and height."""

# A larger picture is only ever held as a reduced copy: 200 megapixels would take 600 MB.
MAX_HELD_PIXELS = 34_000_000
# Containers round the time of a frame, most to a millisecond.
ROUNDING_SECONDS = 0.002
# The area filter is the more accurate one, but too slow for pictures of more values than this.
AREA_VALUES = 350 * 350 * 3


class Picture:
    """A picture as a viewer would show it. It is decoded when its pixels are first used.

    `size` is the original one. `decode` gives the pixels at no less than a given share of it. The
    share that is asked for first is `scale`, since most faces need no more than a reduced copy, and
    `max_scale` is the most that can be had.
    """

    def __init__(
        self, size: Size, decode: Callable[[float], Pixels], scale: float = 1, max_scale: float = 1
    ) -> None:
        self.size = size
        self._decode, self._max_scale = decode, max_scale
        self._asked = min(scale, max_scale)
        self._pixels: Pixels | None = None

    @classmethod
    def of(cls, pixels: Pixels) -> "Picture":
        return cls((pixels.shape[1], pixels.shape[0]), lambda _: pixels)

    @property
    def pixels(self) -> Pixels:
        if self._pixels is None:
            self._pixels = self._decode(self._asked)
        return self._pixels

    @property
    def scale(self) -> float:
        """Held pixels per original pixel."""
        return float(max(self.pixels.shape[:2]) / max(self.size))

    def with_detail(self, scale: float) -> "Picture":
        """The same picture at this scale or more, as far as the original allows."""
        if max(self.scale, self._asked) >= min(scale, self._max_scale):
            return self
        return Picture(self.size, self._decode, scale, self._max_scale)

    def grey_thumbnail(self, size: Size) -> NDArray[np.uint8]:
        return np.asarray(cv2.cvtColor(resize(self.pixels, size), cv2.COLOR_RGB2GRAY))


def largest_scale(size: Size) -> float:
    """The largest of 1, 1/2, 1/4 and so on at which a picture of this size may be held."""
    return float(2 ** -max(0, math.ceil(math.log(size[0] * size[1] / MAX_HELD_PIXELS, 4))))


def scaled(size: Size, scale: float) -> Size:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def resize(pixels: Pixels, size: Size, *, fast: bool = False) -> Pixels:
    """Resize without aliasing: by halves, and then by a filter that covers what is left."""
    small = 0 if fast else AREA_VALUES
    while pixels.size > small and pixels.shape[1] >= 2 * size[0] and len(pixels) >= 2 * size[1]:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = np.asarray(cv2.resize(pixels, half, interpolation=cv2.INTER_LINEAR))
    ratio = max(pixels.shape[1] / size[0], pixels.shape[0] / size[1])
    by_area = pixels.shape[1] > size[0] and (pixels.size <= small or ratio >= 2)
    method = cv2.INTER_AREA if by_area else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method))
