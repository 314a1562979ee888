"""Frames for the tracker, and the tracks that it makes of them."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from facespan.detection import geometry
from facespan.detection.faces import Face
from facespan.detection.tracking import Track, Tracker
from facespan.media.picture import Picture, Pixels, resize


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


def on_a_wall(photo: Pixels, side: int, passes: int) -> Iterator[Pixels]:
    """A picture that a figure crosses, hiding it for 25 frames. The light fades, and has noise."""
    random = np.random.default_rng(0)
    noise = random.normal(0, 4, (8, 360, 640, 3)).astype(np.int8)
    room = np.full((360, 640, 3), 170, np.uint8)
    room[60 : 60 + side, 320 - side // 2 :][:, :side] = resize(photo, (side, side))
    for number in range(passes):
        walk = [*range(20, 320, 25), *[320] * 25, *range(320, 640, 25)]
        for x in walk[:: -1 if number % 2 else 1]:
            frame = cv2.ellipse(room.copy(), ((x, 200), (140, 400), 0), (40, 50, 60), -1)
            yield cv2.addWeighted(
                frame, 1 - number / 10, noise[random.integers(8)], 1, 0, dtype=cv2.CV_8U
            )
