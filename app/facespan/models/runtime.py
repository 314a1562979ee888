"""ONNX Runtime, which runs both networks."""

import ctypes
import os
import platform
import threading
from collections.abc import Callable
from typing import Generic, Literal, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Value = TypeVar("Value")

Device = Literal["cpu", "cuda"]
# Faces in one run of a network. A processor core gains nothing from more than one.
BATCH_SIZES: dict[Device, int] = {"cpu": 1, "cuda": 32}
ERRORS_ONLY = 3


class Network:
    """An ONNX model with one input and one output. Threads share it and its weights."""

    def __init__(self, model: bytes) -> None:
        # Its builds report to their maker unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable.
        options = onnxruntime.SessionOptions()
        options.log_severity_level = ERRORS_ONLY
        # The caller runs one image on each core.
        options.intra_op_num_threads = 1
        cv2.setNumThreads(1)
        # Without this, 8-bit products overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, values: Array) -> Array:
        return np.asarray(self._session.run(None, {self._input: values})[0])


class Lazy(Generic[Value]):
    """A value that the first thread to need it makes. A failure is tried again next time."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._value: Value | None = None
        self._lock = threading.Lock()

    def get(self) -> Value:
        with self._lock:
            if self._value is None:
                self._value = self._make()
                _return_freed_memory()
            return self._value


def _return_freed_memory() -> None:
    """Rebuilding a network frees some 30 MB, which glibc would otherwise keep."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
