"""Similarity transforms of the plane, as 2x3 matrices on (x, y) pixel centres."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.picture import Pixels, resize

Points = NDArray[np.float64]
Transform = NDArray[np.float64]

# Bilinear sampling aliases when it shrinks by more than this.
SHARP_SHRINK = 1.5
_AS_COMPLEX = np.array([1, 1j])


def similarity(factor: complex, source: Points, target: Points) -> Transform:
    """Scale and turn by a complex factor, moving the point `source` to `target`."""
    move = complex(*target) - factor * complex(*source)
    return np.array([[factor.real, -factor.imag, move.real], [factor.imag, factor.real, move.imag]])


def fit(source: Points, target: Points) -> Transform:
    """The least-squares similarity between two (n, 2) sets of points (Umeyama 1991)."""
    centres = source.sum(axis=0) / len(source), target.sum(axis=0) / len(target)
    start, end = (source - centres[0]) @ _AS_COMPLEX, (target - centres[1]) @ _AS_COMPLEX
    return similarity(complex(np.vdot(start, end) / np.vdot(start, start)), *centres)


def apply(transform: Transform, points: Points) -> Points:
    return points @ transform[:, :2].T + transform[:, 2]


def invert(transform: Transform) -> Transform:
    return np.asarray(cv2.invertAffineTransform(transform))


def magnification(transform: Transform) -> float:
    return math.hypot(*transform[:, 0])


def rotation(transform: Transform) -> float:
    """Clockwise, in radians."""
    return math.atan2(transform[1, 0], transform[0, 0])


def warp(pixels: Pixels, scale: float, transform: Transform, side: int) -> Pixels:
    """The square that `transform` makes of an original, of which `pixels` is a copy at `scale`.

    What lies outside the original is black.
    """
    back = invert(transform) * scale
    back[:, 2] += (scale - 1) / 2
    shrink = magnification(back)
    if shrink > SHARP_SHRINK:
        corners = apply(back, np.array([[0, 0], [0, side], [side, 0], [side, side]], float))
        extent = np.array(pixels.shape[1::-1])
        start = np.clip(corners.min(axis=0) - shrink, 0, extent - 1).astype(int)
        stop = np.clip(corners.max(axis=0) + shrink, start + 1, extent).astype(int)
        size = np.ceil((stop - start) / shrink).astype(int)
        pixels = resize(pixels[start[1] : stop[1], start[0] : stop[0]], (size[0], size[1]))
        back[:, 2] += 0.5 - start
        back *= (size / (stop - start))[:, None]
        back[:, 2] -= 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(pixels, back, (side, side), flags=flags))
