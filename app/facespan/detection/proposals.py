"""Where faces may be: the detector's pass over a reduced view of a whole picture."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from facespan.detection import geometry
from facespan.detection.boxes import FaceBox
from facespan.detection.yunet import YuNet
from facespan.media.exposure import brighten
from facespan.media.picture import WORKING_SIDE, Picture, resize

# Long sides of the views, tried in this order. With margins they fill 128 pixels, then 1, 2 and 4
# tiles.
SIDES = (116, 308, 580, WORKING_SIDE)
# A face that fills the frame is only found with some border around it.
MARGIN = 6
# The detector's memory grows with its input, so large views go through it in tiles.
TILE = 320
# A face too large to fit in the overlap is large enough for the view before.
OVERLAP = 48
# Enlarging a picture further shows nothing new.
MAX_ZOOM = 1.5


def sides(picture: Picture, zoom: float = MAX_ZOOM) -> list[int]:
    """The views that are worth making of this picture, smallest first."""
    return [SIDES[0], *(side for side in SIDES[1:] if side <= zoom * max(picture.size))]


def propose(detector: YuNet, picture: Picture, side: int, quarters: int) -> list[FaceBox]:
    """Likely faces, in original pixels, of the picture turned anticlockwise by some quarters."""
    zoom = side / max(picture.size)
    width, height = (max(1, round(length * zoom)) for length in picture.size)
    view = resize(picture.pixels, (width, height))
    view = np.rot90(brighten(view, view), quarters)
    view = np.asarray(cv2.copyMakeBorder(view, *(MARGIN,) * 4, cv2.BORDER_CONSTANT))
    view_centre = (np.array(view.shape[1::-1]) - 1) / 2
    centre = (np.array(picture.size) - 1) / 2
    found = []
    for rows in _spans(view.shape[0]):
        for columns in _spans(view.shape[1]):
            origin = view_centre - (columns.start, rows.start)
            back = geometry.similarity(1j**quarters / zoom, origin, centre)
            found += [near.transformed(back) for near in detector.detect(view[rows, columns])]
    return sorted(found, key=lambda near: -near.score)


def _spans(length: int) -> Iterator[slice]:
    """Overlapping slices of one length that cover a side."""
    count = max(1, math.ceil((length - OVERLAP) / (TILE - OVERLAP)))
    span = math.ceil((length + (count - 1) * OVERLAP) / count)
    for index in range(count):
        start = index * (length - span) // max(count - 1, 1)
        yield slice(start, start + span)
