"""Model files: where each comes from, and the check that it has the expected content."""

import hashlib
import os
import shutil
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from facespan.errors import ModelsUnavailable

# A request is waiting, so a hub that does not answer is given up on quickly.
HUB_TIMEOUT_SECONDS = 3
# After a failed download, the requests that follow fail at once for this long.
RETRY_AFTER_SECONDS = 15


@dataclass(frozen=True)
class PinnedFile:
    """A file with a known SHA-256. `folder / file` is its path in a folder."""

    name: str
    sha256: str
    repository: str | None = None
    """Its repository on Hugging Face, if it can be downloaded."""

    def __fspath__(self) -> str:
        return self.name


DETECTOR = PinnedFile(
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    "opencv/face_detection_yunet",
)
LIVENESS = PinnedFile(
    "minifasnet_v2.onnx",
    "b32929adc2d9c34b9486f8c4c7bc97c1b69bc0ea9befefc380e4faae4e463907",
    "yakhyo/uniface-weights",
)


class ModelFiles:
    """Model files from the operator's folder or, without one, from Hugging Face's cache.

    Only `download` writes to the folder: a server that is given one never uses the network.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._failures: dict[PinnedFile, tuple[float, str]] = {}

    def load(self, file: PinnedFile) -> bytes:
        """The file's content. Without a folder, it is downloaded when first needed."""
        return self._read(file, self._folder / file if self._folder else self._fetch(file))

    def download(self, file: PinnedFile) -> Path:
        """Fetch the file if it is missing, and check it."""
        if self._folder and (self._folder / file).exists():
            path = self._folder / file
        else:
            path = self._fetch(file)
        self._read(file, path)
        return path

    def _read(self, file: PinnedFile, path: Path) -> bytes:
        try:
            content = path.read_bytes()
        except OSError as error:
            raise self._unavailable(file, f"{path} cannot be read ({error.strerror})") from error
        if hashlib.sha256(content).hexdigest() != file.sha256:
            # The cache holds links. Deleting only the link would bring the same content back.
            fault = f"it does not have the expected SHA-256. Delete {path.resolve()}"
            raise self._unavailable(file, fault)
        return content

    def _fetch(self, file: PinnedFile) -> Path:
        assert file.repository, "a file without a repository is only read from its folder"
        with self._lock:
            retry_at, fault = self._failures.get(file, (0, ""))
            if time.monotonic() < retry_at:
                raise self._unavailable(file, fault)
            try:
                return self._from_cache(file.repository, file) or fetch(
                    file.repository, file.name, self._folder
                )
            except Exception as error:  # The hub's, its HTTP client's or the disk's.
                fault = describe_failure(error)
                self._failures[file] = time.monotonic() + RETRY_AFTER_SECONDS, fault
                raise self._unavailable(file, fault) from error

    def _from_cache(self, repository: str, file: PinnedFile) -> Path | None:
        cached = _hub().try_to_load_from_cache(repository, file.name)
        if not isinstance(cached, str):
            return None
        if not self._folder:
            return Path(cached)
        if hashlib.sha256(Path(cached).read_bytes()).hexdigest() != file.sha256:
            return None
        self._folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copyfile(cached, self._folder / file))

    def _unavailable(self, file: PinnedFile, fault: str) -> ModelsUnavailable:
        folder = f"now {self._folder}" if self._folder else "now unset"
        remedy = (
            "Where Hugging Face can be reached, `facespan models download` fetches it. Otherwise, "
            f"put it in a folder and set FACESPAN_MODELS to that folder ({folder}). "
            'A gallery with space "pixels" and crop "aligned" needs no models.'
            if file.repository
            else "Put the file that `facespan models add` was given in its place."
        )
        return ModelsUnavailable(f"The model file {file.name} is needed, but {fault}. {remedy}")


def fetch(
    repository: str, name: str, folder: Path | None = None, revision: str | None = None
) -> Path:
    """Download a file from Hugging Face into the folder, or else into the hub's cache."""
    hub = _hub()
    # A download retries for minutes and lets the environment override its timeout, so first ask
    # once whether the hub answers at all.
    url = hub.hf_hub_url(repository, name, revision=revision)
    hub.get_hf_file_metadata(url, timeout=HUB_TIMEOUT_SECONDS)
    return Path(hub.hf_hub_download(repository, name, revision=revision, local_dir=folder))


def describe_failure(error: Exception) -> str:
    """Why `fetch` failed. The hub's own errors are OSErrors too, but they name no file."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be written ({error.strerror})"
    return f"it could not be downloaded from Hugging Face ({type(error).__name__})"


def _hub() -> ModuleType:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub

    return huggingface_hub
