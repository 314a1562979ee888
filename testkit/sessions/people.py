"""Honest people, played by the photos of Pointing'04.

A camera is a function from the current step to the frames of the next call.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import cycle
from pathlib import Path

from facespan.media.picture import Pixels
from facespan.models.chip import to_jpeg
from testkit import datasets
from testkit.sessions import pictures

Camera = Callable[[str], list[bytes]]

PEOPLE = range(1, 16)
TILTS = (-30, 0, 30)
PAN_STEP = 15
# A negative pan faces the right of the image, which is the person's own left.
SIDES = {"front": 0, "left": -1, "right": 1}
JPEG_QUALITY = 85


@cache
def poses(person: int, series: int, tilt: int = 0) -> dict[int, Path]:
    """By pan."""
    photos = (datasets.DATA / "pointing04" / f"Person{person:02}").glob(f"person??{series}*")
    by_pose = {datasets.pointing_pose(photo): photo for photo in photos}
    return {pan: by_pose[tilt, pan] for pan in range(-90, 91, PAN_STEP)}


def jpeg(pixels: Pixels) -> bytes:
    return to_jpeg(pixels, JPEG_QUALITY)


class Turner:
    """Turns by 15 degrees a frame towards the side that is asked for, and holds at `reach`.

    With a `disguise`, it is a recording that an attacker plays in step with the session.
    """

    def __init__(
        self,
        person: int,
        series: int,
        tilt: int = 0,
        *,
        reach: int = 60,
        disguise: str = "as it was",
    ) -> None:
        self._poses, self._disguise = poses(person, series, tilt), pictures.DISGUISES[disguise]
        self._reach = -reach if disguise in pictures.MIRRORING else reach
        self._pan = 0

    def __call__(self, step: str) -> list[bytes]:
        return [self.frame(step)]

    def frame(self, step: str) -> bytes:
        self._pan += max(-PAN_STEP, min(SIDES[step] * self._reach - self._pan, PAN_STEP))
        return jpeg(self._disguise(pictures.read(self._poses[self._pan])))


def looping(frames: Iterable[bytes], at_once: int = 1) -> Camera:
    """Plays the frames over and over, whatever the step is."""
    loop = cycle(frames)
    return lambda _: [next(loop) for _ in range(at_once)]


def sweeping(person: int, series: int, tilt: int = 0, *, reach: int = 90, start: int = 0) -> Camera:
    """A video of a turn from side to side, at a webcam's size. It begins `start` poses in."""
    pans = [*range(-reach, reach, PAN_STEP), *range(reach, -reach, -PAN_STEP)]
    photos = (poses(person, series, tilt)[pan] for pan in pans[start:] + pans[:start])
    return looping((jpeg(pictures.filling(pictures.read(photo))) for photo in photos), at_once=2)
