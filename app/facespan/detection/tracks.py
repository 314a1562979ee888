"""One person's track, and the test of whether a face continues it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facespan.detection.boxes import FaceBox
from facespan.detection.faces import Face, TrackSpan
from facespan.detection.selection import BestFaces, Signature

Vector = NDArray[np.float32]

# The observations that confirm a track, with a clear face and without. A damaged frame can show a
# clear face that is no one's, and the back of a head can pass for an unclear one in a few frames.
MIN_CLEAR_OBSERVATIONS, MIN_OBSERVATIONS = 2, 4
# How far a face may have moved, in its own sizes: at once, and further for each second unseen.
REACH, SPEED = 1.0, 6.0
# A change of size counts as a move of this many sizes for each factor of e.
GROWTH_WEIGHT = 2.0
# Signatures that correlate this well are of one person. Those of strangers reach about 0.85.
SAME_SIGNATURE = 0.9
# A face that correlates less than this with the one before may be another person.
SIMILAR_SIGNATURE = 0.5
# For this many seconds after one was embedded, a face needs no embedding if it is similar to the
# one before and not worth keeping.
EMBEDDING_PERIOD = 1.0
# Two clear faces of one appearance are far more alike than two photos of one person, so their
# cosine has to exceed `min_cosine` by this share of the rest of the way to 1.
CLEAR_MARGIN = 0.25
# An unclear face needs less only as far as its place speaks for it. At this distance from where the
# track was last seen, it needs the whole margin: in a crowd, some face there would pass by chance.
UNRELATED_DISTANCE = 2.5
# An unclear face that fails the identity check is most likely the same person, turned away or
# blurred. It continues the track, without being kept, for this many seconds after the last pass.
TURNING_SECONDS = 1.0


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
    companions: frozenset[int] = frozenset()
    """The older tracks that were seen in one frame with this one, and so are other people."""


class Observation:
    """A face in one frame. It is aligned and embedded only if that is needed."""

    def __init__(self, time: float, box: FaceBox, signature: Signature, align: Callable[[], Face]):
        self.time, self.box, self.signature = time, box, signature
        self._aligned: Face | Callable[[], Face] = align
        self.vector: Vector | None = None

    def aligned(self) -> Face:
        if not isinstance(self._aligned, Face):
            self._aligned = replace(self._aligned(), time=self.time)  # This frees the frame.
        return self._aligned

    def embedded(self, identity: IdentityCheck) -> Vector:
        if self.vector is None:
            self.vector = _unit(identity.embed(self.aligned()))
        return self.vector


class OpenTrack:
    """A track that may yet be continued."""

    def __init__(self, number: int, first: Observation) -> None:
        self.id, self.start = number, first.time
        self._anchor = first
        """The last face that was embedded, or else the first."""
        self._clear_anchor: Observation | None = None
        self._vector_sum: Vector | None = None
        self._best = BestFaces()
        self._observations = 0
        self._companions: set[int] = set()
        self.has_new_faces = False
        self.extend(first)

    @property
    def is_confirmed(self) -> bool:
        needed = MIN_CLEAR_OBSERVATIONS if self._best.has_clear else MIN_OBSERVATIONS
        return self._observations >= needed

    @property
    def wants_repeats(self) -> bool:
        """Whether a face that has not moved has yet to be checked, or would still be kept."""
        if not self._last.is_clear and self._best.has_clear:
            return False
        is_checked = self._anchor.signature.correlation(self._last) >= SAME_SIGNATURE
        return not (is_checked and self._best.is_full)

    def distance(self, box: FaceBox) -> float:
        """In sizes of the larger of the two faces. It includes the change of size."""
        moved = math.dist(self.box.centre, box.centre) / max(self.box.size, box.size)
        return math.hypot(moved, GROWTH_WEIGHT * math.log(box.size / self.box.size))

    def reaches(self, seen: Observation) -> bool:
        return self.distance(seen.box) <= REACH + SPEED * (seen.time - self.end)

    def matches(self, seen: Observation, identity: IdentityCheck | None, *, gap: bool) -> bool:
        """Whether the face is this person's. `gap` says that the track missed the last search."""
        near = self.reaches(seen)
        similar = near and self._last.correlation(seen.signature) >= SIMILAR_SIGNATURE
        if identity is None:
            return similar
        if near and not gap:
            # A face that is kept is vouched for by the anchor, never by another unchecked face.
            if self._anchor.signature.correlation(seen.signature) >= SAME_SIGNATURE:
                return True
            recent = seen.time - self._anchor.time < EMBEDDING_PERIOD
            if recent and similar and not self._best.wants(seen.signature):
                return True
        if seen.signature.is_clear and self._anchor.signature.is_clear:
            margin = CLEAR_MARGIN
        elif near:
            margin = CLEAR_MARGIN * min(self.distance(seen.box) / UNRELATED_DISTANCE, 1)
        else:  # Only a clear match is trusted across a jump, as after a cut.
            return False
        anchor, vector = self._anchor.embedded(identity), seen.embedded(identity)
        # An unclear anchor passed a lower bar, so it cannot vouch for a clear face by itself.
        witness = self._clear_anchor if seen.signature.is_clear else None
        if witness and witness.embedded(identity) @ vector < identity.min_cosine:
            return False
        if self._vector_sum is None:
            self._vector_sum = anchor
        # The anchor follows a turning head, and the mean outlasts one poor frame.
        cosine = max(anchor @ vector, _unit(self._vector_sum) @ vector)
        return bool(cosine >= identity.min_cosine + margin * (1 - identity.min_cosine))

    def may_be_turned_away(self, seen: Observation, *, gap: bool) -> bool:
        recent = seen.time - self._matched_at <= TURNING_SECONDS
        if seen.signature.is_clear or not recent or self.distance(seen.box) > REACH:
            return False
        return not gap or not self._best.has_clear  # A face that was never clear is often missed.

    def extend(self, seen: Observation) -> None:
        """Continue with a face that is this person's."""
        self.move(seen)
        self._matched_at, self._last = seen.time, seen.signature
        if (vector := seen.vector) is not None:
            self._anchor = seen
            self._vector_sum = vector if self._vector_sum is None else self._vector_sum + vector
        if self._anchor.signature.is_clear:
            self._clear_anchor = self._anchor
        if self._best.wants(seen.signature):
            self._best.add(seen.signature, seen.aligned())
            self.has_new_faces = True

    def move(self, seen: Observation) -> None:
        """Continue to a face's place, and keep nothing of it."""
        self.end, self.box = seen.time, seen.box
        self._observations += 1

    def stay(self, time: float) -> None:
        """Continue through a frame in which the face's part of the picture did not change."""
        self.end = self._matched_at = time

    def count_again(self) -> None:
        """The last frame stands for more than a moment, so it counts as two observations."""
        self._observations += 1

    def note_companions(self, visible: Iterable["OpenTrack"]) -> None:
        self._companions.update(other.id for other in visible if other.id < self.id)

    def report(self, *, ended: bool) -> Track:
        self.has_new_faces = False
        span = TrackSpan(self.id, self.start, self.end)
        faces = [replace(face, track=span) for face in self._best.faces]
        return Track(self.id, self.start, self.end, faces, ended, frozenset(self._companions))


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)
