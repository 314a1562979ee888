"""Correction of dark pictures, which the networks handle badly."""

import math

import cv2
import numpy as np

from facespan.media.picture import Pixels

# Underexposure is undone by a gain that brings the highlights up to this level, in 0..1.
HIGHLIGHT_LEVEL, HIGHLIGHT_QUANTILE = 0.75, 0.98
# The brightest level, leaving out a few stray pixels.
PEAK_QUANTILE = 0.9995
# Deep shadows are then opened by a gamma that brings the median up to this level.
MEDIAN_LEVEL = 0.3
# Stronger corrections mostly lift noise.
MAX_GAIN, MIN_GAMMA = 24, 0.35


def brighten(pixels: Pixels, sample: Pixels, *, clip: bool = True) -> Pixels:
    """Apply the curve that would bring `sample` to an ordinary exposure. Nothing is darkened.

    Without `clip`, the gain is limited so that a small lit face in a dim scene does not turn white.
    """
    median, highlight = _quantiles(sample, 0.5, HIGHLIGHT_QUANTILE)
    gain = min(max(HIGHLIGHT_LEVEL / highlight, 1), MAX_GAIN)
    if gain > 1 and not clip:
        gain = min(gain, 1 / _quantiles(pixels, PEAK_QUANTILE)[0])
    gamma = min(max(math.log(MEDIAN_LEVEL) / math.log(median * gain), MIN_GAMMA), 1)
    if gain == gamma == 1:
        return pixels
    curve = np.linspace(0, gain, 256).clip(max=1) ** gamma
    return np.asarray(cv2.LUT(pixels, np.rint(255 * curve).astype(np.uint8)))


def middle(pixels: Pixels) -> Pixels:
    """The central half of each side, where a centred face is."""
    height, width = pixels.shape[:2]
    return pixels[height // 4 : height - height // 4, width // 4 : width - width // 4]


def _quantiles(pixels: Pixels, *shares: float) -> list[float]:
    counts = cv2.calcHist([pixels.reshape(len(pixels), -1)], [0], None, [256], [0, 256]).cumsum()
    total = float(counts[-1])
    return [(int(counts.searchsorted(share * total)) + 0.5) / 256 for share in shares]
