"""Plain filters that make a noisy, compressed or blurred chip more like a good photo.

Each filter harms the faces that it is not meant for, so a filtered chip counts only as far as the
network finds it better.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.chip import INNER_FACE
from facespan.models.runtime import Array

Planes = NDArray[np.float32]
Embed = Callable[[Sequence[Pixels]], tuple[Array, Array]]
"""From chips to their unit vectors and their qualities."""

# A face from this quality up is left alone, and so goes through the network only once.
GOOD_QUALITY = 0.9
# A filter that adds less quality than the first has helped by chance, and one that adds the second
# has clearly helped. Between them both vectors are mixed, so that no threshold parts similar faces.
GAINS = (0.02, 0.12)
# The contrast of a chip's fine detail over that of its coarse detail is 0.5 to 0.7, unless blurred.
BLURRED_BELOW = 0.4
# Standard deviations of Gaussians, in a chip's pixels. Colour has little detail and most noise.
BRIGHTNESS_SMOOTHING, COLOUR_SMOOTHING = 1.4, 5
UNSHARP_RADIUS, UNSHARP_AMOUNT = 3, 2


def embed_restored(embed: Embed, chips: Sequence[Pixels]) -> tuple[Array, Array]:
    """As `embed`, with a second try at each poor face."""
    return with_restored(embed, chips, *embed(chips))


def with_restored(
    embed: Embed, chips: Sequence[Pixels], vectors: Array, qualities: Array
) -> tuple[Array, Array]:
    """The same, given the result of the first try, which it overwrites."""
    if len(poor := np.flatnonzero(qualities < GOOD_QUALITY)):
        new_vectors, new_qualities = embed([restored(chips[place]) for place in poor.tolist()])
        gains = new_qualities - qualities[poor]
        shares = np.interp(gains, GAINS, (0, 1))
        mixed = vectors[poor] + shares[:, None] * (new_vectors - vectors[poor])
        vectors[poor] = mixed / np.linalg.norm(mixed, axis=1, keepdims=True)
        qualities[poor] += shares * gains
    return vectors, qualities


def restored(chip: Pixels) -> Pixels:
    """The chip sharpened if it is blurred, and otherwise smoothed."""
    planes = brighten(chip, chip[INNER_FACE]).astype(np.float32)
    filtered = _sharpened(planes) if _is_blurred(planes) else _smoothed(planes)
    return filtered.round().clip(0, 255).astype(np.uint8)


def _is_blurred(planes: Planes) -> bool:
    fine, middle, coarse = (_blur(planes, radius)[INNER_FACE] for radius in (1, 2, 4))
    return bool(np.abs(fine - middle).sum() < BLURRED_BELOW * np.abs(middle - coarse).sum())


def _sharpened(planes: Planes) -> Planes:
    return planes + UNSHARP_AMOUNT * (planes - _blur(planes, UNSHARP_RADIUS))


def _smoothed(planes: Planes) -> Planes:
    grey = planes.mean(axis=2, keepdims=True)
    return _blur(grey, BRIGHTNESS_SMOOTHING) + _blur(planes - grey, COLOUR_SMOOTHING)


def _blur(planes: Planes, radius: float) -> Planes:
    return np.asarray(cv2.GaussianBlur(planes, (0, 0), radius), np.float32).reshape(planes.shape)
