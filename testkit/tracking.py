"""Frames for the tracker, and the tracks that it makes of them."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from facespan.detection import geometry
from facespan.detection.faces import Face
from facespan.detection.tracking import Track, Tracker
from facespan.media.picture import Picture, Pixels


def tracks_of(tracker: Tracker, frames: Iterable[Pixels], rate: float) -> list[Track]:
    """Each track as it ended, in order of time."""
    reports = [
        report
        for index, frame in enumerate(frames)
        for report in tracker.update(index / rate, Picture.of(frame))
    ]
    return sorted((r for r in reports + tracker.finish() if r.ended), key=lambda r: r.start)


def in_place_of(room: Pixels, there: Face, frames: Sequence[Pixels], own: Face) -> list[Pixels]:
    """The head that is `own` in `frames`, moved into `room` to cover the face that is `there`."""
    size = room.shape[1], room.shape[0]
    move = geometry.fit(own.landmarks, there.landmarks)
    x, y, width, height = there.box
    head = np.zeros(room.shape[:2], np.float32)
    cv2.ellipse(head, ((x + width / 2, y + height / 2), (1.5 * width, 1.5 * height), 0), 1, -1)
    head = cv2.blur(head, (width // 8, width // 8))
    return [
        np.asarray(cv2.blendLinear(cv2.warpAffine(frame, move, size), room, head, 1 - head))
        for frame in frames
    ]


def small_and_dim(frames: Sequence[Pixels], scale: float) -> list[Pixels]:
    """As a distant camera shows them in poor light."""
    random = np.random.default_rng(0)
    small = (cv2.resize(f, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for f in frames)
    return [random.normal(0.4 * f, 3).clip(0, 255).astype(np.uint8) for f in small]
