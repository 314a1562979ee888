"""What people would use instead: the DeepFace server, or a loop over OpenCV's own classes."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import cv2
import httpx
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from benchmarks.speed.timing import Call
from facespan.models.cards import default_card
from facespan.models.files import DETECTOR
from testkit.datasets import MODELS
from testkit.live import START_SECONDS, free_port

DEEPFACE_VENV = Path(__file__).parents[2] / ".venv-deepface"
PLAIN_EMBEDDER = "face_recognition_sface_2021dec.onnx"
DETECTION_SIDE = 640  # YuNet is slow on more, and misses faces over about 300 pixels.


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
    """In process, on all of OpenCV's threads, with no search and no decision."""

    def __init__(self, models: Path) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._detector = cv2.FaceDetectorYN.create(str(models / DETECTOR), "", (320, 320), 0.6)
        self._embedder = cv2.FaceRecognizerSF.create(str(models / PLAIN_EMBEDDER), "")

    def embed(self, photo: bytes) -> NDArray[np.float32]:
        image = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR)
        scale = min(1, DETECTION_SIDE / max(image.shape))
        small = cv2.resize(image, None, fx=scale, fy=scale) if scale < 1 else image
        self._detector.setInputSize(small.shape[1::-1])
        _, faces = self._detector.detect(small)
        return self._embedder.feature(self._embedder.alignCrop(image, faces[0] / scale))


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
