"""The research data sets as a mapper sees them: small grey squares, with people and labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facespan.detection import crops, geometry
from facespan.detection.faces import Face, FaceFinder
from facespan.invariance.cues import estimate_yaw
from facespan.invariance.eigenfaces import SIDE
from facespan.invariance.fitting import Faces
from facespan.invariance.photometric import Floats
from facespan.media.images import open_image
from facespan.media.picture import Picture
from facespan.models.chip import INNER_FACE, TEMPLATE
from facespan.models.files import ModelFiles
from facespan.spaces.invariant import CROPPER
from testkit import datasets
from testkit.datasets import DATA, MODELS, People

HEAD_SIDE = 3 * SIDE
HEAD_REACH = 2  # A head's picture is this many times as wide and high as the inner face.


@dataclass(frozen=True)
class Detected:
    faces: Faces
    """As with `crop=detect`, labelled with the yaw that the landmarks suggest."""
    heads: Floats
    """The same faces with hair and background, from which other crops can be cut."""
    photos: list[Path]


def picture(photo: Path) -> Picture:
    return open_image(photo.read_bytes()).picture()


def find_faces(people: People, models: Path = MODELS) -> Iterator[tuple[int, Path, Picture, Face]]:
    """The person's number and the main face of each photo in which one is found."""
    finder = FaceFinder(ModelFiles(models))
    for number, photos in enumerate(people.values()):
        for photo in photos:
            for face in finder.find(seen := picture(photo))[:1]:
                yield number, photo, seen, face


def head(seen: Picture, face: Face) -> Floats:
    rows, columns = INNER_FACE
    corner = np.array([columns.start, rows.start])
    size = np.array([columns.stop, rows.stop]) - corner
    view = geometry.fit(
        face.landmarks * seen.scale, TEMPLATE - corner + size * (HEAD_REACH - 1) / 2
    )
    pixels = cv2.warpAffine(seen.pixels, view, HEAD_REACH * size, borderMode=cv2.BORDER_REPLICATE)
    return crops.whole(Picture.of(pixels), (HEAD_SIDE, HEAD_SIDE))


def detect(people: People, models: Path) -> Detected:
    found = [
        (CROPPER.from_face(face), head(seen, face), face.landmarks, number, photo)
        for number, photo, seen, face in find_faces(people, models)
    ]
    squares, heads, landmarks, subjects, photos = zip(*found, strict=True)
    labels = {"yaw": estimate_yaw(np.array(landmarks))}
    faces = Faces(np.array(squares), np.array(subjects), labels)
    return Detected(faces, np.array(heads), list(photos))


@cache
def cfp(data: Path = DATA, models: Path = MODELS) -> Detected:
    frontals, profiles = datasets.cfp_frontals(data), datasets.cfp_profiles(data)
    return detect({name: frontals[name] + profiles[name] for name in frontals}, models)


@cache
def lfw(data: Path = DATA, models: Path = MODELS) -> Detected:
    return detect(datasets.lfw_sets(data), models)


@cache
def pointing(data: Path = DATA, models: Path = MODELS) -> Detected:
    return detect(datasets.pointing(data), models)


@cache
def yale(data: Path = DATA) -> Faces:
    """As with `crop=aligned`. A photo that is all black is left out."""
    found = [
        (square, number, datasets.yale_light(photo))
        for number, photos in enumerate(datasets.yale(data).values())
        for photo in photos
        if (square := CROPPER.from_picture(picture(photo))) is not None
    ]
    squares, subjects, lights = zip(*found, strict=True)
    azimuth, elevation = np.array(lights, float).T
    labels = {"azimuth": azimuth, "elevation": elevation}
    return Faces(np.array(squares), np.array(subjects), labels)


@cache
def pie(data: Path = DATA) -> Faces:
    arrays = datasets.pie_five_pose(data)
    labels = {"camera": arrays["camera"], "light": arrays["light"].astype(str)}
    subjects = arrays["subject"].astype(np.intp) - 1
    return Faces(np.divide(arrays["images"], 255, dtype=np.float32), subjects, labels)


def halves(faces: Faces) -> tuple[Faces, Faces]:
    """The first half of the people, and the second."""
    first = faces.subjects < (faces.people + 1) // 2
    return faces.take(first), faces.take(~first)
