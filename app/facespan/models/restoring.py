"""A second try at a poor face: filtered if that suits it, realigned, and mirrored.

The network's errors on the two tries are partly independent, so their mean is better than either.
A filter or a move can also do harm, so a try weighs more as the network finds it better.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.chip import INNER_FACE
from facespan.models.realigning import realigned
from facespan.models.runtime import Array

Planes = NDArray[np.float32]
Embed = Callable[[Sequence[Pixels]], tuple[Array, Array]]
"""From chips to their unit vectors and their qualities."""

# A face from this quality up is left alone, and so goes through the network only once.
GOOD_QUALITY = 0.9
# A try with this much more quality than the other weighs e times as much.
CLEAR_GAIN = 0.08
# A chip's grain is the contrast of its finest detail over that of its coarse detail. It is under
# the first if blurred, and within the second in a sharp photo. Between them lies a small or
# compressed face, with blocks to smooth away, and above them a noisy one.
BLURRED_GRAIN, SHARP_GRAIN = 0.22, (0.36, 0.8)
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
        shares = 1 / (1 + np.exp(-gains / CLEAR_GAIN))
        mixed = vectors[poor] + shares[:, None] * (new_vectors - vectors[poor])
        vectors[poor] = mixed / np.linalg.norm(mixed, axis=1, keepdims=True)
        qualities[poor] += shares * gains
    return vectors, qualities


def restored(chip: Pixels) -> Pixels:
    return np.asarray(cv2.flip(realigned(_filtered(brighten(chip, chip[INNER_FACE]))), 1))


def _filtered(chip: Pixels) -> Pixels:
    grain = _grain(chip[..., 1].astype(np.float32))
    if SHARP_GRAIN[0] <= grain <= SHARP_GRAIN[1]:
        return chip
    planes = (_sharpened if grain < BLURRED_GRAIN else _smoothed)(chip.astype(np.float32))
    return planes.round().clip(0, 255).astype(np.uint8)


def _grain(plane: Planes) -> float:
    fine, middle, coarse = (_blur(plane, radius)[INNER_FACE] for radius in (1, 2, 4))
    return float(np.abs(plane[INNER_FACE] - fine).sum() / (np.abs(middle - coarse).sum() + 1))


def _sharpened(planes: Planes) -> Planes:
    return planes + UNSHARP_AMOUNT * (planes - _blur(planes, UNSHARP_RADIUS))


def _smoothed(planes: Planes) -> Planes:
    grey = planes.mean(axis=2, keepdims=True)
    return _blur(grey, BRIGHTNESS_SMOOTHING) + _blur(planes - grey, COLOUR_SMOOTHING)


def _blur(planes: Planes, radius: float) -> Planes:
    return np.asarray(cv2.GaussianBlur(planes, (0, 0), radius), np.float32).reshape(planes.shape)
