"""The image pyramid, and the tiles of its levels in which faces are proposed."""

import math
from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from facespan.detection import geometry
from facespan.detection.boxes import Box
from facespan.detection.geometry import Transform
from facespan.media.exposure import brighten
from facespan.media.picture import Picture, Pixels, Size, resize, scaled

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
# Levels closer together than the first ratio find the same faces. At the second, what overflows the
# overlap at one level has 12 pixels at the one before.
MIN_LEVEL_RATIO, MAX_LEVEL_RATIO = 1.4, 4
# A tile whose levels span less than this, such as one of clear sky, cannot hold a face.
FLAT_RANGE = 8


def pyramid(size: Size, max_scale: float = MAX_SCALE) -> list[float]:
    """The scales at which a picture is searched, smallest first."""
    first, second, *others = (side / max(size) for side in SIDES)
    scales = [first]
    # The first level is too coarse for a small head that is turned, so a second is never left out.
    for scale in second, *(scale for scale in others if scale <= MAX_SCALE):
        if min(scale, max_scale) >= MIN_LEVEL_RATIO * scales[-1]:
            scales.append(min(scale, max_scale))
    finest = min(SMALL_FACE_SCALE, math.sqrt(MAX_LEVEL_PIXELS / (size[0] * size[1])))
    while scales[-1] < 0.9 * finest:
        scales.append(min(finest, MAX_LEVEL_RATIO * scales[-1]))
    return scales


def tiles(
    picture: Picture, scale: float, quarter_turns: int, region: Box | None
) -> Iterator[tuple[Pixels, Transform]]:
    """The tiles of a region turned anticlockwise, each with its transform back to the picture."""
    x, y, width, height = region or (0, 0, *picture.size)
    x0, y0, x1, y1 = (round(edge * picture.scale) for edge in (x, y, x + width, y + height))
    part = picture.pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]
    if not part.size:
        return
    size = scaled((width, height), scale)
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
    centre = np.array([x + (width - 1) / 2, y + (height - 1) / 2])
    whole = slice(0, None), slice(0, None)
    for rows, columns in [whole] if single_pass else product(*map(_spans, level.shape[:2])):
        tile = level[rows, columns]
        if not _is_flat(tile := tile if sample is None else brighten(tile, sample, clip=False)):
            origin = level_centre - (columns.start, rows.start)
            yield tile, geometry.similarity(1j**quarter_turns / scale, origin, centre)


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
