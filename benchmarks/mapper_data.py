"""The research data sets as a mapper sees them: small grey squares, with people and labels."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import datasets
from benchmarks.datasets import DATA, MODELS, People
from facespan.invariance.cues import estimate_yaw
from facespan.invariance.fitting import Faces
from facespan.settings import Limits
from facespan.spaces.invariant import CROPPER
from facespan.vision.decode import PixelBudget, decode
from facespan.vision.faces import Face, FaceFinder
from facespan.vision.models import ModelFiles
from facespan.vision.picture import Picture


def picture(photo: Path) -> Picture:
    return decode(photo.read_bytes(), Limits(), PixelBudget(Limits()))


def find_faces(people: People, models: Path = MODELS) -> Iterator[tuple[int, Path, Face]]:
    """The person's number and the main face of each photo in which one is found."""
    finder = FaceFinder(ModelFiles(models))
    for number, photos in enumerate(people.values()):
        for photo in photos:
            for face in finder.find(picture(photo))[:1]:
                yield number, photo, face


def detected(people: People, models: Path) -> tuple[Faces, list[Path]]:
    """As with `crop=detect`, labelled with the yaw that the landmarks suggest."""
    found = [
        (CROPPER.from_face(face), face.landmarks, number, photo)
        for number, photo, face in find_faces(people, models)
    ]
    squares, landmarks, subjects, photos = zip(*found, strict=True)
    labels = {"yaw": estimate_yaw(np.array(landmarks))}
    return Faces(np.array(squares), np.array(subjects), labels), list(photos)


@cache
def cfp(data: Path = DATA, models: Path = MODELS) -> Faces:
    frontals, profiles = datasets.cfp_frontals(data), datasets.cfp_profiles(data)
    return detected({name: frontals[name] + profiles[name] for name in frontals}, models)[0]


@cache
def lfw(data: Path = DATA, models: Path = MODELS) -> Faces:
    return detected(datasets.lfw_sets(data), models)[0]


@cache
def pointing(data: Path = DATA, models: Path = MODELS) -> Faces:
    """With the true `tilt` and `pan` beside the estimated `yaw`."""
    faces, photos = detected(datasets.pointing(data), models)
    tilt, pan = np.array([datasets.pointing_pose(photo) for photo in photos], float).T
    return Faces(faces.images, faces.subjects, {**faces.labels, "pan": pan, "tilt": tilt})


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
