"""A few good, varied faces from a video."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

import cv2

from facespan.detection import proposals
from facespan.detection.faces import ALL_ROTATIONS, Face, FaceFinder, is_dominant
from facespan.detection.refinement import UPRIGHT_SCORE
from facespan.detection.tracking import Tracks, frame_score, is_clear
from facespan.errors import TooLarge
from facespan.media.images import PixelBudget
from facespan.media.picture import Picture, Pixels, resize
from facespan.settings import Limits

if TYPE_CHECKING:
    from facespan.media.video import Video

# Frames kept of one person's clip, each the best of two. More repeat the same poses.
KEPT, COMPARED = 8, 16
# Faces kept of each look when one person is wanted.
MAX_RIVALS = 8
# Seconds between looks while a face is sought: a passer-by's shows for about half a second.
STEP = 0.2
# Bounds the work on a long clip: at ten minutes the looks are 0.4 seconds apart.
MAX_LOOKS = 1500
# When everyone is wanted, each gives one face for a stretch of this many looks, or more in a long
# clip, and may be out of sight for as many.
LOOKS_IN_STRETCH, MAX_STRETCHES = 3, 100
# One look in this many is thorough: it adds the largest view, which costs twice the others
# together, and tries the other ways up, for a clip that is turned with no tag.
THOROUGH_PERIOD = 5
# While a face is smaller than this share of the frame, every look has the largest view.
SMALL_FACE = 0.04
# Frames are compared at this size, in 8-bit levels. Noise changes no pixel by as much as STILL;
# a cut changes the average one by more than CUT.
THUMBNAIL, STILL, CUT = (96, 96), 12, 8


@dataclass(frozen=True)
class _Look:
    time: float
    faces: list[Face]
    after_cut: bool


def extract_faces(
    data: bytes, limits: Limits, budget: PixelBudget, finder: FaceFinder, *, everyone: bool = False
) -> list[Face]:
    """The main face in a few frames or, with `everyone`, all who appear; in order of time.

    If no face stands out in most frames, the clip counts as a group photo: its best frame.
    """
    video = _open(data, limits, budget)
    step = max(min(STEP, video.last_time / COMPARED), video.last_time / MAX_LOOKS)
    looks = _looks(video, finder, step, everyone)
    if not everyone:
        return _main_faces(_adaptive_stride(video, looks, step))
    patience = LOOKS_IN_STRETCH * step
    tracks = Tracks(max(patience, video.last_time / MAX_STRETCHES), 2 * patience)
    for look in looks:
        tracks.add(look.time, look.faces, after_cut=look.after_cut)
        if look.faces and len(tracks.faces()) > limits.max_samples:
            raise TooLarge(
                f"A set may have {limits.max_samples} samples, and this video has more. "
                "Send a part of it, or raise FACESPAN_MAX_SAMPLES."
            )
    return sorted(tracks.faces(), key=lambda face: face.time or 0)


def evenly_spaced_frames(
    data: bytes, limits: Limits, budget: PixelBudget
) -> Iterator[tuple[float, Picture]]:
    """Evenly spaced frames and their times, for a clip that is all face."""
    video = _open(data, limits, budget)
    for time, picture in video.frames():
        yield time, picture
        video.skip(time, video.last_time / (COMPARED - 1))


def _open(data: bytes, limits: Limits, budget: PixelBudget) -> "Video":
    from facespan.media.video import Video  # FFmpeg takes memory that photos have no need of

    return Video(data, limits, budget)


def _looks(video: "Video", finder: FaceFinder, step: float, everyone: bool) -> Iterator[_Look]:
    """The faces in a frame every `step` seconds. An empty scene that stands still is skipped."""
    seen: Pixels | None = None
    faces: list[Face] = []
    count = way_up = 0
    thorough = False
    for time, picture in video.frames():
        video.skip(time, step)
        thumbnail = resize(picture.pixels, THUMBNAIL)
        change = cv2.absdiff(thumbnail, thumbnail if seen is None else seen)
        if thorough and not faces and change.max() < STILL:
            continue
        thorough = count % THOROUGH_PERIOD == 0
        small = any(max(face.box[2:]) < SMALL_FACE * max(picture.size) for face in faces)
        sides = proposals.sides(picture, zoom=1)[
            : None if thorough or small else len(proposals.SIDES) - 1
        ]
        found = finder.locate(picture, sides, (way_up,), everyone=everyone)
        if thorough and not found:
            turns = [quarters for quarters in ALL_ROTATIONS if quarters != way_up]
            found = finder.locate(picture, sides[:2], turns, everyone=everyone)
        way_up = next((face.quarter_turns for face in found if face.score >= UPRIGHT_SCORE), way_up)
        faces = [replace(face, time=time) for face in finder.align(picture, found)]
        seen, count = thumbnail, count + 1
        yield _Look(time, faces, after_cut=bool(change.mean() > CUT))


def _adaptive_stride(video: "Video", looks: Iterator[_Look], step: float) -> list[_Look]:
    """The looks that show a face. While one stays in view, they grow further apart."""
    showing: list[_Look] = []
    for _, run in groupby(looks, lambda look: bool(look.faces)):
        kept, stride = [], step
        for look in filter(lambda look: look.faces, run):
            kept.append(replace(look, faces=look.faces[:MAX_RIVALS]))
            video.skip(look.time, stride)
            stride = min(2 * stride, video.last_time / COMPARED)
        showing += [look for look in kept if len(kept) > 1 or any(map(is_clear, look.faces))]
    return showing


def _main_faces(looks: list[_Look]) -> list[Face]:
    if not looks:
        return []
    alone = [look for look in looks if is_dominant(look.faces)]
    if 2 * len(alone) <= len(looks):
        crowded = (look for look in looks if not is_dominant(look.faces))
        return max(crowded, key=lambda look: sum(map(frame_score, look.faces))).faces
    start, span = alone[0].time, alone[-1].time - alone[0].time
    parts: dict[int, list[Face]] = {}
    for look in alone:
        part = min(int(KEPT * (look.time - start) / (span or 1)), KEPT - 1)
        parts.setdefault(part, []).append(look.faces[0])
    return [max(faces, key=frame_score) for faces in parts.values()]
