"""What people would use instead: the DeepFace server, a loop over OpenCV's classes, or FAISS."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

import cv2
import faiss
import httpx
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from benchmarks.speed.timing import Call, busy_and_idle, median_of_each, once
from facespan.models.cards import default_card
from facespan.models.files import DETECTOR
from testkit.datasets import MODELS, lfw_singles
from testkit.live import START_SECONDS, free_port

DEEPFACE_VENV = Path(__file__).parents[2] / ".venv-deepface"
PLAIN_EMBEDDER = "face_recognition_sface_2021dec.onnx"
DETECTION_SIDE = 640  # YuNet is slow on more, and misses faces over about 300 pixels.
SEARCHES_A_SECOND = 5


def prepare_models(home: Path) -> Path:
    """Our two networks as both peers run them fastest: float32 weights, and one input."""
    folder = home / ".deepface" / "weights"
    folder.mkdir(parents=True)
    shutil.copy(MODELS / DETECTOR, folder)
    model = onnx.load(MODELS / default_card().file)
    graph = model.graph
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in list(graph.node):
        if node.op_type == "DequantizeLinear":
            levels, scales, zeros = (values[name].astype(np.float32) for name in node.input)
            blocks = (levels.reshape(*scales.shape, -1) - zeros[..., None]) * scales[..., None]
            values[node.output[0]] = blocks.reshape(levels.shape)
        elif node.op_type == "Reshape" and node.input[0] in values:
            values[node.output[0]] = values[node.input[0]].reshape(values[node.input[1]])
        else:
            continue
        graph.node.remove(node)
    used = dict.fromkeys(name for node in graph.node for name in node.input if name in values)
    inputs = [each for each in graph.input if each.name == "data"]
    del graph.initializer[:], graph.input[:]
    graph.initializer.extend(numpy_helper.from_array(values[name], name) for name in used)
    graph.input.extend(inputs)
    onnx.save(model, folder / PLAIN_EMBEDDER)
    return folder


class BareLoop:
    """On all of OpenCV's threads, with no tracking, no search and no decision."""

    def __init__(self, models: Path) -> None:
        assert cv2.getNumThreads() == cv2.getNumberOfCPUs(), "run it in a process of its own"
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._detector = cv2.FaceDetectorYN.create(str(models / DETECTOR), "", (320, 320), 0.6)
        self._embedder = cv2.FaceRecognizerSF.create(str(models / PLAIN_EMBEDDER), "")

    def photo(self, data: bytes) -> None:
        self._embed(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), limit=1)

    def video(self, file: Path) -> None:
        capture = cv2.VideoCapture(str(file))
        stride = round(capture.get(cv2.CAP_PROP_FPS) / SEARCHES_A_SECOND)
        for index, _ in enumerate(iter(capture.grab, False)):
            if index % stride == 0:
                self._embed(capture.retrieve()[1])

    def _embed(self, image: NDArray[np.uint8], limit: int | None = None) -> None:
        scale = min(1, DETECTION_SIDE / max(image.shape))
        small = cv2.resize(image, None, fx=scale, fy=scale) if scale < 1 else image
        self._detector.setInputSize(small.shape[1::-1])
        _, faces = self._detector.detect(small)
        for face in () if faces is None else faces[:limit]:
            self._embedder.feature(self._embedder.alignCrop(image, face / scale))


def photo_loop_seconds(models: Path, sets: Sequence[Sequence[bytes]]) -> float:
    loop = BareLoop(models)
    return median_of_each(lambda photos: list(map(loop.photo, photos)), sets)


def video_loop_seconds(models: Path, video: Path) -> float:
    """Without the time to start and to load the networks."""
    loop = BareLoop(models)
    loop.photo(lfw_singles()[0].read_bytes())
    return once(lambda: loop.video(video))


def faiss_seconds(
    photos: NDArray[np.float32], probes: NDArray[np.float32], top_k: int
) -> tuple[float, float]:
    """Every enrolled photo against each photo of a probe, when busy and after an idle moment."""
    flat = faiss.IndexFlatIP(photos.shape[-1])
    flat.add(photos.reshape(-1, flat.d))
    return busy_and_idle(partial(flat.search, k=top_k), list(probes))


class DeepFace:
    """Its REST server, with one worker: on threads it gives wrong answers."""

    def __init__(self, home: Path) -> None:
        self.port, self._home = free_port(), home
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False)

    def __enter__(self) -> Self:
        settings = {
            "DEEPFACE_HOME": str(self._home),
            "DEEPFACE_BACKEND_ENGINE": "onnx",
            "DEEPFACE_ONNX_PROVIDERS": "cpu",
            "DEEPFACE_DATABASE_TYPE": "sqlite",
            "DEEPFACE_CONNECTION_DETAILS": str(self._home / "deepface.db"),
            "ORT_DISABLE_TELEMETRY": "1",  # Its runtime would otherwise report to its makers.
        }
        app = "deepface.api.src.app:create_app()"
        command = [DEEPFACE_VENV / "bin" / "gunicorn", "--bind", f"127.0.0.1:{self.port}", app]
        with (self._home / "deepface.log").open("wb") as log:
            self.process = subprocess.Popen(
                command, env=os.environ | settings, stdout=log, stderr=log
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                self._http.get("/").raise_for_status()
                return self
            time.sleep(0.02)
        self.process.kill()
        raise RuntimeError(f"DeepFace did not start:\n{Path(log.name).read_text()[-3000:]}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def register(self, name: str, photos: Sequence[bytes]) -> list[Call]:
        return [self._call("/register", photo, img_name=name) for photo in photos]

    def search(self, photos: Sequence[bytes]) -> list[Call]:
        """It takes one photo a call."""
        return [self._call("/search", photo) for photo in photos]

    def _call(self, path: str, photo: bytes, **fields: str) -> Call:
        # It reads any text but "" as true, and would then refuse a photo whose face it misses.
        fields |= {"model_name": "SFace", "detector_backend": "yunet", "enforce_detection": ""}
        return Call.of(self._http, "POST", path, data=fields, files={"img": ("a.jpg", photo)})
