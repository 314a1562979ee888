"""Detect faces in a video's frames, searching only where a face was or the picture changed."""

from dataclasses import dataclass

from facespan.detection import proposals, refinement
from facespan.detection.boxes import FaceBox, distinct
from facespan.detection.faces import ALL_ROTATIONS, MIN_SIZE, SUFFICIENT_SIZE, FaceFinder
from facespan.detection.motion import Mask, MotionDetector
from facespan.detection.proposals import TILE, Region
from facespan.media.picture import Picture, Size

# The pyramid, finest level first: its long side, and the pixels that it may search in a frame on
# average. A small change is searched at every level at once. When the whole picture keeps
# changing, the finer levels take turns, so that the cost of a frame stays bounded.
LEVELS = ((1280, 20_000), (640, 70_000), (308, 110_000), (116, 6000))
# Levels closer together than this ratio find the same faces.
MIN_LEVEL_RATIO = 1.3
# Until a face shows which way is up, every this-many-th changed frame is also searched rotated.
ROTATION_PERIOD = 15
# A face that left its last place is sought at this size, in a crop of three times its size.
FOLLOWING_SIZE = 42


@dataclass
class _Level:
    scale: float
    allowance: int
    pending: Mask
    """What has changed since this level last searched it."""
    credit: float
    """The pixels that it may search now. It saves up for one whole frame at most."""


class SceneDetector:
    """For the frames of one stream, in order."""

    def __init__(self, finder: FaceFinder, size: Size, *, everyone: bool) -> None:
        self._finder, self._detector, self._everyone = finder, finder.detector, everyone
        self.size = size
        self._motion = MotionDetector(size)
        self._levels: list[_Level] = []
        for side, allowance in reversed(LEVELS):
            scale = min(side / max(size), 1)
            if not self._levels or scale >= MIN_LEVEL_RATIO * self._levels[0].scale:
                level = _Level(scale, allowance, self._motion.empty_mask(), self._capacity(scale))
                self._levels.insert(0, level)
        self._quarter_turns = 0
        self._rotation_known = False
        self._changed_frames = 0
        self._faces: list[FaceBox] = []

    def detect(self, picture: Picture) -> list[FaceBox]:
        """The frame's faces. One whose part of the frame did not change is the same object."""
        changed = self._motion.changes(picture)
        found = []
        for face in self._faces:
            moved = changed[self._motion.cells(face.box(self.size))].any()
            found += self._follow(picture, face) if moved else [face]
        found = distinct(found)
        for level in self._levels:
            level.pending |= changed
            for face in found:
                level.pending[self._motion.cells(face.box(self.size))] = False
        for proposal in distinct(self._propose(picture, found)):
            if not any(map(proposal.overlaps, found)):
                found = distinct(found + self._confirm(picture, proposal, found))
        if changed.any() and not self._rotation_known:
            found = self._try_rotations(picture, found)
        self._faces = found
        return found

    def _follow(self, picture: Picture, face: FaceBox) -> list[FaceBox]:
        again = refinement.redetect(self._detector, picture, face)
        if again and again.score >= refinement.MIN_SCORE:
            return [again]
        nearby = refinement.detect_around(self._detector, picture, face, FOLLOWING_SIZE)
        return [each for proposal in nearby[:2] for each in self._confirm(picture, proposal, [])]

    def _propose(self, picture: Picture, found: list[FaceBox]) -> list[FaceBox]:
        proposed = []
        largest = max((face.size for face in found), default=0)
        for index, level in enumerate(self._levels):
            level.credit = min(level.credit + level.allowance, self._capacity(level.scale))
            coarser = self._levels[index + 1 :]
            needless = coarser and largest * coarser[0].scale >= SUFFICIENT_SIZE
            if not level.pending.any() or (needless and not self._everyone):
                continue
            regions = self._motion.regions(level.pending)
            cost = sum(map(_area, regions)) * level.scale**2
            if cost > level.credit:
                continue
            level.credit -= cost
            level.pending[:] = False
            for region in regions:
                proposed += proposals.propose(
                    self._detector, picture, level.scale, self._quarter_turns, region
                )
                left, top, right, bottom = region
                if max(right - left, bottom - top) * level.scale <= TILE - 2 * proposals.MARGIN:
                    # Within one tile the detector finds faces of every size.
                    cells = self._motion.cells((left, top, right - left, bottom - top))
                    for other in coarser:
                        other.pending[cells] = False
        return sorted(proposed, key=lambda face: -face.score)

    def _confirm(self, picture: Picture, proposal: FaceBox, found: list[FaceBox]) -> list[FaceBox]:
        """Most proposals in a video are false, so other rotations are tried only on a real face."""
        face = refinement.redetect(self._detector, picture, proposal)
        if not face or not refinement.passes(picture, proposal, face):
            return []
        if face.score < refinement.UPRIGHT_SCORE and not self._rotation_known:
            face = refinement.confirm(self._detector, picture, proposal, found)
        return [face] if face and face.size >= MIN_SIZE else []

    def _try_rotations(self, picture: Picture, found: list[FaceBox]) -> list[FaceBox]:
        """A clip may be stored sideways or upside down with no metadata that says so."""
        if not found and self._changed_frames % ROTATION_PERIOD == 0:
            scale = min(proposals.SIDES[1] / max(self.size), 1)
            found = self._finder.search(picture, scale, ALL_ROTATIONS[1:], [])
        self._changed_frames += 1
        for face in found:
            if face.score >= refinement.UPRIGHT_SCORE:
                self._quarter_turns, self._rotation_known = face.quarter_turns, True
        return found

    def _capacity(self, scale: float) -> float:
        return self.size[0] * self.size[1] * scale**2 + 1


def _area(region: Region) -> int:
    left, top, right, bottom = region
    return (right - left) * (bottom - top)
