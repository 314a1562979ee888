"""Follow faces through a stream of frames, and keep the best of each appearance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from facespan.detection import faces
from facespan.detection.boxes import FaceBox
from facespan.detection.faces import DETAILED_SIZE, Face, FaceFinder, TrackSpan
from facespan.detection.scene import SceneDetector
from facespan.detection.selection import Appearance, BestFaces
from facespan.media.picture import Picture

Vector = NDArray[np.float32]

# Seconds between searches. A passer-by's face shows for about half a second.
STEP = 0.2
# A track ends when its face has not been seen for this many seconds.
MAX_GAP = 2.0
# At a low frame rate a track goes on from frame to frame, unless they are this many seconds apart.
MAX_PAUSE = 10.0
# How far a face may have moved, in its own sizes: at once, and further for each second unseen.
REACH, SPEED = 1.0, 6.0
# Two templates that correlate this well are of one person, and nothing needs to be embedded.
SAME_LOOK = 0.9
# Without an embedder, a face that correlates less than this with the last one is another person.
SIMILAR_LOOK = 0.5
# An unclear face in the place of a lost one is most likely that person turning away. It is a
# person of its own only if it stays for this many seconds.
TURNING_SECONDS = 1.0
# Containers round the time of a frame, most to a millisecond.
ROUNDING_SECONDS = 0.002


@dataclass(frozen=True)
class IdentityCheck:
    """Two faces may be one person if the cosine of their vectors is at least `min_cosine`."""

    embed: Callable[[Face], Vector]
    min_cosine: float


@dataclass(frozen=True)
class Track:
    """One person's continuous appearance, as far as it is known."""

    id: int
    start: float
    end: float
    faces: list[Face]
    """The best and most varied ones, in order of time."""
    ended: bool


class _Sighting:
    """A face in one frame. It is aligned and embedded only if that is needed."""

    def __init__(self, picture: Picture, box: FaceBox, align: Callable[[], Face]) -> None:
        self.box, self._align = box, align
        self.appearance = Appearance.of(faces.chip(picture, box), box.score)
        self._face: Face | None = None
        self.vector: Vector | None = None

    @property
    def face(self) -> Face:
        self._face = self._face or self._align()
        return self._face

    def embedded(self, identity: IdentityCheck) -> Vector:
        if self.vector is None:
            self.vector = _unit(identity.embed(self.face))
        return self.vector


@dataclass(eq=False)
class _OpenTrack:
    start: float
    end: float
    box: FaceBox
    anchor: Appearance
    """The last face whose identity was checked. Faces that look like it need no check."""
    anchor_face: Face
    reportable_at: float
    """The time from which it counts as a person without ever being clear."""
    anchor_vector: Vector | None = None
    vector_sum: Vector | None = None
    id: int | None = None
    """Given when the track is first reported."""
    best: BestFaces = field(default_factory=BestFaces)
    changed: bool = False


class Tracker:
    """For one stream, on one thread. Its memory does not grow with the stream's length."""

    def __init__(
        self,
        finder: FaceFinder,
        identity: IdentityCheck | None = None,
        *,
        everyone: bool = True,
        step: float = STEP,
        crop_side: int | None = None,
    ) -> None:
        """Unless `everyone` is wanted, small faces behind a large one are not searched for."""
        self._finder, self._identity, self._everyone = finder, identity, everyone
        self._step, self._crop_side = step, crop_side
        self._ids = count(1)
        self._scene: SceneDetector | None = None
        self._tracks: list[_OpenTrack] = []
        self._last_time = -math.inf
        self.next_time = -math.inf
        """`update` ignores frames before this time."""

    @property
    def in_view_since(self) -> float | None:
        """When the newest of the faces in the last searched frame appeared."""
        visible = (track.start for track in self._tracks if track.end == self._last_time)
        return max(visible, default=None)

    def update(self, time: float, picture: Picture) -> list[Track]:
        """The tracks that are new, have better faces than before, or have just ended."""
        if time < self.next_time:
            return []
        seen_since = max(min(time - MAX_GAP, self._last_time), time - MAX_PAUSE)
        reports = self._close([track for track in self._tracks if track.end < seen_since])
        if self._scene is None or self._scene.size != picture.size:
            self._scene = SceneDetector(self._finder, picture.size, everyone=self._everyone)
        self._assign(time, picture, self._scene.detect(picture))
        reports += self._close([track for track in self._tracks if track.end < time - MAX_GAP])
        for track in self._tracks:
            if track.id is None and (track.best.has_clear or track.end >= track.reportable_at):
                track.id = next(self._ids)
            if track.id and track.changed:
                reports.append(_report(track, track.id, ended=False))
                track.changed = False
        self._last_time = time
        self.next_time = time
        if self._step and not any(track.start == time and not track.id for track in self._tracks):
            intervals = (time + ROUNDING_SECONDS) // self._step + 1
            self.next_time = intervals * self._step - ROUNDING_SECONDS
        return reports

    def finish(self) -> list[Track]:
        """End all tracks. The tracker can then take another stream, whose clock may start anew."""
        self._scene, self._last_time, self.next_time = None, -math.inf, -math.inf
        return self._close(self._tracks)

    def _close(self, tracks: list[_OpenTrack]) -> list[Track]:
        self._tracks = [track for track in self._tracks if track not in tracks]
        return [_report(track, track.id, ended=True) for track in tracks if track.id]

    def _assign(self, time: float, picture: Picture, boxes: list[FaceBox]) -> None:
        free = list(self._tracks)
        sightings = []
        for box in boxes:
            still = next((track for track in free if track.box is box), None)
            if still and still.best.is_full:
                still.end = time
                free.remove(still)
            elif not (sighting := self._sighting(time, picture, box)).appearance.is_flat:
                sightings.append(sighting)
        # Reported tracks choose first, and among them the nearest pairs.
        pairs = [
            (track, sighting, _distance(track.box, sighting.box))
            for track in free
            for sighting in sightings
        ]
        for track, sighting, distance in sorted(pairs, key=lambda pair: (not pair[0].id, pair[2])):
            within_reach = distance <= REACH + SPEED * (time - track.end)
            available = track in free and sighting in sightings
            if available and within_reach and self._is_same_person(track, sighting):
                _extend(track, time, sighting)
                free.remove(track)
                sightings.remove(sighting)
        for sighting in sightings:
            replaces = any(each.id and _distance(each.box, sighting.box) <= REACH for each in free)
            reportable_at = time + (TURNING_SECONDS if replaces else ROUNDING_SECONDS)
            track = _OpenTrack(
                time, time, sighting.box, sighting.appearance, sighting.face, reportable_at
            )
            _extend(track, time, sighting)
            self._tracks.append(track)

    def _sighting(self, time: float, picture: Picture, box: FaceBox) -> _Sighting:
        def align() -> Face:
            detailed = picture.with_detail(DETAILED_SIZE / box.size)
            return replace(self._finder.align(detailed, box, self._crop_side), time=time)

        return _Sighting(picture, box, align)

    def _is_same_person(self, track: _OpenTrack, sighting: _Sighting) -> bool:
        correlation = track.anchor.correlation(sighting.appearance)
        if correlation >= SAME_LOOK:
            return True
        if self._identity is None:
            return correlation >= SIMILAR_LOOK
        if track.anchor_vector is None or track.vector_sum is None:
            track.anchor_vector = track.vector_sum = _unit(self._identity.embed(track.anchor_face))
        # The last face follows a turning head, and the mean outlasts one poor frame.
        known = np.array([track.anchor_vector, _unit(track.vector_sum)])
        return bool((known @ sighting.embedded(self._identity)).max() >= self._identity.min_cosine)


def _extend(track: _OpenTrack, time: float, sighting: _Sighting) -> None:
    track.end, track.box = time, sighting.box
    if track.anchor.correlation(sighting.appearance) < SAME_LOOK or sighting.vector is not None:
        track.anchor, track.anchor_face = sighting.appearance, sighting.face
        if (vector := sighting.vector) is not None:
            track.anchor_vector = vector
            track.vector_sum = vector if track.vector_sum is None else track.vector_sum + vector
    if track.best.wants(sighting.appearance):
        track.best.add(sighting.appearance, sighting.face)
        track.changed = True


def _report(track: _OpenTrack, number: int, *, ended: bool) -> Track:
    span = TrackSpan(number, track.start, track.end)
    kept = [replace(face, track=span) for face in track.best.faces]
    return Track(number, track.start, track.end, kept, ended)


def _distance(before: FaceBox, after: FaceBox) -> float:
    """How far apart two faces are, in the larger one's sizes."""
    return math.dist(before.centre, after.centre) / max(before.size, after.size)


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)
