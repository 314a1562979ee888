"""The embedding of each photo's most prominent face, cached on disk between runs."""

import hashlib
import os
import pickle
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from facespan.detection.faces import Face, FaceFinder
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.models.cards import DEFAULT_MODEL, InputFormat, default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles, PinnedFile
from facespan.schemas.base import Crop
from facespan.settings import Limits
from facespan.spaces.embedding import EmbeddingEncoder
from testkit.datasets import MODELS

Photo = Path | bytes
Vectors = NDArray[np.float32]
Value = TypeVar("Value")

CACHE = Path(os.environ.get("FACESPAN_EMBEDDINGS") or Path.home() / ".cache/facespan-benchmarks")
SECOND_MODEL = "mobilefacenet"
SECOND_MODEL_FILE = MODELS / "mobilefacenet_192.onnx"


def embedder(model: str = DEFAULT_MODEL) -> Embedder:
    """The default model, or the second one. The second's card is not fitted, and only embeds."""
    files = ModelFiles(MODELS)
    default = Embedder(default_card(), files)
    if model == DEFAULT_MODEL:
        return default
    digest = hashlib.sha256(SECOND_MODEL_FILE.read_bytes()).hexdigest()
    facts = {
        "name": SECOND_MODEL,
        "file": PinnedFile(SECOND_MODEL_FILE.name, digest),
        "fingerprint": digest,
        "input": InputFormat(side=112, channels="RGB", mean=127.5, scale=128),
        "dimension": 192,
        "quality": None,
    }
    return Embedder(default_card().model_copy(update=facts), files, quality_model=default)


class Embeddings:
    """Delete the cache after a change to the detector, or to how poor faces are restored."""

    def __init__(
        self, crop: Crop = "detect", model: str = DEFAULT_MODEL, cache: Path = CACHE
    ) -> None:
        self._finder = FaceFinder(ModelFiles(MODELS)) if crop == "detect" else None
        self._encoder = EmbeddingEncoder(embedder(model))
        self._pool = ThreadPoolExecutor(os.cpu_count())
        self._faces = cache / "faces"
        self._vectors = cache / f"{crop}-{self._encoder.fingerprint}"
        for folder in (self._faces, self._vectors):
            folder.mkdir(parents=True, exist_ok=True)

    def of(self, photos: Sequence[Photo]) -> Vectors:
        """(photos, dimension), each row as long as its face's quality.

        A photo with no face has a row of zeros, so that it still counts.
        """
        with threadpool_limits(1):
            return np.stack(list(self._pool.map(self._vector, photos)))

    def faces(self, photos: Sequence[Photo]) -> list[Face | None]:
        """The most prominent face of each photo."""
        with threadpool_limits(1):
            return list(self._pool.map(self._face, photos))

    def of_people(self, people: Mapping[str, Sequence[Photo]]) -> list[Vectors]:
        vectors = self.of([photo for photos in people.values() for photo in photos])
        return np.split(vectors, np.cumsum([len(photos) for photos in people.values()])[:-1])

    def by_name(self, people: Mapping[str, Sequence[Photo]]) -> dict[str, Vectors]:
        return dict(zip(people, self.of_people(people), strict=True))

    def _vector(self, photo: Photo) -> Vectors:
        return _cached(self._vectors, photo, self._embed)

    def _face(self, photo: Photo) -> Face | None:
        return _cached(self._faces, photo, self._detect)

    def _detect(self, data: bytes) -> Face | None:
        assert self._finder
        return next(iter(self._finder.find(_decoded(data))), None)

    def _embed(self, data: bytes) -> Vectors:
        face = self._face(data) if self._finder else _decoded(data)
        encoding = self._encoder.encode([face])[0] if face else None
        if encoding is None:
            return np.zeros(self._encoder.dimension, np.float32)
        return encoding.vector * np.float32(encoding.quality)


def _decoded(data: bytes) -> Picture:
    with Decoder(Limits()).picture(data) as picture:
        return picture


def _cached(folder: Path, photo: Photo, compute: Callable[[bytes], Value]) -> Value:
    data = photo.read_bytes() if isinstance(photo, Path) else photo
    file = folder / hashlib.sha256(data).hexdigest()
    if not file.exists():
        # Several benchmarks may share the cache, so a file appears whole or not at all.
        partial = file.with_suffix(f".{uuid.uuid4().hex}")
        partial.write_bytes(pickle.dumps(compute(data)))
        partial.replace(file)
    return pickle.loads(file.read_bytes())


def with_faces(vectors: Vectors) -> Vectors:
    return vectors[vectors.any(axis=1)]
