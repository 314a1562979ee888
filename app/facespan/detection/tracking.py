"""Follow faces from frame to frame, and keep the best of each for every stretch of time."""

import math
from dataclasses import dataclass, field

import cv2

from facespan.detection.faces import Face
from facespan.detection.yunet import SCORE_POWER
from facespan.models.chip import INNER_FACE

# The detector scores the back of a head, or a hand, up to 0.87 in the odd frame. A face that
# scores less than this has to be seen twice.
CLEAR_SCORE = 0.89
# How far a face may move between two sightings, in its own sizes.
REACH = 2.0


def frame_score(face: Face) -> float:
    """Higher for a surer and sharper face. It compares frames of one clip."""
    grey = cv2.cvtColor(face.chip[INNER_FACE], cv2.COLOR_RGB2GRAY)
    return float(face.score**SCORE_POWER * cv2.Laplacian(grey, cv2.CV_32F).std())


def is_clear(face: Face) -> bool:
    return face.score >= CLEAR_SCORE


@dataclass
class _Track:
    last: Face
    seen_at: float
    sightings: int = 0
    best: list[Face] = field(default_factory=list)
    """One clear face for each stretch or, until there is one, the best glimpse."""
    stretch_end: float = -math.inf


class Tracks:
    """A glimpse says little about who it is, so it counts only if its track has nothing better."""

    def __init__(self, stretch: float, patience: float) -> None:
        """A track ends when its face has not been seen for `patience` seconds."""
        self._stretch, self._patience = stretch, patience
        self._open: list[_Track] = []
        self._ended: list[Face] = []

    def add(self, time: float, faces: list[Face], *, after_cut: bool) -> None:
        """After a cut, someone else may be in the same place, so a new stretch starts."""
        free = [track for track in self._open if time - track.seen_at <= self._patience]
        self._ended += _kept([each for each in self._open if time - each.seen_at > self._patience])
        if after_cut:
            for track in free:
                track.stretch_end = -math.inf
        self._open = []
        for face in faces:
            steps = [_step(track.last, face) for track in free]
            near = steps and min(steps) <= REACH
            track = free.pop(steps.index(min(steps))) if near else _Track(face, time)
            self._extend(track, time, face)
            self._open.append(track)
        self._open += free

    def faces(self) -> list[Face]:
        return self._ended + _kept(self._open)

    def _extend(self, track: _Track, time: float, face: Face) -> None:
        track.last, track.seen_at = face, time
        track.sightings += 1
        if not track.best or (is_clear(face) and not is_clear(track.best[-1])):
            track.best, track.stretch_end = [face], time + self._stretch
        elif is_clear(face) and time >= track.stretch_end:
            track.best.append(face)
            track.stretch_end = time + self._stretch
        elif is_clear(face) == is_clear(track.best[-1]):
            track.best[-1] = max(track.best[-1], face, key=frame_score)


def _kept(tracks: list[_Track]) -> list[Face]:
    return [face for each in tracks for face in each.best if each.sightings > 1 or is_clear(face)]


def _step(before: Face, after: Face) -> float:
    """How far apart two faces are, in the smaller one's sizes."""
    size = min(max(before.box[2:]), max(after.box[2:]))
    return math.dist(before.landmarks.mean(axis=0), after.landmarks.mean(axis=0)) / max(size, 1)
