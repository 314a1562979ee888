"""Decoded images of any depth and colour mode become 8-bit RGB, with no full-size copy."""

from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facespan.media.picture import Pixels, Size, largest_scale

Values = NDArray[Any]
"""Grey, RGB or RGBA, of any number type."""

# An image is converted in strips of about this many pixels.
STRIP_PIXELS = 2**20
# What fully transparent pixels become. Their stored colour is one that nobody sees.
BACKDROP = 128


def from_pillow(image: Image.Image) -> Pixels:
    deep = image.mode.startswith(("I", "F"))
    mode = image.mode if deep else "RGBA" if image.has_transparency_data else "RGB"
    if image.mode == mode == "RGB" and image.width * image.height <= STRIP_PIXELS:
        return np.asarray(image)

    def rows(top: int, bottom: int) -> Values:
        strip = image.crop((0, top, image.width, bottom))
        return np.asarray(strip if strip.mode == mode else strip.convert(mode))

    return _assemble(image.size, rows, deep=deep)


def from_opencv(values: Values) -> Pixels:
    """OpenCV's channels are in the order blue, green, red and alpha."""

    def rows(top: int, bottom: int) -> Values:
        if values.ndim == 2:
            return values[top:bottom]
        swap = cv2.COLOR_BGRA2RGBA if values.shape[2] == 4 else cv2.COLOR_BGR2RGB
        return np.asarray(cv2.cvtColor(values[top:bottom], swap))

    return _assemble((values.shape[1], len(values)), rows, deep=values.dtype != np.uint8)


def strip_rows(size: Size) -> int:
    """A multiple of the factor by which the picture is reduced."""
    factor = round(1 / largest_scale(size))
    return factor * max(1, STRIP_PIXELS // (factor * size[0]))


def _assemble(size: Size, rows: Callable[[int, int], Values], *, deep: bool) -> Pixels:
    (width, height), step = size, strip_rows(size)
    factor = round(1 / largest_scale(size))

    def strips() -> Iterator[Values]:
        for top in range(0, height, step):
            strip = rows(top, min(top + step, height))
            yield np.nan_to_num(strip, posinf=0, neginf=0) if strip.dtype.kind == "f" else strip

    white = max(map(_white_level, strips())) if deep else 255
    pixels = np.empty((-(-height // factor), -(-width // factor), 3), np.uint8)
    for index, strip in enumerate(strips()):
        target = pixels[index * step // factor :][: step // factor]
        rgb = _rgb(strip, white)
        target[:] = rgb if factor == 1 else cv2.resize(rgb, target.shape[1::-1])
    return pixels


def _white_level(strip: Values) -> int:
    """By the bits in use: sensors often fill only 10, 12 or 14 of the 16."""
    peak = float((strip if strip.ndim == 2 else strip[..., :3]).max())
    if strip.dtype.kind == "f" and peak <= 1:
        return 1
    return int(2 ** max(8, int(peak).bit_length()) - 1)


def _rgb(strip: Values, white: int) -> Pixels:
    if strip.dtype != np.uint8:
        native = strip.astype(strip.dtype.newbyteorder("="), copy=False)
        strip = np.asarray(cv2.convertScaleAbs(native, alpha=255 / white))
    if strip.ndim == 2:
        return np.asarray(cv2.cvtColor(strip, cv2.COLOR_GRAY2RGB))
    if strip.shape[2] == 3:
        return strip
    rgb = np.asarray(cv2.cvtColor(strip, cv2.COLOR_RGBA2RGB), np.uint8)
    rgb[strip[..., 3] == 0] = BACKDROP
    return rgb
