"""Detect faces in a video's frames, searching only where a face was or the picture changed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from facespan.detection import proposals
from facespan.detection.boxes import Box, FaceBox, distinct
from facespan.detection.detector import ALL_ROTATIONS, Detector
from facespan.detection.faces import SUFFICIENT_SIZE
from facespan.detection.motion import Mask, MotionDetector, is_solid
from facespan.media.picture import Picture, Size

# The pixels that each of the pyramid's first levels may search in a frame on average, with a face
# in view and without. A small change is searched at every level at once. When the whole picture
# keeps changing, the finer levels skip frames, so that the cost stays bounded.
ALLOWANCES = (6000, 6000), (100_000, 100_000), (50_000, 70_000), (10_000, 100_000)
# A region with a side of fewer pixels than this at some level is left to the finer levels.
MIN_REGION_SIDE = 32
# Thin changes, such as the outline of someone who stands, are searched once in this many frames.
THIN_CHANGE_PERIOD = 10
# Until a face shows which way is up, one in this many searches also tries another rotation.
ROTATION_PERIOD = 5
# Bounds the work on a crowd: the new proposals of one frame that go on to the second stage.
MAX_PROPOSALS = 256


@dataclass
class _Level:
    scale: float
    allowance: int
    idle_allowance: int
    pending: Mask
    """What has changed since this level last searched it."""
    credit: float
    """The pixels that it may search now. It saves up for one whole frame at most."""


class SceneDetector:
    """For the frames of one stream, in order."""

    def __init__(
        self, detector: Detector, size: Size, ignore: Iterable[Box], *, everyone: bool
    ) -> None:
        self._detector, self.size, self._everyone = detector, size, everyone
        self._motion = MotionDetector(size, ignore)
        self._levels = [
            _Level(scale, *allowances, self._motion.empty_mask(), self._capacity(scale))
            for scale, allowances in zip(proposals.pyramid(size, 1), ALLOWANCES, strict=False)
        ][::-1]
        """Finest first."""
        self._thin_changes = self._motion.empty_mask()
        self._frames = self._rotation_searches = 0
        self._quarter_turns: int | None = None
        self._faces: list[FaceBox] = []
        self.near_misses: list[FaceBox] = []
        """The last frame's proposals that the second stage saw too, but with too low a score."""

    def detect(self, picture: Picture) -> list[FaceBox]:
        """The frame's faces. One whose part of the frame did not change is the same object."""
        changed = self._motion.changes(picture)
        found = []
        for face in self._faces:
            has_moved = changed[self._cells(face)].any()
            found += self._detector.follow(picture, face) if has_moved else [face]
        found = distinct(found)
        due = self._due(changed)
        for level in self._levels:
            level.pending |= due
            for face in found:
                level.pending[self._cells(face)] = False
        proposed = [p for p in self._propose(picture, found) if self._motion.is_watched(p.centre)]
        new, self.near_misses = self._detector.confirm(
            picture, proposed, found, may_turn=self._quarter_turns is None, limit=MAX_PROPOSALS
        )
        found = distinct(found + new)
        if self._quarter_turns is None:
            found = found or self._search_rotated(picture, due)
            certain = (face.quarter_turns for face in found if face.has_certain_rotation)
            self._quarter_turns = next(certain, None)
        self._faces = [face for face in found if self._motion.is_watched(face.centre)]
        return self._faces

    def _due(self, changed: Mask) -> Mask:
        """The changes to search now."""
        self._thin_changes |= changed
        every = self._frames % THIN_CHANGE_PERIOD == 0
        due = self._thin_changes.copy() if every else is_solid(changed)
        self._thin_changes &= ~due
        self._frames += 1
        return due

    def _propose(self, picture: Picture, found: list[FaceBox]) -> list[FaceBox]:
        proposed = []
        for face in self.near_misses:
            proposed += self._detector.propose_near(picture, face.steadied())
        largest = max((face.size for face in found), default=0)
        for index, level in enumerate(self._levels):
            allowance = level.allowance if found else level.idle_allowance
            level.credit = min(level.credit + allowance, self._capacity(level.scale))
            coarser = self._levels[index + 1 :]
            if coarser and not self._everyone and largest * coarser[0].scale >= SUFFICIENT_SIZE:
                continue
            for region in self._take_regions(level, MIN_REGION_SIDE / level.scale if index else 0):
                proposed += self._detector.propose(
                    picture, level.scale, self._quarter_turns or 0, region
                )
                if _area(region) * level.scale**2 <= proposals.SINGLE_PASS_PIXELS:
                    for other in coarser:  # One pass finds faces of every size.
                        other.pending[self._motion.cells(region)] = False
        return proposed

    def _take_regions(self, level: _Level, min_side: float) -> list[Box]:
        """The level's pending regions, if it has the credit for them all."""
        share = np.count_nonzero(level.pending) / level.pending.size
        if not 0 < share <= level.credit / self._capacity(level.scale):
            return []
        regions = [r for r in self._motion.regions(level.pending) if min(r[2:]) >= min_side]
        cost = sum(map(_area, regions)) * level.scale**2
        if cost > level.credit:
            return []
        level.credit -= cost
        level.pending[:] = False
        return regions

    def _search_rotated(self, picture: Picture, due: Mask) -> list[FaceBox]:
        """A clip may be stored sideways or upside down with no metadata that says so."""
        if not due.any():
            return []
        turn, skipped = divmod(self._rotation_searches, ROTATION_PERIOD)
        self._rotation_searches += 1
        is_whole = due[self._motion.watched].all()
        if skipped and not is_whole:
            return []
        rotations = ALL_ROTATIONS[1:] if is_whole else [ALL_ROTATIONS[1 + turn % 3]]
        scale = min(proposals.SIDES[1] / max(self.size), 1)
        region = max(self._motion.regions(due), key=_area)
        return self._detector.search(picture, scale, rotations, [], region)

    def _cells(self, face: FaceBox) -> tuple[slice, slice]:
        return self._motion.cells(face.box(self.size))

    def _capacity(self, scale: float) -> float:
        return self.size[0] * self.size[1] * scale**2 + 1


def _area(box: Box) -> int:
    return box[2] * box[3]
