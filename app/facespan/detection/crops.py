"""The grey crops that the pixel-based spaces work on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection.faces import Face
from facespan.media.picture import Picture, Pixels, resize
from facespan.models.chip import CHIP_SIDE, INNER_FACE

Grey = NDArray[np.float32]
"""Of shape (height, width), in 0..1."""

# An image that varies by less than this has only rounding in it: half of one 8-bit step.
FLAT_DEVIATION = 0.5 / 255


def inner_face(face: Face, size: tuple[int, int]) -> Grey:
    """The middle of an aligned face, at (width, height)."""
    return _grey(face.chip[INNER_FACE], size)


def whole(picture: Picture, size: tuple[int, int]) -> Grey:
    """A picture that the caller has cropped to the face, at (width, height)."""
    return _grey(picture.pixels, size)


def whole_chip(picture: Picture) -> Pixels:
    """A picture that the caller has aligned, as a chip for the embedder."""
    return resize(picture.pixels, (CHIP_SIDE, CHIP_SIDE))


def is_flat(image: Grey | Pixels) -> bool:
    """Whether a grey crop or a chip is one colour all over."""
    white = 255 if image.dtype == np.uint8 else 1
    return bool(image.std(axis=(0, 1)).max() < FLAT_DEVIATION * white)


def png(image: NDArray[np.floating]) -> bytes:
    """A grey array of any range as a PNG, stretched from black to white."""
    levels = cv2.normalize(image, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    return cv2.imencode(".png", levels)[1].tobytes()


def _grey(pixels: Pixels, size: tuple[int, int]) -> Grey:
    # Dark faces have few levels, so they are averaged as floats, not rounded back to bytes.
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) / 255
    method = cv2.INTER_AREA if grey.shape[1] > size[0] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, size, interpolation=method))
