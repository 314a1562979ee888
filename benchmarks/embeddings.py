"""The embedding of each photo's most prominent face, cached on disk between runs."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks.datasets import MODELS
from facespan.detection.faces import FaceFinder
from facespan.media.images import PixelBudget, decode
from facespan.models.embedder import DIMENSION
from facespan.models.files import DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT, ModelFiles
from facespan.schemas.base import Crop
from facespan.settings import Limits
from facespan.spaces.embedding import EmbeddingEncoder

Photo = Path | bytes
Vectors = NDArray[np.float32]

CACHE = Path(os.environ.get("FACESPAN_EMBEDDINGS") or Path.home() / ".cache/facespan-benchmarks")


class Embeddings:
    def __init__(self, crop: Crop = "detect", cache: Path = CACHE) -> None:
        files = ModelFiles(MODELS)
        self._finder = FaceFinder(files) if crop == "detect" else None
        self._encoder = EmbeddingEncoder(files)
        self._salt = f"{crop} {DETECTOR_FINGERPRINT} {EMBEDDER_FINGERPRINT}".encode()
        self._pool = ThreadPoolExecutor(os.cpu_count())
        self._cache = cache
        cache.mkdir(parents=True, exist_ok=True)

    def of(self, photos: Sequence[Photo]) -> Vectors:
        """(photos, 128). A photo with no face has a row of zeros, so that it still counts."""
        with threadpool_limits(1):
            return np.stack(list(self._pool.map(self._cached, photos)))

    def of_people(self, people: Mapping[str, Sequence[Photo]]) -> list[Vectors]:
        vectors = self.of([photo for photos in people.values() for photo in photos])
        return np.split(vectors, np.cumsum([len(photos) for photos in people.values()])[:-1])

    def by_name(self, people: Mapping[str, Sequence[Photo]]) -> dict[str, Vectors]:
        return dict(zip(people, self.of_people(people), strict=True))

    def _cached(self, photo: Photo) -> Vectors:
        data = photo.read_bytes() if isinstance(photo, Path) else photo
        file = self._cache / hashlib.sha256(self._salt + data).hexdigest()
        if not file.exists() or not file.stat().st_size:
            self._embed(data).tofile(file)
        return np.fromfile(file, np.float32)

    def _embed(self, data: bytes) -> Vectors:
        limits = Limits()
        picture = decode(data, limits, PixelBudget(limits))
        if self._finder is None:
            vector = self._encoder.from_picture(picture)
        else:
            vector = next(map(self._encoder.from_face, self._finder.find(picture)), None)
        return np.zeros(DIMENSION, np.float32) if vector is None else vector


def with_faces(vectors: Vectors) -> Vectors:
    return vectors[vectors.any(axis=1)]
