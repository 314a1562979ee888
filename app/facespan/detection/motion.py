"""Which parts of a scene have changed, judged on small grey copies of its frames."""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection.boxes import Box
from facespan.detection.geometry import Points
from facespan.media.picture import Picture, Size, scaled

Mask = NDArray[np.bool_]
"""One value for each cell of the grid that is laid over the frame."""

# Cells along the frame's longer side. Each averages enough pixels to cancel sensor noise.
GRID_SIDE = 96
# A cell has changed when it differs by this share of the frame's brightest level, and at least by
# this many levels of 255.
CHANGE_SHARE, MIN_CHANGE = 0.08, 6
# The exposure is judged from one in this many cells.
EXPOSURE_STRIDE = 17
# A larger factor between two frames is a light that went on or off, and not the exposure.
MAX_EXPOSURE_STEP = 4
# A region extends this many cells beyond what changed, since only part of a face may have moved.
MARGIN_CELLS = 3


class MotionDetector:
    """For frames of one size. Nothing ever changes in the boxes to `ignore`."""

    def __init__(self, size: Size, ignore: Iterable[Box] = ()) -> None:
        self.size = size
        self._grid = scaled(size, GRID_SIDE / max(size))
        self._cell = np.divide(size, self._grid)
        self._reference: NDArray[np.float32] | None = None
        self.watched = ~self.empty_mask()
        for box in ignore:
            self.watched[self.cells(box)] = False

    def is_watched(self, point: Points) -> bool:
        column, row = np.clip(point // self._cell, 0, np.subtract(self._grid, 1)).astype(int)
        return bool(self.watched[row, column])

    def empty_mask(self) -> Mask:
        return np.zeros(self._grid[::-1], bool)

    def changes(self, picture: Picture) -> Mask:
        """The cells that differ from when they last changed, so that slow movement adds up."""
        grey = picture.grey_thumbnail(self._grid).astype(np.float32) + 1
        if self._reference is None or not self.watched.any():
            self._reference = grey
            return self.watched.copy()
        # A camera's automatic exposure changes all cells by one factor, which is the median.
        ratios = np.sort((grey / self._reference)[self.watched][::EXPOSURE_STRIDE])
        self._reference *= ratios[len(ratios) // 2].clip(1 / MAX_EXPOSURE_STEP, MAX_EXPOSURE_STEP)
        threshold = max(CHANGE_SHARE * grey[self.watched].max(), MIN_CHANGE)
        changed: Mask = (np.abs(grey - self._reference) >= threshold) & self.watched
        self._reference[changed] = grey[changed]
        return changed

    def cells(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns that a box touches."""
        (x, y, width, height), (across, down) = box, self._cell
        return (
            slice(int(y / down), math.ceil((y + height) / down)),
            slice(int(x / across), math.ceil((x + width) / across)),
        )

    def regions(self, changed: Mask) -> list[Box]:
        """Rectangles that cover the changed cells with a margin, and do not overlap."""
        covered = cv2.dilate(changed.view(np.uint8), np.ones((2 * MARGIN_CELLS + 1,) * 2, np.uint8))
        while True:
            boxes = cv2.connectedComponentsWithStats(covered)[2][1:]
            if (boxes[:, 2] * boxes[:, 3] == boxes[:, 4]).all():
                break
            for x, y, width, height, _ in boxes:
                covered[y : y + height, x : x + width] = 1
        in_pixels = (boxes[:, :4] * np.tile(self._cell, 2)).round().astype(int)
        return [tuple(each) for each in in_pixels.tolist()]


def is_solid(changed: Mask) -> Mask:
    """The changed cells that are part of a changed block of two by two."""
    blocks = changed[1:, 1:] & changed[:-1, 1:] & changed[1:, :-1] & changed[:-1, :-1]
    solid = np.zeros_like(changed)
    solid[1:, 1:] = blocks
    solid[:-1, :-1] |= blocks
    return solid
