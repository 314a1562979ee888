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
# The back of a head can pass for an unclear face in a few frames, so a track with no clear face
# needs this many sightings, with gaps of at most this many seconds.
MIN_SIGHTINGS, MAX_TENTATIVE_GAP = 4, 0.5
# How far a face may have moved, in its own sizes: at once, and further for each second unseen.
REACH, SPEED = 1.0, 6.0
# Two templates that correlate this well are of one person, and nothing needs to be embedded.
SAME_TEMPLATE = 0.9
# A face that correlates less than this with the one before may be another person.
SIMILAR_TEMPLATE = 0.5
# A similar face that is not worth keeping is taken on trust for this many seconds after a check.
TRUST_SECONDS = 1.0
# Two clear faces of one appearance are far more alike than two photos of one person, so their
# cosine has to exceed `min_cosine` by this share of the rest of the way to 1.
CLEAR_MARGIN = 0.25
# An unclear face that fails the identity check is most likely the same person, turned away or
# blurred. It continues the track, without being kept, for this many seconds after the last pass.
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
    checked_at: float
    verified_at: float
    last: Appearance
    anchor_vector: Vector | None = None
    vector_sum: Vector | None = None
    id: int | None = None
    """Given when the track is first reported."""
    best: BestFaces = field(default_factory=BestFaces)
    changed: bool = False
    sightings: int = 0

    @property
    def is_person(self) -> bool:
        return self.sightings >= MIN_SIGHTINGS or self.best.has_clear

    def move(self, time: float, box: FaceBox) -> None:
        self.end, self.box = time, box
        self.sightings += 1

    def reaches(self, time: float, box: FaceBox) -> bool:
        return _distance(self.box, box) <= REACH + SPEED * (time - self.end)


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
        reports = self._close([track for track in self._tracks if self._is_lost(track, time)])
        if self._scene is None or self._scene.size != picture.size:
            self._scene = SceneDetector(self._finder, picture.size, everyone=self._everyone)
        self._assign(time, picture, self._scene.detect(picture))
        for track in self._tracks:
            if track.id is None and track.is_person:
                track.id = next(self._ids)
            if track.id and track.changed:
                reports.append(_report(track, track.id, ended=False))
                track.changed = False
        # While something may be a face but is not yet known to be, the rate is doubled.
        in_doubt = self._scene.near_misses or any(
            not track.id for track in self._tracks if track.end == time
        )
        step = self._step / 2 if in_doubt else self._step
        self._last_time = self.next_time = time
        if step:
            self.next_time = ((time + ROUNDING_SECONDS) // step + 1) * step - ROUNDING_SECONDS
        return reports

    def finish(self) -> list[Track]:
        """End all tracks. The tracker can then take another stream, whose clock may start anew."""
        self._scene, self._last_time, self.next_time = None, -math.inf, -math.inf
        return self._close(self._tracks)

    def _is_lost(self, track: _OpenTrack, time: float) -> bool:
        if track.end == self._last_time:
            return time - track.end > MAX_PAUSE
        return time - track.end > (MAX_GAP if track.id else MAX_TENTATIVE_GAP)

    def _close(self, tracks: list[_OpenTrack]) -> list[Track]:
        self._tracks = [track for track in self._tracks if track not in tracks]
        return [_report(track, track.id, ended=True) for track in tracks if track.id]

    def _assign(self, time: float, picture: Picture, boxes: list[FaceBox]) -> None:
        free = list(self._tracks)
        sightings = []
        for box in boxes:
            still = next((track for track in free if track.box is box), None)
            if still and still.best.is_full:
                still.end = still.verified_at = time
                free.remove(still)
            elif not (sighting := self._sighting(time, picture, box)).appearance.is_flat:
                sightings.append(sighting)
        # Reported tracks choose first, and among them the nearest pairs.
        pairs = [(t, each) for t in free for each in sightings if t.reaches(time, each.box)]
        pairs.sort(key=lambda pair: (not pair[0].id, _distance(pair[0].box, pair[1].box)))
        for track, sighting in pairs:
            available = track in free and sighting in sightings
            if available and self._is_same_person(track, time, sighting):
                _extend(track, time, sighting)
                free.remove(track)
                sightings.remove(sighting)
        for track, sighting in pairs:
            turning = (
                not sighting.appearance.is_clear and time - track.verified_at <= TURNING_SECONDS
            )
            if turning and track in free and sighting in sightings:
                track.move(time, sighting.box)
                free.remove(track)
                sightings.remove(sighting)
        for sighting in sightings:
            track = _OpenTrack(
                start=time,
                end=time,
                box=sighting.box,
                anchor=sighting.appearance,
                anchor_face=sighting.face,
                checked_at=time,
                verified_at=time,
                last=sighting.appearance,
            )
            _extend(track, time, sighting)
            self._tracks.append(track)

    def _sighting(self, time: float, picture: Picture, box: FaceBox) -> _Sighting:
        def align() -> Face:
            detailed = picture.with_detail(DETAILED_SIZE / box.size)
            return replace(self._finder.align(detailed, box, self._crop_side), time=time)

        return _Sighting(picture, box, align)

    def _is_same_person(self, track: _OpenTrack, time: float, sighting: _Sighting) -> bool:
        appearance, no_gap = sighting.appearance, track.end == self._last_time
        if no_gap and track.anchor.correlation(appearance) >= SAME_TEMPLATE:
            return True
        similar = track.last.correlation(appearance) >= SIMILAR_TEMPLATE
        if self._identity is None:
            return similar
        trusted = no_gap and similar and time - track.checked_at < TRUST_SECONDS
        if trusted and not track.best.wants(appearance):
            return True
        if track.anchor_vector is None or track.vector_sum is None:
            track.anchor_vector = track.vector_sum = _unit(self._identity.embed(track.anchor_face))
        # The last face follows a turning head, and the mean outlasts one poor frame.
        known = np.array([track.anchor_vector, _unit(track.vector_sum)])
        needed = self._identity.min_cosine
        if appearance.is_clear and track.anchor.is_clear:
            needed += CLEAR_MARGIN * (1 - needed)
        return bool((known @ sighting.embedded(self._identity)).max() >= needed)


def _extend(track: _OpenTrack, time: float, sighting: _Sighting) -> None:
    track.move(time, sighting.box)
    track.verified_at, track.last = time, sighting.appearance
    if (vector := sighting.vector) is not None:
        track.anchor, track.anchor_vector, track.checked_at = sighting.appearance, vector, time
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
