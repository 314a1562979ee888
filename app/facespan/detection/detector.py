"""The search for faces, in a photo and in a video's frames alike.

The first stage proposes faces in a reduced copy of a region. The second runs the network again on
an upright crop of each. This rejects false proposals, finds the face's rotation, and gives
landmarks that do not depend on the face's size or tilt in the picture.
"""

import cmath
import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import cv2
import numpy as np

from facespan.detection import geometry, scores
from facespan.detection.boxes import Box, FaceBox, distinct
from facespan.detection.proposals import tiles
from facespan.detection.yunet import YuNet
from facespan.media.exposure import brighten, middle
from facespan.media.picture import Picture
from facespan.models.files import ModelFiles

# Quarter turns to try: upright, the two ways in which a phone is held, and upside down.
ALL_ROTATIONS = (0, 1, 3, 2)
# Smaller faces, in original pixels, give vectors that say little about who they are.
MIN_SIZE = 16
# Bounds the work on a crowd: the proposals of one tile that go on to the second stage.
MAX_TILE_PROPOSALS, MAX_PROPOSALS = 128, 2000

CROP_SIDE = 128
# The face's size in a plain and in a mirrored crop. The network's errors depend on size and
# direction, so those of the two crops partly cancel.
PLAIN_SIZE, MIRRORED_SIZE = 104, 84
# A face that left its last place is sought at this size, so in a crop of three times its size.
NEARBY_SIZE = 42
# A face fills the picture when it takes this share of the longer side.
FRAME_FILLING = 0.75
# Rotations are compared by how far their score is below the top. That distance is multiplied by
# this unless the face is upright in the picture.
ROTATION_PENALTY = 1.5
# Refinement is repeated while it changes the face's tilt by more than this many radians.
TILT_TOLERANCE = 0.12
MAX_REFINEMENTS = 4


class Detector:
    """Thread-safe."""

    def __init__(self, models: ModelFiles) -> None:
        self.network = YuNet(models)

    def search(
        self,
        picture: Picture,
        scale: float,
        rotations: Iterable[int],
        known: list[FaceBox],
        region: Box | None = None,
        upright: Callable[[], list[FaceBox]] | None = None,
    ) -> list[FaceBox]:
        """New faces at one level. The largest face so far decides which rotation is searched.

        `upright` gives the proposals without a rotation, if the caller has started on them.
        """
        new: list[FaceBox] = []
        for quarter_turns in rotations:
            largest = max(known + new, key=lambda face: face.size, default=None)
            if largest is None or largest.quarter_turns == quarter_turns:
                if upright and not quarter_turns:
                    proposed = upright()
                else:
                    proposed = self.propose(picture, scale, quarter_turns, region)
                # A face found at its own rotation replaces the same face found sideways.
                new = distinct(self.confirm(picture, proposed, known)[0] + new)
        return new

    def propose(
        self, picture: Picture, scale: float, quarter_turns: int, region: Box | None
    ) -> list[FaceBox]:
        """Likely faces in the picture, or a region of it, when it is turned anticlockwise."""
        return [
            face.transformed(to_picture)
            for tile, to_picture in tiles(picture, scale, quarter_turns, region)
            for face in self.network.detect(tile)[:MAX_TILE_PROPOSALS]
        ]

    def propose_near(self, picture: Picture, face: FaceBox) -> list[FaceBox]:
        return self._detect_around(picture, face, NEARBY_SIZE)

    def confirm(
        self,
        picture: Picture,
        proposed: list[FaceBox],
        known: list[FaceBox],
        *,
        may_turn: bool = True,
        slack: float = 0,
        limit: int = MAX_PROPOSALS,
    ) -> tuple[list[FaceBox], list[FaceBox]]:
        """The new faces among the best proposals, and the near misses, which scored too low.

        With `may_turn`, each face's other rotations are tried until that of one face is certain.
        """
        faces: list[FaceBox] = []
        near_misses: list[FaceBox] = []
        proposed = sorted(proposed, key=lambda face: -face.score)[:limit]
        for proposal in map(FaceBox.steadied, distinct(known + proposed)[len(known) :]):
            face = plain = self.redetect(picture, proposal)
            if not (plain and _passes(picture, proposal, plain, slack)):
                # A face that is turned or lit from one side may score higher when it is mirrored.
                face = self.redetect(picture, proposal, mirrored=True)
            if face and _passes(picture, proposal, face, slack):
                if may_turn and not any(f.has_certain_rotation for f in (face, *known, *faces)):
                    face = self._best_rotation(picture, proposal, face)
                if _passes(picture, proposal, face, slack) and face.size >= MIN_SIZE:
                    faces.append(face)
            elif face and plain:
                near_misses.append(plain)
        return faces, near_misses

    def follow(self, picture: Picture, face: FaceBox) -> list[FaceBox]:
        """The faces at or near the place where one was in the frame before."""
        face = face.steadied()
        if (again := self.redetect(picture, face)) and _passes(picture, face, again):
            return [again]
        nearby = self.propose_near(picture, face)
        return self.confirm(picture, nearby, [], may_turn=False, slack=scores.FOLLOWING_SLACK)[0]

    def refine(self, picture: Picture, face: FaceBox) -> FaceBox:
        """The same face, with its landmarks averaged over two crops in which it is level."""
        estimates = [face]
        for attempt in range(MAX_REFINEMENTS):
            previous = estimates[-1]
            if estimate := self.redetect(picture, previous, mirrored=attempt % 2 == 0):
                estimates.append(estimate)
            if estimates[-1].tilt_from(previous.roll) < TILT_TOLERANCE:
                break
        first, second = estimates[-2:][0], estimates[-1]
        share = second.weight / (first.weight + second.weight)
        return replace(face, landmarks=(1 - share) * first.landmarks + share * second.landmarks)

    def redetect(
        self, picture: Picture, face: FaceBox, *, mirrored: bool = False
    ) -> FaceBox | None:
        """The best detection at the same place in an upright crop around `face`."""
        size = MIRRORED_SIZE if mirrored else PLAIN_SIZE
        return next(filter(face.overlaps, self._detect_around(picture, face, size, mirrored)), None)

    def _detect_around(
        self, picture: Picture, face: FaceBox, size: float, mirrored: bool = False
    ) -> list[FaceBox]:
        """All detections, best first, in an upright crop in which `face` is `size` pixels large."""
        factor = cmath.rect(size / face.size, -face.roll)
        to_crop = geometry.similarity(factor, face.centre, np.full(2, (CROP_SIDE - 1) / 2))
        pixels = geometry.warp(picture.pixels, picture.scale, to_crop, CROP_SIDE)
        pixels = brighten(pixels, middle(pixels))
        if mirrored:
            flipped = np.asarray(cv2.flip(pixels, 1), np.uint8)
            found = [each.mirrored(CROP_SIDE) for each in self.network.detect(flipped)]
        else:
            found = self.network.detect(pixels)
        to_picture = geometry.invert(to_crop)
        return [each.transformed(to_picture) for each in found]

    def _best_rotation(self, picture: Picture, proposal: FaceBox, face: FaceBox) -> FaceBox:
        """The best of a face's four rotations. If several are plausible, mirrored crops decide."""
        plausible = [face]
        for quarter_turns in ALL_ROTATIONS[1:]:
            rotated = replace(proposal, roll=proposal.roll + quarter_turns * math.pi / 2)
            if (other := self.redetect(picture, rotated)) and other.score >= scores.MIN_FACE:
                if other.has_certain_rotation:
                    return other
                plausible.append(other)

        def cost(face: FaceBox) -> float:
            mirrored = self.redetect(picture, face, mirrored=True)
            score = (face.score + (mirrored.score if mirrored else scores.MIN_PROPOSAL)) / 2
            return (scores.TOP - score) * (ROTATION_PENALTY if face.quarter_turns else 1)

        return min(plausible, key=cost) if len(plausible) > 1 else face


def _passes(picture: Picture, proposal: FaceBox, face: FaceBox, slack: float = 0) -> bool:
    """Whether the two stages' scores together are high enough for a face."""
    if face.quarter_turns:
        threshold = scores.MIN_ROTATED
    elif face.size > FRAME_FILLING * max(picture.size):
        threshold = scores.MIN_FRAME_FILLING
    else:
        threshold = scores.MIN_FACE
    return math.sqrt(proposal.score * face.score) >= threshold - slack
