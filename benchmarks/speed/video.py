"""Find and name everyone in a video, beside a loop over OpenCV's own classes."""

import secrets
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.speed.peers import DETECTION_SIDE, PLAIN_EMBEDDER, prepare_models
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire, in_turns, once
from facespan.client.sets import body
from testkit.cameras.watcher import shell
from testkit.datasets import DATA, MODELS
from testkit.files import clip, frames_of
from testkit.live import Server

SIZE, RATE, SENSOR_NOISE = (1280, 720), 25, 2
VISITS, VISIT_SECONDS, EMPTY_SECONDS = 4, 5, 10
LOOP_RATE = 5


class BareVideoLoop:
    """In process, on all of OpenCV's threads, with no tracking, no search and no decision."""

    def __init__(self, models: Path) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        (detector,) = models.glob("face_detection_*")
        self._detector = cv2.FaceDetectorYN.create(str(detector), "", (320, 320), 0.6)
        self._embedder = cv2.FaceRecognizerSF.create(str(models / PLAIN_EMBEDDER), "")

    def embed(self, video: Path) -> list[np.ndarray]:
        capture, vectors = cv2.VideoCapture(str(video)), []
        stride = round(capture.get(cv2.CAP_PROP_FPS) / LOOP_RATE)
        for index in count():
            if not capture.grab():
                break
            if index % stride == 0:
                frame = capture.retrieve()[1]
                scale = DETECTION_SIDE / frame.shape[1]
                small = cv2.resize(frame, None, fx=scale, fy=scale)
                self._detector.setInputSize(small.shape[1::-1])
                _, faces = self._detector.detect(small)
                for face in () if faces is None else faces:
                    chip = self._embedder.alignCrop(frame, face / scale)
                    vectors.append(self._embedder.feature(chip))
        return vectors


def visitors(seed: int) -> list[Path]:
    people = sorted((DATA / "webcam/live").iterdir())
    return [min(people[(seed + visit) % len(people)].iterdir()) for visit in range(VISITS)]


def write_minute(file: Path, webcam_clips: list[Path]) -> Path:
    """A minute of a room in 720p with sensor noise. For a third of it, a webcam clip is set in."""
    random = np.random.default_rng(0)
    room = cv2.resize(random.integers(60, 200, (18, 32, 3), np.uint8), SIZE)
    noises = random.normal(0, SENSOR_NOISE, (7, SIZE[1], SIZE[0], 1)).astype(np.int16)

    def encoded(seconds: int, inset: list[Image.Image]) -> bytes:
        frames, length = [], seconds * RATE
        for index in range(length):
            scene = room.copy()
            if inset:
                scene[120:600, 320:960] = inset[index * len(inset) // length]
            noisy = (scene + noises[index % len(noises)]).clip(0, 255)
            frames.append(Image.fromarray(noisy.astype(np.uint8)))
        return clip(frames, "mpegts", rate=RATE, preset="veryfast", g=str(2 * RATE))

    empty = encoded(2, []) * (EMPTY_SECONDS // 2)  # Transport streams can be joined end to end.
    file.write_bytes(b"".join(empty + encoded(VISIT_SECONDS, frames_of(c)) for c in webcam_clips))
    return file


def races(folder: Path, seed: int) -> Iterator[Race]:
    loop, known = BareVideoLoop(prepare_models(folder)), visitors(seed)
    with Server(folder, models=MODELS) as server:
        gallery = server.client.gallery()
        for path in known:
            gallery.enroll(path.parent.name, path)

        def race(name: str, video: Path) -> Iterator[Race]:
            path = f"{gallery.path}/identify-all"
            call = Call.of(server.client.http, "POST", path, **body(files=video))
            words = "watch", video, "--camera"  # A new one each time, or nothing is recorded.
            upload, watch, bare = in_turns(
                lambda: once(lambda: Wire(server.port).send(call)),
                lambda: once(lambda: shell(folder, server)(*words, secrets.token_hex(4))),
                lambda: once(lambda: loop.embed(video)),
            )
            yield Race(f"identify-all in {name}", upload, {"bare video loop": bare})
            yield Race(f"watch {name}, with its start-up", watch, {"bare video loop": bare})

        minute = write_minute(folder / "minute.ts", known)
        named = {person.subject for person in gallery.identify_all(minute).people}
        assert named >= {path.parent.name for path in known}, named
        yield from race("a minute of 720p", minute)
        yield from race("walk_past.mp4", DATA / "video/walk_past.mp4")
