"""The two pinned model files: where they come from, and proof that they are the right bytes."""

import hashlib
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from facespan.errors import ModelsUnavailable

DETECTOR = "face_detection_yunet_2023mar.onnx"
EMBEDDER = "face_recognition_sface_2021dec_int8bq.onnx"


@dataclass(frozen=True)
class Pin:
    repository: str
    sha256: str


PINS = {
    DETECTOR: Pin(
        "opencv/face_detection_yunet",
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    EMBEDDER: Pin(
        "opencv/face_recognition_sface",
        "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    ),
}

# Raise the number after a name when a change moves that step's output, so that galleries made
# before it are refused rather than matched badly.
DETECTOR_FINGERPRINT = f"yunet.2-{PINS[DETECTOR].sha256[:12]}"
EMBEDDER_FINGERPRINT = f"sface.2-{PINS[EMBEDDER].sha256[:12]}"

# A request is waiting, so a silent hub is given up on quickly.
HUB_TIMEOUT_SECONDS = 3
# The other images of a set, and the requests behind it, should not each wait for it again.
HUB_REST_SECONDS = 15


class ModelFiles:
    """Model files from the operator's folder or, with none, from the Hugging Face hub's cache.

    Only `download` writes to a folder: a server that is given one never uses the network.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._hub_rests_until = 0.0

    def load(self, name: str) -> bytes:
        return self._read(self._folder / name if self._folder else self._fetch(name))

    def download(self) -> list[Path]:
        """Fetch the files that are missing, and check them all."""
        paths = [
            self._folder / name
            if self._folder and (self._folder / name).exists()
            else self._fetch(name)
            for name in PINS
        ]
        for path in paths:
            self._read(path)
        return paths

    def _read(self, path: Path) -> bytes:
        try:
            content = path.read_bytes()
        except OSError as error:
            raise self._unavailable(f"{path} cannot be read ({error.strerror})") from error
        if hashlib.sha256(content).hexdigest() != PINS[path.name].sha256:
            raise self._unavailable(f"{path} does not have the pinned SHA-256, so delete it")
        return content

    def _fetch(self, name: str) -> Path:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import huggingface_hub as hub

        repository = PINS[name].repository
        with self._lock:
            cached = hub.try_to_load_from_cache(repository, name)
            if isinstance(cached, str) and not self._folder:
                return Path(cached)
            cause = None
            if time.monotonic() >= self._hub_rests_until:
                try:
                    # The download retries for minutes and lets the environment override its
                    # timeout, so first ask once whether the hub answers at all.
                    url = hub.hf_hub_url(repository, name)
                    hub.get_hf_file_metadata(url, timeout=HUB_TIMEOUT_SECONDS)
                    return Path(hub.hf_hub_download(repository, name, local_dir=self._folder))
                except Exception as error:  # the hub's, its HTTP client's and the disk's
                    self._hub_rests_until = time.monotonic() + HUB_REST_SECONDS
                    cause = error
            raise self._unavailable(f"{name} could not be fetched from Hugging Face") from cause

    def _unavailable(self, cause: str) -> ModelsUnavailable:
        folder = f"now {self._folder}" if self._folder else "now unset"
        return ModelsUnavailable(
            f"This call needs the face models, but {cause}. Where Hugging Face can be reached, "
            "`facespan models download` fetches them. "
            f"Or put {DETECTOR} and {EMBEDDER} in a folder, and start the server with "
            f'FACESPAN_MODELS naming it ({folder}). A gallery with space "pixels" and crop '
            '"aligned" needs no models.'
        )
