"""The detector's first stage: one pass over a region of a picture at a reduced scale."""

import math
from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from facespan.detection import geometry
from facespan.detection.boxes import FaceBox
from facespan.detection.yunet import YuNet
from facespan.media.exposure import brighten
from facespan.media.picture import Picture, Pixels, Size, resize, scaled

Region = tuple[int, int, int, int]
"""The left, top, right and bottom of a part of a picture, in original pixels."""

# The long sides of the first levels of the image pyramid. With margins they fill 128 pixels, then
# 1, 2 and 4 tiles.
SIDES = (116, 308, 580, 1124)
# Enlarging a picture further shows nothing new.
MAX_SCALE = 1.5
# A picture of more than SIDES[-1] gets further levels up to this scale, at which the detector
# still finds a face of 30 original pixels.
SMALL_FACE_SCALE = 0.6
# Bounds the work on a picture of more than 30 megapixels.
MAX_LEVEL_PIXELS = 11_000_000
# A face that fills the picture is only found with some border around it.
MARGIN = 6
# The detector's memory grows with its input, so a large region goes through it in tiles.
TILE = 320
SINGLE_PASS_PIXELS = TILE * TILE
# A face too large to fit in the overlap is large enough for the level before.
OVERLAP = 48
# Levels may be this far apart: what overflows the overlap at one has 12 pixels at the one before.
MAX_LEVEL_RATIO = 4
# Bounds the work on a crowd: the proposals of one tile that go on to the second stage.
MAX_PROPOSALS = 128
# A tile whose levels span less than this, such as one of clear sky, cannot hold a face.
FLAT_RANGE = 8


def pyramid(size: Size) -> list[float]:
    """The scales at which a whole picture is searched, smallest first."""
    first, *others = (side / max(size) for side in SIDES)
    scales = [first, *(scale for scale in others if scale <= MAX_SCALE)]
    finest = min(SMALL_FACE_SCALE, math.sqrt(MAX_LEVEL_PIXELS / (size[0] * size[1])))
    while scales[-1] < 0.9 * finest:
        scales.append(min(finest, MAX_LEVEL_RATIO * scales[-1]))
    return scales


def propose(
    detector: YuNet,
    picture: Picture,
    scale: float,
    quarter_turns: int,
    region: Region | None = None,
) -> list[FaceBox]:
    """Likely faces, best first, in the picture or a region of it when turned anticlockwise."""
    left, top, right, bottom = region or (0, 0, *picture.size)
    x0, y0, x1, y1 = (round(edge * picture.scale) for edge in (left, top, right, bottom))
    part = picture.pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]
    if not part.size:
        return []
    size = scaled((right - left, bottom - top), scale)
    level = resize(part, size, fast=region is not None)
    single_pass = size[0] * size[1] <= SINGLE_PASS_PIXELS
    if single_pass and not region:
        level, sample = brighten(level, level), None
    else:
        # A face may be too small here to count in the exposure, so no tile's highlights are
        # clipped. A region takes the whole picture's exposure, or a black coat would become noise.
        sample = _sparse(picture.pixels)
    level = np.asarray(
        cv2.copyMakeBorder(np.rot90(level, quarter_turns), *(MARGIN,) * 4, cv2.BORDER_CONSTANT)
    )
    level_centre = (np.array(level.shape[1::-1]) - 1) / 2
    centre = (np.array([left + right, top + bottom]) - 1) / 2
    found = []
    tiles = product(*map(_spans, level.shape[:2]))
    whole = slice(0, None), slice(0, None)
    for rows, columns in [whole] if single_pass else tiles:
        tile = level[rows, columns]
        if _is_flat(tile := tile if sample is None else brighten(tile, sample, clip=False)):
            continue
        if faces := detector.detect(tile)[:MAX_PROPOSALS]:
            origin = level_centre - (columns.start, rows.start)
            to_picture = geometry.similarity(1j**quarter_turns / scale, origin, centre)
            found += [face.transformed(to_picture) for face in faces]
    return sorted(found, key=lambda face: -face.score)


def _sparse(pixels: Pixels) -> Pixels:
    """Enough of a picture's pixels to judge its exposure."""
    return np.asarray(cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST))


def _is_flat(tile: Pixels) -> bool:
    green = tile[MARGIN:-MARGIN:3, MARGIN:-MARGIN:3, 1]
    return not green.size or int(green.max()) - int(green.min()) < FLAT_RANGE


def _spans(length: int) -> Iterator[slice]:
    """Overlapping slices of one length that cover a side."""
    count = max(1, math.ceil((length - OVERLAP) / (TILE - OVERLAP)))
    span = math.ceil((length + (count - 1) * OVERLAP) / count)
    for index in range(count):
        start = index * (length - span) // max(count - 1, 1)
        yield slice(start, start + span)
