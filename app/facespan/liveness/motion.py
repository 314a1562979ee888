"""How far a face moved between two frames, and how much it changed its shape meanwhile.

One smooth warp maps a picture onto any other view of it, even if it is tilted or bent. It cannot
map a head that has moved, since the nose and the eyes lie at different depths, and the lips and
eyelids move on their own. Only grey levels are used.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection import geometry
from facespan.detection.faces import Face
from facespan.detection.geometry import Points, Transform
from facespan.media.picture import Pixels
from facespan.models.chip import TEMPLATE

Image = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Lengths are in pixels of a chip, in which the eyes are 35 apart.
# The face is compared within this ellipse, which leaves out the hair and a print's edges.
CENTRE, RADII = np.array([[56, 64], [32, 38]], np.float32)
# The part of a chip that is read: the ellipse, and a margin for the warp.
WINDOW = np.s_[20:108, 18:94]
# Detail finer than the first blur is mostly noise, and what is coarser than the second is lighting.
NOISE_BLUR, LIGHTING_BLUR = 1.1, 3.3
# Contrast is evened out over this radius. Smooth skin is lifted no further than the floor allows,
# which is a share of the face's mean squared contrast.
CONTRAST_BLUR, CONTRAST_FLOOR = 6.5, 0.3
# Added to the grey levels before their logarithm is taken, since the darkest ones are noise.
DARK_LEVEL = 10
# The radius of the patches whose shifts are measured, and the damping of those without texture.
PATCH_BLUR, PATCH_DAMPING = 4.0, 0.05
# The warp is refined until a step moves it by less than this. Near a picture's edge the landmarks
# are a poor start, and it may take many steps.
WARP_TOLERANCE, MAX_WARP_STEPS = 0.01, 20
# Two faces are not compared if the pictures' edges leave less than this share of the ellipse.
MIN_OVERLAP = 0.5
# A pixel is at the picture's edge if this share of its neighbours is black.
EDGE_SHARE = 0.1
# Keeps a blank patch from dividing by zero.
TINY = 1e-6

# Each pixel's column and row in the window, and its place in the ellipse, which has radius 1.
_IN_CHIP = np.mgrid[WINDOW][::-1].astype(np.float32)
_PLACES = _IN_CHIP - _IN_CHIP[:, :1, :1]
_X, _Y = (_IN_CHIP - CENTRE[:, None, None]) / RADII[:, None, None]
_IN_FACE = np.hypot(_X, _Y) < 1
_TERMS = np.array([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y]).reshape(6, -1)


@dataclass(frozen=True)
class Change:
    """Between two frames of a face, in pixels of a chip."""

    movement: float
    """How far the face has moved from one photo to the other."""
    travel: float
    """How far it has moved in the camera's frame, from which the photos may have been cut.
    It is NaN if their origins are unknown."""
    deformation: float
    """The root mean square distance of its parts from where the best smooth warp puts them."""


def changes(faces: Sequence[Face], origins: Mapping[Face, Transform]) -> list[Change]:
    """For each pair that can be compared. `origins` map photos into the camera's frame."""
    textures = {face: _Texture(face.chip) for face in faces}
    to_photo = {face: geometry.invert(geometry.fit(face.landmarks, TEMPLATE)) for face in faces}
    to_frame = {
        face: origins.get(face, np.eye(2, 3)) @ np.vstack([to_photo[face], [0, 0, 1]])
        for face in faces
    }
    found = []
    for first, second in combinations(faces, 2):
        if warp := _compare(textures[first], textures[second]):
            here, there, deformed = warp
            movement = _distance(to_photo[first], here, to_photo[second], there)
            travel = _distance(to_frame[first], here, to_frame[second], there)
            found.append(Change(movement, travel, deformed))
    return found


def deformation(first: Pixels, second: Pixels) -> float:
    """That of a `Change` between two chips. It is NaN if they cannot be compared."""
    warp = _compare(_Texture(first), _Texture(second))
    return warp[2] if warp else math.nan


class _Texture:
    """A face's detail, with the lighting and the exposure taken out."""

    def __init__(self, chip: Pixels) -> None:
        grey = cv2.cvtColor(chip[WINDOW], cv2.COLOR_RGB2GRAY).astype(np.float32)
        # A chip is black beyond the picture's edge, which must not count as a part of the face.
        self.inside = blur((grey == 0).astype(np.float32), NOISE_BLUR * 2) < EDGE_SHARE
        weights = self.inside.astype(np.float32)

        def local_mean(image: Image, radius: float) -> Image:
            return blur(image * weights, radius) / (blur(weights, radius) + TINY)

        levels = np.log(grey + DARK_LEVEL)
        detail = (local_mean(levels, NOISE_BLUR) - local_mean(levels, LIGHTING_BLUR)) * weights
        floor = CONTRAST_FLOOR * np.mean(detail**2) + TINY
        self.detail = detail / np.sqrt(local_mean(detail**2, CONTRAST_BLUR) + floor)
        self.slopes = np.array(np.gradient(self.detail))[::-1].copy()


def _compare(first: _Texture, second: _Texture) -> tuple[Points, Points, float] | None:
    """The middle of the face in each chip, and the deformation."""
    region = _IN_FACE & first.inside & second.inside
    (pixels,) = region.ravel().nonzero()
    if len(pixels) < MIN_OVERLAP * np.count_nonzero(_IN_FACE):
        return None
    weights, error = _fit_warp(first, second, pixels)
    terms = _TERMS @ region.ravel().astype(float) / len(pixels)
    here = CENTRE + RADII * terms[1:3]
    return here, here + weights @ terms, _remaining_shift(first.slopes, error, region)


def _fit_warp(first: _Texture, second: _Texture, pixels: NDArray[np.intp]) -> tuple[Image, Image]:
    """The quadratic warp from `first` to `second`, and what it leaves of their difference.

    It is the weights (2, 6) of each term in a pixel's shift across and down, fitted on the `pixels`
    by Gauss-Newton steps (Lucas and Kanade 1981).
    """
    slopes = first.slopes.reshape(2, 1, -1).take(pixels, axis=2)
    jacobian = (slopes * _TERMS.take(pixels, axis=1)).reshape(12, -1)
    solver = np.linalg.pinv(jacobian @ jacobian.T, hermitian=True) @ jacobian
    weights, step = np.zeros((2, 2, 6), np.float32)
    for _ in range(MAX_WARP_STEPS):
        weights += step
        across, down = _PLACES + (weights @ _TERMS).reshape(_PLACES.shape)
        error = first.detail - cv2.remap(second.detail, across, down, cv2.INTER_LINEAR)
        step = (solver @ error.take(pixels)).reshape(2, 6)
        if abs(step).max() < WARP_TOLERANCE:
            break
    return weights, error


def _remaining_shift(slopes: Image, error: Image, region: Mask) -> float:
    """The shifts of small patches that explain `error`, each weighted by its texture.

    Noise and changes of light are mostly not explained by a shift, and so add little.
    """
    x, y = slopes * region
    products = x * x, x * y, y * y, x * error, y * error
    xx, xy, yy, xe, ye = (blur(each, PATCH_BLUR)[region] for each in products)
    texture = np.mean(xx + yy) + TINY
    xx, yy = xx + PATCH_DAMPING * texture, yy + PATCH_DAMPING * texture
    explained = (yy * xe**2 - 2 * xy * xe * ye + xx * ye**2) / (xx * yy - xy**2)
    return float(np.sqrt(explained.mean() / texture))


def _distance(first: Transform, here: Points, second: Transform, there: Points) -> float:
    """Between a point of one chip and a point of another, once each is mapped out of its chip."""
    start, end = geometry.apply(first, here), geometry.apply(second, there)
    return math.dist(start, end) / geometry.magnification(first)


def blur(image: Image, radius: float) -> Image:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), radius), np.float32)
