"""Gamma correction for dark pictures, which both networks handle badly."""

import math

import cv2
import numpy as np

from facespan.vision.picture import Pixels

# The grey level, in 0..1, that a dark picture's typical pixel is lifted to.
TARGET_LEVEL = 0.4
# A stronger curve mostly lifts noise.
MIN_GAMMA = 0.25


def brighten(pixels: Pixels, sample: Pixels) -> Pixels:
    """Apply the gamma that would lift `sample` to an ordinary level. Nothing is darkened."""
    level = (float(np.median(sample[::2, ::2])) + 0.5) / 256
    if level >= TARGET_LEVEL:
        return pixels
    gamma = max(MIN_GAMMA, math.log(TARGET_LEVEL) / math.log(level))
    curve = np.rint(255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
    return np.asarray(cv2.LUT(pixels, curve))


def middle(pixels: Pixels) -> Pixels:
    """The central half of each side, where a centred face is."""
    height, width = pixels.shape[:2]
    return pixels[height // 4 : height - height // 4, width // 4 : width - width // 4]
