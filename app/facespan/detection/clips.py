"""The faces of an uploaded video."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from facespan.detection.faces import DOMINANCE, Face, FaceFinder
from facespan.detection.selection import MAX_KEPT
from facespan.detection.tracking import MAX_PAUSE, STEP, IdentityCheck, Track, Tracker
from facespan.errors import TooLarge
from facespan.media.picture import Picture
from facespan.settings import Limits

if TYPE_CHECKING:
    from facespan.media.video import Video

# Even a short clip is searched this many times, so that each kept face is the better of two.
MIN_SEARCHES = 2 * MAX_KEPT
# Bounds the work on a long clip. The default limit of ten minutes is searched at the full rate.
MAX_SEARCHES = 3000


def track_faces(
    video: "Video",
    finder: FaceFinder,
    identity: IdentityCheck | None = None,
    *,
    everyone: bool = False,
) -> list[Track]:
    """Each appearance of a person, in order of time.

    Unless `everyone` is wanted, searches grow further apart for as long as a face stays in view.
    """
    longest_step = video.duration / MIN_SEARCHES
    step = max(
        min(STEP if video.has_frame_rate else 0, longest_step), video.duration / MAX_SEARCHES
    )
    tracker = Tracker(finder, identity, everyone=everyone, step=step)
    tracks: dict[int, Track] = {}
    for time, picture in video.frames(step / 2):
        if reports := tracker.update(time, picture):
            tracks |= {track.id: track for track in reports}
            _check_count(sum(len(track.faces) for track in tracks.values()), video.limits)
        video.skip_until(tracker.next_time)
        if not everyone and (since := tracker.in_view_since) is not None:
            video.skip_until(time + min((time - since) / 2, longest_step, MAX_PAUSE / 2))
    tracks |= {track.id: track for track in tracker.finish()}
    return sorted(tracks.values(), key=lambda track: (track.start, track.id))


def main_faces(tracks: Sequence[Track]) -> list[Face]:
    """A few faces, in order of time, of whoever is dominant in the clip at each moment.

    If that is mostly no one, the clip counts as a group photo. The result is then one face of each
    person in the largest group, most prominent first, and all with the same time.
    """

    rivals: dict[Face, list[Face]] = {}
    for track in tracks:
        companions = list(filter(track.seen_with, tracks))
        for face in track.faces:
            present = (each for each in companions if each.start <= _time(face) <= each.end)
            rivals[face] = [_nearest_in_time(each, face) for each in present]
    kept = sorted(rivals, key=_time)
    leading = [f for f in kept if all(f.prominence >= other.prominence for other in rivals[f])]
    dominant = [
        face
        for face in leading
        if all(face.prominence >= DOMINANCE * other.prominence for other in rivals[face])
    ]
    if 2 * len(dominant) > len(leading) or not kept:
        return [dominant[index] for index in _evenly_spaced(len(dominant), MAX_KEPT)]
    first = max(leading or kept, key=lambda face: (face not in dominant, len(rivals[face])))
    group = sorted([first, *rivals[first]], key=lambda face: -face.prominence)
    return [replace(face, time=first.time) for face in group]


def evenly_spaced_frames(video: "Video") -> Iterator[tuple[float, Picture]]:
    """Frames and their times, for a clip that is already cropped to the face."""
    wanted = video.times[_evenly_spaced(len(video.times), MIN_SEARCHES)]
    for time, picture in video.frames():
        yield time, picture
        if not len(wanted := wanted[wanted > time]):
            return
        video.skip_until(wanted[0])


def _time(face: Face) -> float:
    return face.time or 0


def _nearest_in_time(track: Track, face: Face) -> Face:
    return min(track.faces, key=lambda other: abs(_time(other) - _time(face)))


def _evenly_spaced(length: int, count: int) -> list[int]:
    return list(np.linspace(0, length - 1, min(length, count)).round().astype(int))


def _check_count(faces: int, limits: Limits) -> None:
    if faces > limits.max_samples:
        raise TooLarge(
            f"A set may have {limits.max_samples} samples, and this video has more. "
            "Send a part of it, or raise FACESPAN_MAX_SAMPLES.",
            setting="FACESPAN_MAX_SAMPLES",
            limit=limits.max_samples,
        )
