"""Remember faces that never move before a fixed camera, such as pictures on a wall.

A picture's track ends whenever someone hides it for long enough. Once it is remembered, it starts
no further track for as long as its pixels are the same, which a person's never are again.
"""

from collections import Counter, deque

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection import geometry
from facespan.detection.boxes import FaceBox
from facespan.detection.tracks import OpenTrack
from facespan.media.picture import Picture

# A face's place is compared at this size, less a blur of this radius, which removes the lighting.
PATCH_SIDE, LIGHTING_RADIUS = 24, 2.0
# Two patches that correlate this well show the same pixels, but for noise. Within a second or two,
# a person who holds still for the camera falls below it.
UNCHANGED = 0.99
# A remembered picture needs less, so that it is still known in poorer light.
RECOGNISED = 0.97
# A face is remembered if its track lasted this many seconds, and it was unchanged in this share of
# the frames. In the others, someone may have hidden most of it.
MIN_SECONDS, MIN_SHARE = 0.5, 0.8
# The one that was seen longest ago is forgotten first.
MAX_REMEMBERED = 64

# Someone who walks past hides one side first. A blink or a word changes both.
SIDES = np.s_[:, : PATCH_SIDE // 2], np.s_[:, PATCH_SIDE // 2 :]


class Still:
    """The pixels at a face's place in one frame."""

    def __init__(self, picture: Picture, box: FaceBox) -> None:
        self._place = self._last_shown = box
        self._patch = self._cut(picture)
        self.frames = 1
        """How many frames of its track showed these pixels."""

    def is_shown(self, picture: Picture, box: FaceBox, correlation: float) -> bool:
        """Whether at least one side of the face has these pixels."""
        # The same box means that nothing moved there, so the frame need not be decoded.
        if box is not self._last_shown and box.overlaps(self._place):
            patch = self._cut(picture)
            if any(_correlation(patch[side], self._patch[side]) >= correlation for side in SIDES):
                self._last_shown = box
        return box is self._last_shown

    def _cut(self, picture: Picture) -> NDArray[np.float32]:
        middle = np.full(2, (PATCH_SIDE - 1) / 2)
        to_patch = geometry.similarity(PATCH_SIDE / self._place.size, self._place.centre, middle)
        pixels = geometry.warp(picture.pixels, picture.scale, to_patch, PATCH_SIDE)
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
        return np.asarray(grey - cv2.GaussianBlur(grey, (0, 0), LIGHTING_RADIUS), np.float32)


class Stills:
    """For one camera."""

    def __init__(self) -> None:
        self._remembered: deque[Still] = deque(maxlen=MAX_REMEMBERED)
        self._of_tracks: dict[OpenTrack, list[Still]] = {}
        """The most frequent still of each open track, and its latest."""
        self._frames: Counter[OpenTrack] = Counter()

    def remembers(self, picture: Picture, box: FaceBox) -> bool:
        for still in self._remembered:
            if still.is_shown(picture, box, RECOGNISED):
                self._remembered.remove(still)
                self._remembered.append(still)
                return True
        return False

    def observe(self, picture: Picture, track: OpenTrack) -> None:
        """Note whether the face of a track that is in view has changed."""
        self._frames[track] += 1
        stills = self._of_tracks.setdefault(track, [])
        if same := next((s for s in stills if s.is_shown(picture, track.box, UNCHANGED)), None):
            same.frames += 1
        else:
            most_frequent = sorted(stills, key=lambda still: still.frames)[-1:]
            stills[:] = [*most_frequent, Still(picture, track.box)]

    def close(self, track: OpenTrack) -> None:
        stills, needed = self._of_tracks.pop(track), MIN_SHARE * self._frames.pop(track)
        if track.end - track.start >= MIN_SECONDS:
            self._remembered += [still for still in stills if still.frames >= needed]


def _correlation(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    return float(np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) or 1))
