"""Real clips under the conditions in which liveness is hard to judge. Frames are RGB arrays."""

from functools import lru_cache
from pathlib import Path

import av
import cv2
import numpy as np

from facespan.detection.faces import FaceFinder
from facespan.media.picture import Picture, Pixels
from facespan.models.files import ModelFiles
from testkit.cameras import scenes
from testkit.datasets import MODELS

Frames = list[Pixels]
SECONDS = 3
SENSOR_NOISE = 4


def as_recorded(clip: Path) -> Frames:
    return scenes.frames_of(clip)[: SECONDS * scenes.RATE]


def sideways(clip: Path) -> Frames:
    return [np.ascontiguousarray(np.rot90(frame)) for frame in as_recorded(clip)]


def infrared(clip: Path) -> Frames:
    """The red channel alone, lit from the camera, with the exposure set for the middle."""
    red = np.array(as_recorded(clip))[..., 0]
    _, height, width = red.shape
    down, across = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    middle = red[:, height // 3 : -height // 3, width // 3 : -width // 3].mean()
    gain = ((1 - 0.27 * (down**2 + across**2)) * 140 / middle).astype(np.float32)
    return [cv2.cvtColor(frame, cv2.COLOR_GRAY2RGB) for frame in _noisy(list(red * gain))]


def near(clip: Path) -> Frames:
    """Zoomed in until the face, where it mostly is, takes five sixths of the height."""
    x, y, width, height = _usual_box(clip)
    zoom = 400 / height
    to_view = np.array([[zoom, 0, 320], [0, zoom, 240]])
    to_view[:, 2] -= zoom * np.array([x + width / 2, y + height / 2])
    return [
        cv2.warpAffine(frame, to_view, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        for frame in as_recorded(clip)
    ]


def on_the_wall(clip: Path) -> Frames:
    """One frame hangs on a wall, with a face of 80 pixels. Nothing changes but the noise."""
    zoom = 80 / _usual_box(clip)[3]
    frame = as_recorded(clip)[scenes.RATE]
    picture = cv2.resize(frame, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    wall = np.full((480, 640, 3), 200, np.uint8)
    wall[20 : 20 + picture.shape[0], 20 : 20 + picture.shape[1]] = picture
    return _noisy([wall] * 2 * scenes.RATE)


def write(path: Path, frames: Frames) -> Path:
    height, width, _ = frames[0].shape
    with av.open(path, "w") as container:
        stream = scenes.h264_stream(container, (width, height))
        for index, pixels in enumerate(frames):
            scenes.encode(container, stream, pixels, index)
        container.mux(stream.encode(None))
    return path


def _noisy(frames: Frames) -> Frames:
    rng = np.random.default_rng(0)
    noisy = (each + SENSOR_NOISE * rng.standard_normal(each.shape, np.float32) for each in frames)
    return [each.clip(0, 255).astype(np.uint8) for each in noisy]


@lru_cache
def _usual_box(clip: Path) -> np.ndarray:
    found = [_finder().find(Picture.of(frame)) for frame in as_recorded(clip)[::4]]
    return np.median([faces[0].box for faces in found if faces], axis=0)


@lru_cache
def _finder() -> FaceFinder:
    return FaceFinder(ModelFiles(MODELS))
