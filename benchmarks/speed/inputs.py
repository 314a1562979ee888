"""The benchmark's inputs. Another seed gives other people and other vectors."""

import io
import random
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
import orjson
from numpy.typing import NDArray
from PIL import Image

from testkit import datasets
from testkit.embeddings import CACHE
from testkit.files import frames_of, scene

PHONE_SIZE = (4000, 3000)
SENSOR_NOISE = 3  # Grey levels. Without it the file would be smaller, and quicker, than a phone's.
DIMENSION, PHOTOS = 128, 10

CAMERA_SIZE, CAMERA_RATE, CAMERA_NOISE = (1280, 720), 25, 2
VISITS, VISIT_SECONDS, EMPTY_SECONDS = 4, 5, 10
# 2 Mbit/s at a constant rate, no B-frames, and a key frame every two seconds.
CAMERA_ENCODING = {
    "preset": "veryfast",
    "x264-params": "bitrate=2000:vbv-maxrate=2000:vbv-bufsize=2000:nal-hrd=cbr:bframes=0:"
    "keyint=50:scenecut=0",
}


def people(seed: int) -> dict[str, list[Path]]:
    everyone = list(datasets.lfw_sets().items())
    random.Random(seed).shuffle(everyone)
    return dict(everyone)


def phone_photo(photo: Path | bytes) -> bytes:
    """A 12-megapixel JPEG of the same face."""
    width, height = PHONE_SIZE
    frame = scene(PHONE_SIZE, (photo, (width - height) // 2, 0, height))
    noise = np.random.default_rng(0).normal(0, SENSOR_NOISE, (height, width, 1)).astype(np.int16)
    file = io.BytesIO()
    pixels = (np.asarray(frame) + noise).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(file, "JPEG", quality=90)
    return file.getvalue()


def visitors(seed: int) -> list[Path]:
    """A webcam clip of each person who appears in `camera_minute`."""
    everyone = sorted((datasets.DATA / "webcam/live").iterdir())
    return [min(everyone[(seed + visit) % len(everyone)].iterdir()) for visit in range(VISITS)]


def camera_minute(seed: int) -> Path:
    """A minute of a room, encoded as a camera does. It is kept between runs."""
    file = CACHE / f"camera-minute-{seed}.mp4"
    if not file.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with av.open(unfinished := file.with_suffix(".part"), "w", format="mp4") as container:
            stream = container.add_stream("libx264", CAMERA_RATE, CAMERA_ENCODING)
            stream.width, stream.height = CAMERA_SIZE
            for pixels in _room_with(visitors(seed)):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
            container.mux(stream.encode())
        unfinished.rename(file)
    return file


def _room_with(webcam_clips: list[Path]) -> Iterator[NDArray[np.uint8]]:
    """Frames with sensor noise. In a third of them, one of the clips is set in."""
    rng = np.random.default_rng(0)
    room = cv2.resize(rng.integers(60, 200, (18, 32, 3), np.uint8), CAMERA_SIZE)
    noises = rng.normal(0, CAMERA_NOISE, (7, *room.shape[:2], 1)).astype(np.int16).repeat(3, 3)
    for frames in map(frames_of, webcam_clips):
        length = VISIT_SECONDS * CAMERA_RATE
        for index in range(-EMPTY_SECONDS * CAMERA_RATE, length):
            view = room.copy()
            if index >= 0:
                view[120:600, 320:960] = frames[index * len(frames) // length]
            yield cv2.add(view, noises[index % len(noises)], dtype=cv2.CV_8U)


def vectors(seed: int, subject: int, count: int, draw: int = 0) -> NDArray[np.float32]:
    """Samples from the subject's own three directions, which are about equally strong."""
    directions = np.random.default_rng([seed, subject]).standard_normal((3, DIMENSION), np.float32)
    noise = np.random.default_rng([seed, subject, draw + 1]).standard_normal(
        (count, DIMENSION), np.float32
    )
    return directions[np.arange(count) % 3] + 0.3 * noise


def write_gallery(file: Path, seed: int, subjects: int) -> Path:
    """What `import` takes."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    with file.open("wb") as lines:
        for subject in range(subjects):
            line = {"subject": f"s{subject}", "vectors": vectors(seed, subject, PHOTOS)}
            lines.write(orjson.dumps(line, option=options))
    return file
