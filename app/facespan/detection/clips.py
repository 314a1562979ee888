"""The faces of an uploaded video."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from facespan.detection.faces import DOMINANCE, FACE_BYTES, Face, FaceFinder
from facespan.detection.selection import MAX_KEPT
from facespan.detection.tracking import MAX_PAUSE, STEP, IdentityCheck, Track, Tracker
from facespan.errors import TooLarge
from facespan.media.picture import ROUNDING_SECONDS, Picture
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
    held = 0
    for time, picture in video.frames(step / 2):
        if reports := tracker.update(time, picture):
            tracks |= {track.id: track for track in reports}
            count = sum(len(track.faces) for track in tracks.values())
            _check_count(count, video.limits)
            video.memory_budget.hold((count - held) * FACE_BYTES)
            held = count
        video.skip_until(tracker.next_time)
        if not everyone and (since := tracker.in_view_since) is not None:
            video.skip_until(time + min((time - since) / 2, longest_step, MAX_PAUSE / 2))
    tracks |= {track.id: track for track in tracker.finish()}
    video.memory_budget.hold(-held * FACE_BYTES)  # The caller counts those that it keeps.
    return sorted(tracks.values(), key=lambda track: (track.start, track.id))


def main_faces(tracks: Sequence[Track]) -> list[Face]:
    """A few faces, in order of time, of whoever is dominant in the clip at each moment.

    If that is mostly no one, the clip counts as a group photo. The result is then one face of each
    person in the largest group, most prominent first, and all with the same time.
    """
    by_id = {track.id: track for track in tracks}
    rivals: dict[Face, list[Face]] = {face: [] for track in tracks for face in track.faces}
    pairs = [
        (track, by_id[other]) for track in tracks for other in track.companions if other in by_id
    ]
    for track, other in pairs + [pair[::-1] for pair in pairs]:
        for face in track.faces:
            if other.start <= _time(face) <= other.end:
                rivals[face].append(_nearest_in_time(other, face))
    leads = {face: _lead(face, others) for face, others in rivals.items()}
    dominant = {face for face, lead in leads.items() if lead >= DOMINANCE}
    contested = [face for face, lead in leads.items() if 1 <= lead < DOMINANCE]
    if len(dominant) > len(contested) or not leads:
        return _shared_by_time(tracks, dominant)
    first = max(contested or leads, key=lambda face: len(rivals[face]))
    group = sorted([first, *rivals[first]], key=lambda face: -face.prominence)
    return [replace(face, time=first.time) for face in group]


def evenly_spaced_frames(video: "Video") -> Iterator[tuple[float, Picture]]:
    """Frames and their times, for a clip that is already cropped to the face."""
    wanted = video.times[_evenly_spaced(len(video.times), MIN_SEARCHES)]
    for time, picture in video.frames():
        yield time, picture
        if not len(wanted := wanted[wanted > time + ROUNDING_SECONDS]):
            return
        video.skip_until(wanted[0])


def _lead(face: Face, rivals: Sequence[Face]) -> float:
    """How many times as prominent a face is as the most prominent other one."""
    return min((face.prominence / other.prominence for other in rivals), default=math.inf)


def _shared_by_time(tracks: Sequence[Track], eligible: set[Face]) -> list[Face]:
    """At most MAX_KEPT of these faces, to which each track contributes by its time in view."""
    if not eligible:
        return []
    offers = [[face for face in track.faces if face in eligible] for track in tracks]
    ends = np.cumsum(
        [
            (track.end - track.start + STEP) * len(offer) / len(track.faces)
            for track, offer in zip(tracks, offers, strict=True)
        ]
    )
    moments = (np.arange(MAX_KEPT) + 0.5) / MAX_KEPT * ends[-1]
    counts = np.bincount(ends.searchsorted(moments), minlength=len(tracks))
    chosen = [
        offer[index]
        for offer, count in zip(offers, counts, strict=True)
        for index in _evenly_spaced(len(offer), count)
    ]
    return sorted(chosen, key=_time)


def _time(face: Face) -> float:
    return face.time or 0


def _nearest_in_time(track: Track, face: Face) -> Face:
    return min(track.faces, key=lambda other: abs(_time(other) - _time(face)))


def _evenly_spaced(length: int, count: int) -> list[int]:
    return list(np.linspace(0, length - 1, min(length, count)).round().astype(int))


def _check_count(faces: int, limits: Limits) -> None:
    if faces > limits.max_samples:
        fact = f"A set may have {limits.max_samples} samples, and this video has more."
        raise TooLarge.over("max_samples", limits.max_samples, fact, "Send a part of it")
