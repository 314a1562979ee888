"""ONNX Runtime, which runs every network."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.errors import ModelsUnavailable
from facespan.memory import return_freed_memory

Array = NDArray[np.float32]
Value = TypeVar("Value")

FATAL_ONLY = 4  # Errors reach us as exceptions, so the runtime need not print them too.
AVX512_VNNI, AVX_VNNI = 23, 28  # OpenCV's numbers for these processor features.


@dataclass(frozen=True)
class Device:
    provider: str
    batch_size: int
    """The most faces in one run of an embedder."""


# Each processor core works on a face of its own, and gains nothing from taking several.
CPU = Device("CPUExecutionProvider", batch_size=1)
CUDA = Device("CUDAExecutionProvider", batch_size=32)
DEVICES = {"cpu": CPU, "cuda": CUDA}


class Network:
    """An ONNX model's first output for its only input. Threads share it and its weights."""

    def __init__(self, model: bytes, device: Device = CPU) -> None:
        onnxruntime = _onnxruntime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = FATAL_ONLY
        # The caller runs one image on each core.
        options.intra_op_num_threads = 1
        cv2.setNumThreads(1)
        if not (cv2.checkHardwareSupport(AVX512_VNNI) or cv2.checkHardwareSupport(AVX_VNNI)):
            # 8-bit products would overflow on these x86 processors. The remedy costs a fifth more.
            options.add_session_config_entry("session.x64quantprecision", "1")
        provider_options = {}
        if device == CUDA:
            onnxruntime.preload_dlls()  # Finds CUDA and cuDNN where pip has put them.
            # The default would time every algorithm again for each new size of batch.
            provider_options["cudnn_conv_algo_search"] = "HEURISTIC"
        self._session = onnxruntime.InferenceSession(
            model, options, [device.provider], [provider_options], enable_fallback=False
        )
        if device.provider not in self._session.get_providers():
            raise _missing(device)
        source = self._session.get_inputs()[0]
        self._input = source.name
        self._type = np.float16 if source.type == "tensor(float16)" else np.float32

    def __call__(self, values: Array) -> Array:
        outputs = self._session.run(None, {self._input: np.asarray(values, self._type)})
        return np.asarray(outputs[0], np.float32)


def require(device: Device) -> None:
    """Raise unless a network can run on the device."""
    if device == CPU:
        return
    from facespan.models.graphs import Graph  # onnx is slow to import

    if device.provider not in _onnxruntime().get_available_providers():
        raise _missing(device)
    graph = Graph()
    graph.add("Relu", graph.INPUT)
    try:
        graph.network([1], device)(np.zeros(1, np.float32))
    except Exception as error:  # The runtime's errors share no narrower base.
        raise _missing(device) from error


def _missing(device: Device) -> ModelsUnavailable:
    return ModelsUnavailable(
        f"FACESPAN_DEVICE asks for ONNX Runtime's {device.provider}, which is not available. It "
        "needs an NVIDIA GPU with its driver, and the package onnxruntime-gpu[cuda,cudnn] in "
        "place of onnxruntime. To use the processor instead, unset FACESPAN_DEVICE."
    )


def _onnxruntime() -> ModuleType:
    # Its builds report to their maker unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable.
    module: ModuleType = onnxruntime
    return module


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
                return_freed_memory()  # Loading a network frees several times its size.
            return self._value
