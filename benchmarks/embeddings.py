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
from facespan.settings import Limits
from facespan.vision.decode import PixelBudget, decode
from facespan.vision.embed import DIMENSION, Embedder
from facespan.vision.faces import FaceFinder
from facespan.vision.models import DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT, ModelFiles

Photo = Path | bytes
Vectors = NDArray[np.float32]

CACHE = Path(os.environ.get("FACESPAN_EMBEDDINGS") or Path.home() / ".cache/facespan-benchmarks")


class Embeddings:
    def __init__(self, models: Path = MODELS) -> None:
        files = ModelFiles(models)
        self._finder, self._embedder = FaceFinder(files), Embedder(files)
        self._pool = ThreadPoolExecutor(os.cpu_count())
        CACHE.mkdir(parents=True, exist_ok=True)

    def of(self, photos: Sequence[Photo]) -> Vectors:
        """(photos, 128). A photo with no face has a row of zeros, so that it still counts."""
        with threadpool_limits(1):
            return np.stack(list(self._pool.map(self._cached, photos)))

    def of_people(self, people: Mapping[str, Sequence[Photo]]) -> list[Vectors]:
        vectors = self.of([photo for photos in people.values() for photo in photos])
        return np.split(vectors, np.cumsum([len(photos) for photos in people.values()])[:-1])

    def _cached(self, photo: Photo) -> Vectors:
        data = photo.read_bytes() if isinstance(photo, Path) else photo
        key = hashlib.sha256((DETECTOR_FINGERPRINT + EMBEDDER_FINGERPRINT).encode() + data)
        file = CACHE / key.hexdigest()
        if not file.exists() or not file.stat().st_size:
            self._embed(data).tofile(file)
        return np.fromfile(file, np.float32)

    def _embed(self, data: bytes) -> Vectors:
        limits = Limits()
        faces = self._finder.find(decode(data, limits, PixelBudget(limits)))
        return self._embedder.embed(faces[0].chip) if faces else np.zeros(DIMENSION, np.float32)


def with_faces(vectors: Vectors) -> Vectors:
    return vectors[vectors.any(axis=1)]
