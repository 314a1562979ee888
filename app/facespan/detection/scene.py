"""Detect faces in a video's frames, searching only where a face was or the picture changed."""

from collections.abc import Iterable
from dataclasses import dataclass

from facespan.detection import proposals, refinement
from facespan.detection.boxes import Box, FaceBox, distinct
from facespan.detection.faces import ALL_ROTATIONS, MIN_SIZE, SUFFICIENT_SIZE, FaceFinder
from facespan.detection.motion import Mask, MotionDetector, is_solid
from facespan.detection.proposals import Region
from facespan.media.picture import Picture, Size

# The pyramid, coarsest level first: its long side, and the pixels that it may search in a frame on
# average, with a face in view and without. A small change is searched at every level at once. When
# the whole picture keeps changing, the finer levels skip frames, so that the cost stays bounded.
LEVELS = (
    (116, 6000, 6000),
    (308, 100_000, 100_000),
    (640, 50_000, 70_000),
    (1280, 10_000, 100_000),
)
# Levels closer together than this ratio find the same faces.
MIN_LEVEL_RATIO = 1.3
# A region with a side of fewer pixels than this at some level is left to the finer levels.
MIN_REGION_SIDE = 32
# Thin changes, such as the outline of someone who stands, are searched once in this many frames.
THIN_CHANGE_PERIOD = 10
# Until a face shows which way is up, one in this many searches also tries another rotation.
ROTATION_PERIOD = 5
# A face that left its last place is sought at this size, in a crop of three times its size.
FOLLOWING_SIZE = 42
# A face that is being followed may score this much less than a new one.
FOLLOWING_SLACK = 0.06
# Below this score, a detection's tilt and rotation are mostly noise.
RELIABLE_SCORE = 0.85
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
        self, finder: FaceFinder, size: Size, ignore: Iterable[Box], *, everyone: bool
    ) -> None:
        self._finder, self._detector, self._everyone = finder, finder.detector, everyone
        self.size = size
        self._motion = MotionDetector(size, ignore)
        self._levels: list[_Level] = []
        """Finest first."""
        for side, allowance, idle_allowance in LEVELS:
            scale = min(side / max(size), 1)
            if not self._levels or scale >= MIN_LEVEL_RATIO * self._levels[0].scale:
                pending, credit = self._motion.empty_mask(), self._capacity(scale)
                self._levels.insert(0, _Level(scale, allowance, idle_allowance, pending, credit))
        self._thin_changes = self._motion.empty_mask()
        self._frames = self._rotation_searches = 0
        self._quarter_turns: int | None = None
        self._faces: list[FaceBox] = []
        self.near_misses: list[FaceBox] = []
        """The last frame's proposals that the second stage saw too, but with too low a score."""

    def detect(self, picture: Picture) -> list[FaceBox]:
        """The frame's faces. One whose part of the frame did not change is the same object."""
        changed = self._motion.changes(picture)
        doubtful, self.near_misses = self.near_misses, []
        found = []
        for face in self._faces:
            found += self._follow(picture, face) if changed[self._cells(face)].any() else [face]
        found = distinct(found)
        due = self._due(changed)
        for level in self._levels:
            level.pending |= due
            for face in found:
                level.pending[self._cells(face)] = False
        proposed = [each for face in doubtful for each in self._nearby(picture, face.levelled())]
        proposed = sorted(proposed + self._propose(picture, found), key=lambda face: -face.score)
        for proposal in distinct(proposed[:MAX_PROPOSALS]):
            if self._motion.is_watched(proposal.centre) and not any(map(proposal.overlaps, found)):
                found = distinct(found + self._confirm(picture, proposal, found))
        if self._quarter_turns is None:
            found = found or self._search_rotated(picture, due)
            certain = (face for face in found if face.score >= refinement.UPRIGHT_SCORE)
            self._quarter_turns = next((face.quarter_turns for face in certain), None)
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

    def _follow(self, picture: Picture, face: FaceBox) -> list[FaceBox]:
        face = face if face.score >= RELIABLE_SCORE else face.levelled()
        again = refinement.redetect(self._detector, picture, face)
        if again and refinement.passes(picture, face, again):
            return [again]
        return [
            each
            for proposal in self._nearby(picture, face)
            for each in self._confirm(picture, proposal, [], FOLLOWING_SLACK)
        ]

    def _nearby(self, picture: Picture, face: FaceBox) -> list[FaceBox]:
        return refinement.detect_around(self._detector, picture, face, FOLLOWING_SIZE)

    def _propose(self, picture: Picture, found: list[FaceBox]) -> list[FaceBox]:
        proposed = []
        largest = max((face.size for face in found), default=0)
        for index, level in enumerate(self._levels):
            allowance = level.allowance if found else level.idle_allowance
            level.credit = min(level.credit + allowance, self._capacity(level.scale))
            coarser = self._levels[index + 1 :]
            if coarser and not self._everyone and largest * coarser[0].scale >= SUFFICIENT_SIZE:
                continue
            for region in self._take_regions(level, MIN_REGION_SIDE / level.scale if index else 0):
                proposed += proposals.propose(
                    self._detector, picture, level.scale, self._quarter_turns or 0, region
                )
                if _area(region) * level.scale**2 <= proposals.SINGLE_PASS_PIXELS:
                    for other in coarser:  # One pass finds faces of every size.
                        other.pending[self._motion.cells(region)] = False
        return proposed

    def _take_regions(self, level: _Level, min_side: float) -> list[Region]:
        """The level's pending regions, if it has the credit for them all."""
        if not level.pending.any() or level.pending.mean() > level.credit / self._capacity(
            level.scale
        ):
            return []
        regions = self._motion.regions(level.pending)
        regions = [r for r in regions if min(r[2] - r[0], r[3] - r[1]) >= min_side]
        cost = sum(map(_area, regions)) * level.scale**2
        if cost > level.credit:
            return []
        level.credit -= cost
        level.pending[:] = False
        return regions

    def _confirm(
        self, picture: Picture, proposal: FaceBox, found: list[FaceBox], slack: float = 0
    ) -> list[FaceBox]:
        if proposal.score < RELIABLE_SCORE:
            proposal = proposal.levelled()
        face = refinement.redetect(self._detector, picture, proposal)
        if face and not refinement.passes(picture, proposal, face, slack):
            mirrored = refinement.redetect(self._detector, picture, proposal, mirrored=True)
            if not mirrored or not refinement.passes(picture, proposal, mirrored, slack):
                self.near_misses += [face] if mirrored else []
                return []
            face = mirrored
        if face is None or face.size < MIN_SIZE:
            return []
        # Most proposals in a video are false, so other rotations are tried only on a new face.
        if self._quarter_turns is None and face.score < refinement.UPRIGHT_SCORE and not slack:
            best = refinement.confirm(self._detector, picture, proposal, found)
            return [best if best and best.score >= RELIABLE_SCORE else face]
        return [face]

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
        lefts, tops, rights, bottoms = zip(*self._motion.regions(due), strict=True)
        region = min(lefts), min(tops), max(rights), max(bottoms)
        return self._finder.search(picture, scale, rotations, [], region)

    def _cells(self, face: FaceBox) -> tuple[slice, slice]:
        x, y, width, height = face.box(self.size)
        return self._motion.cells((x, y, x + width, y + height))

    def _capacity(self, scale: float) -> float:
        return self.size[0] * self.size[1] * scale**2 + 1


def _area(region: Region) -> int:
    left, top, right, bottom = region
    return (right - left) * (bottom - top)
