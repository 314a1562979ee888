"""Move a face to its place on the template, by the edges of the whole chip.

A detector guesses the landmarks that sunglasses, a mask or noise hide, and a caller's own crop may
follow no template at all. The method is supervised descent (Xiong and De la Torre 2013): each of a
few linear steps reads from histograms of gradients how far the face still is from its place.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.picture import Pixels

Values = NDArray[np.floating]
Offset = NDArray[np.floating]
"""Zoom, turn, and shift across and down, each in the pixels by which it moves a landmark."""

STEPS_FILE = Path(__file__).with_suffix(".npy")
"""(steps, features, 4), as `python -m benchmarks.fit_realigning` writes it."""
# The middle of the template's landmarks, and their usual distance from it.
CENTRE, REACH = 56 + 72j, 30
# The gradients of a chip at half its size are summed by direction, in so many cells a side.
SIDE, CELLS, DIRECTIONS = 56, 14, 8
_ANGLES = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
_BEARINGS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32)
# An edge is measured against the contrast around it, which counts as at least this.
NEIGHBOURHOOD, LEAST_CONTRAST = 4, 0.1


def realigned(chip: Pixels) -> Pixels:
    offset = np.zeros(4)
    for step in _steps():
        offset += features(moved_back(chip, offset)) @ step
    return moved_back(chip, offset)


def transform(offset: Offset) -> Values:
    """From the template's pixels to those of a chip whose face has this offset, as (2, 3)."""
    factor = np.exp(complex(*offset[:2]) / REACH)
    move = CENTRE + complex(*offset[2:]) - factor * CENTRE
    return np.array([[factor.real, -factor.imag, move.real], [factor.imag, factor.real, move.imag]])


def moved_back(chip: Pixels, offset: Offset) -> Pixels:
    """What the chip did not show is black, as it is beyond the edge of a photo."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(chip, transform(offset), chip.shape[:2], flags=flags))


def features(chip: Pixels) -> Values:
    """The last is 1, for a step's constant."""
    grey = cv2.cvtColor(chip, cv2.COLOR_RGB2GRAY).astype(np.float32)
    levels = np.sqrt(cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
    across, down = (cv2.Sobel(levels, -1, *axis, ksize=1) for axis in ((1, 0), (0, 1)))
    strength = cv2.magnitude(across, down) + 1e-6
    edges = strength / (cv2.GaussianBlur(strength, (0, 0), NEIGHBOURHOOD) + LEAST_CONTRAST)
    cosines = (np.dstack([across / strength, down / strength]) @ _BEARINGS).clip(0)
    votes = edges[..., None] * np.square(np.square(cosines))
    return np.append(np.sqrt(cv2.resize(votes, (CELLS, CELLS), interpolation=cv2.INTER_AREA)), 1)


@cache
def _steps() -> Values:
    return np.asarray(np.load(STEPS_FILE), np.float64)
