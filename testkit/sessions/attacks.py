"""Cameras that show no live person. Each attacker sees the steps, and does its best to follow."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facespan.challenge.poses import yaw
from facespan.detection.faces import FaceFinder
from facespan.media.picture import Picture, Pixels
from facespan.models.files import ModelFiles
from testkit.datasets import MODELS
from testkit.sessions import pictures
from testkit.sessions.people import SIDES, Camera, jpeg, looping

MAX_TILT = 60
SLIDE_YAWS = (50, 35, 18, 0, -18, -35, -50)


def still(photo: Path) -> Camera:
    return looping([jpeg(pictures.filling(pictures.read(photo)))])


def tilted(photo: Path, bend: float = 0, *, degrees: int = 10, mirror: bool = False) -> Camera:
    """A photo swung from side to side, so many degrees a frame, and then its mirror image."""
    pixels = pictures.filling(pictures.read(photo))
    out = [*range(0, MAX_TILT, degrees), *range(MAX_TILT, 0, -degrees)]
    sides = [pixels, pictures.mirrored(pixels)] if mirror else [pixels]
    return looping(
        jpeg(pictures.held(side, way * angle, bend))
        for side in sides
        for way in (1, -1)
        for angle in out
    )


def slides(photos: Sequence[Pixels], *, mirror: bool = False) -> Camera:
    """Photos of one person, ordered by how far the head is turned, and shown as the steps ask."""
    photos = [*photos, *(map(pictures.mirrored, photos) if mirror else ())]
    found = ((_finder().find(Picture.of(photo)), photo) for photo in photos)
    by_yaw = {yaw(faces[0]): photo for faces, photo in found if faces}
    nearest = (min(by_yaw, key=lambda own: abs(own - wanted)) for wanted in SLIDE_YAWS)
    frames, place = [jpeg(by_yaw[each]) for each in nearest], SLIDE_YAWS.index(0)

    def camera(step: str) -> list[bytes]:
        nonlocal place
        place = min(max(place + SIDES[step], 0), len(frames) - 1)
        return [frames[place]]

    return camera


def framed(photo: Path) -> Pixels:
    """A tight crop, enlarged to a camera's frame by repeating its edges."""
    pixels = pictures.read(photo)
    height, width = pixels.shape[:2]
    margins = [height // 4] * 2 + [height - width // 2] * 2
    return pictures.filling(cv2.copyMakeBorder(pixels, *margins, cv2.BORDER_REPLICATE))


def shuffled(photos: Sequence[Path], seed: int) -> Camera:
    order = np.random.default_rng(seed).permutation(len(photos))
    return looping(photos[place].read_bytes() for place in order)


@cache
def _finder() -> FaceFinder:
    return FaceFinder(ModelFiles(MODELS))
