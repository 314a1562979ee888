"""Rough yaw and light direction of a detected face, for use in place of labels.

Both are in degrees, and positive towards the picture's right.
"""

import numpy as np
from numpy.typing import NDArray

from facespan.invariance.nuisances import Labels
from facespan.invariance.photometric import Floats

# How far the nose's tip stands out from the eyes and mouth, in distances between the eyes.
NOSE_DEPTH = 0.57
# A Lambertian cylinder's halves differ by very nearly this share of their sum for each degree.
IMBALANCE_PER_DEGREE = 1 / 90


def estimate_labels(images: Floats, landmarks: NDArray[np.float64]) -> Labels:
    """From (n, height, width) inner faces, and (n, 5, 2) eyes, nose tip and mouth corners."""
    return {"yaw": estimate_yaw(landmarks), "light": estimate_light(images)}


def estimate_yaw(landmarks: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turning moves the nose aside by the sine of the yaw, and narrows the eyes by its cosine."""
    points = landmarks @ np.array([1, 1j])
    eyes, mouth = points[:, :2].mean(axis=1), points[:, 3:].mean(axis=1)
    across = ((points - eyes[:, None]) * 1j * np.conj(mouth - eyes)[:, None]).real
    nose, eye_distance = across[:, 2], np.abs(across[:, 1] - across[:, 0])
    return np.asarray(np.degrees(np.arctan2(nose, NOSE_DEPTH * eye_distance)))


def estimate_light(images: Floats) -> NDArray[np.float64]:
    columns = images.sum(axis=1, dtype=np.float64)
    left, right = (half.sum(axis=1) for half in np.array_split(columns, 2, axis=1))
    return np.asarray((right - left) / (right + left) / IMBALANCE_PER_DEGREE)
