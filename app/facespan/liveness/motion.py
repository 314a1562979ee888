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
        self.slopes = np.dstack(np.gradient(self.detail)[::-1])


def _compare(first: _Texture, second: _Texture) -> tuple[Points, Points, float] | None:
    """The middle of the face in each chip, and the deformation."""
    rows, columns = np.mgrid[WINDOW]
    points = np.dstack([columns, rows]).astype(np.float32)
    in_face = np.linalg.norm((points - CENTRE) / RADII, axis=-1) < 1
    region = in_face & first.inside & second.inside
    if region.sum() < MIN_OVERLAP * in_face.sum():
        return None
    shifts, error = _fit_warp(first, second, points, region)
    here = points[region].mean(axis=0, dtype=float)
    return here, here + shifts[region].mean(axis=0), _remaining_shift(first.slopes, error, region)


def _fit_warp(
    first: _Texture, second: _Texture, points: Image, region: Mask
) -> tuple[Image, Image]:
    """The quadratic warp from `first` to `second` as a shift of each pixel, and what it leaves of
    their difference. It is fitted by Gauss-Newton steps (Lucas and Kanade 1981).
    """
    x, y = np.moveaxis((points - CENTRE) / RADII, -1, 0)
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])
    jacobian = (terms[region][:, :, None] * first.slopes[region][:, None]).reshape(-1, 12)
    solver = np.linalg.pinv(jacobian.T @ jacobian, hermitian=True) @ jacobian.T
    weights = np.zeros((6, 2), np.float32)
    for _ in range(MAX_WARP_STEPS):
        shifts = terms @ weights
        places = points - points[0, 0] + shifts
        error = first.detail - cv2.remap(second.detail, places, None, cv2.INTER_LINEAR)
        step = (solver @ error[region]).reshape(6, 2)
        if abs(step).max() < WARP_TOLERANCE:
            break
        weights += step
    return shifts, error


def _remaining_shift(slopes: Image, error: Image, region: Mask) -> float:
    """The shifts of small patches that explain `error`, each weighted by its texture.

    Noise and changes of light are mostly not explained by a shift, and so add little.
    """
    x, y = np.moveaxis(slopes * region[..., None], -1, 0)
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
