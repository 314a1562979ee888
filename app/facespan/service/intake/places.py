"""The places of faces that a caller gives with their photos."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facespan.detection.boxes import FaceBox
from facespan.detection.geometry import Transform
from facespan.errors import Invalid
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.schemas.base import Box
from facespan.service.intake.inputs import Inputs, Sample

MIN_LANDMARK_SPREAD = 1  # In pixels. Points that coincide give no alignment.
WHOLE_CHIP = FaceBox(np.full(2, CHIP_SIDE / 2), CHIP_SIDE, CHIP_SIDE, 0, TEMPLATE, 1)


def with_chosen_faces(inputs: Inputs, places: Sequence[str]) -> Inputs:
    """`places` say which face to take from some of the photos, as INDEX:X,Y,WIDTH,HEIGHT."""
    uploads = list(inputs.uploads)
    for place in places:
        position, _, box = place.rpartition(":")
        index = int(position or 0)
        if index >= len(uploads):
            raise Invalid(f"A face was chosen in input {index}, but the set has no such photo.")
        if uploads[index].chosen:
            raise Invalid(f"Two faces were chosen in input {index}. Choose one for each photo.")
        x, y, width, height = map(int, box.split(","))
        uploads[index] = replace(uploads[index], chosen=(x, y, width, height))
    return replace(inputs, uploads=uploads)


def with_located_faces(inputs: Inputs, located: Sequence[str]) -> Inputs:
    """A tracker follows faces that are too poor to be found again in a single frame."""
    if not located:
        return inputs
    if len(located) != len(inputs.uploads):
        photos = len(inputs.uploads)
        raise Invalid(f"The set has {photos} photos, but {len(located)} located faces.")
    pairs = zip(inputs.uploads, located, strict=True)
    return replace(inputs, uploads=[replace(each, located=_parse(text)) for each, text in pairs])


def photo_origins(inputs: Inputs, origins: Sequence[str]) -> list[Transform]:
    """The maps from each photo into the camera's frame, which are given as X,Y,SCALE.

    Located faces may be crops, so without origins it is unknown how they moved. Origins thus only
    add to the evidence of a picture.
    """
    is_located = any(upload.located for upload in inputs.uploads)
    if is_located and not origins:
        return [np.full((2, 3), np.nan)] * len(inputs.uploads)
    if origins and not is_located:
        raise Invalid("Origins can be given only with located faces.")
    if origins and len(origins) != len(inputs.uploads):
        raise Invalid(f"The set has {len(inputs.uploads)} photos, but {len(origins)} origins.")
    parsed = [[float(number) for number in text.split(",")] for text in origins]
    if any(scale <= 0 for _, _, scale in parsed):
        raise Invalid("The scale of an origin must be above 0.")
    return [np.array([[scale, 0, x], [0, scale, y]]) for x, y, scale in parsed]


def face_in(box: Box, samples: Sequence[Sample]) -> list[Sample]:
    """The face whose centre is nearest to the centre of `box`, if it lies inside it."""
    corner, sides = np.reshape(box, (2, 2))
    offsets = {
        each: np.add(each.face.box[:2], np.divide(each.face.box[2:], 2)) - (corner + sides / 2)
        for each in samples
        if each.face
    }
    inside = [sample for sample, offset in offsets.items() if (abs(offset) <= sides / 2).all()]
    return sorted(inside, key=lambda sample: math.hypot(*offsets[sample]))[:1]


def _parse(text: str) -> FaceBox:
    x, y, width, height, *points = map(float, text.split(","))
    landmarks = np.reshape(points, (5, 2))
    if min(width, height) < 1 or landmarks.std(axis=0).max() < MIN_LANDMARK_SPREAD:
        raise Invalid("A located face needs a box with a size, and landmarks that lie apart.")
    return FaceBox(np.array([x + width / 2, y + height / 2]), width, height, 0, landmarks, 1)
