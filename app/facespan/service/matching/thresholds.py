"""The impostor model of each gallery, and the false match rate in force."""

import threading
from collections.abc import Iterator
from functools import lru_cache

from facespan.decisions.cohort import COHORT
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import ONE_AGAINST_MANY, Criterion
from facespan.decisions.searching import model_of_mixed
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.matching import DecisionOptions
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store import galleries, subjects
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Subspace

# A model takes under 1 MB in `embedding`, and 4 MB in `pixels`.
CACHED_GALLERIES = 64
# Subjects read at a time. At high ranks the first batch is all that is needed.
BATCH = 50


def rate_in_force(
    requested: float | None, gallery: GallerySettings | None, default: float = ONE_AGAINST_MANY
) -> float:
    """The request's false match rate, or else the gallery's, or else the default."""
    return requested or (gallery.false_match_rate if gallery else None) or default


def criterion_of(
    options: DecisionOptions, gallery: GallerySettings | None, default: float = ONE_AGAINST_MANY
) -> Criterion:
    return Criterion(rate_in_force(options.false_match_rate, gallery, default), options.max_angle)


class Thresholds:
    """Keeps the impostor model of each gallery in recent use. Any thread may call it."""

    def __init__(self, database: Database) -> None:
        self._cached = lru_cache(CACHED_GALLERIES)(
            lambda mixed, *_key: _CachedModel(database, mixed)
        )

    def model(
        self, space: Space, gallery: Gallery | None = None, *, mixed: bool = False
    ) -> ImpostorModel:
        """Without a gallery, the model that the space's card gives by itself.

        With `mixed`, that for a search in which many subjects may be one person.
        """
        if gallery is None:
            return ImpostorModel(space.statistics)
        cached = self._cached(mixed, gallery.id, gallery.fingerprint, gallery.mapped_by)
        return cached.current(gallery, space)


class _CachedModel:
    """One gallery's model. It is made again when a subject of its cohort changes."""

    def __init__(self, database: Database, mixed: bool) -> None:
        self._database, self._make = database, model_of_mixed if mixed else ImpostorModel
        self._lock = threading.Lock()
        self._version: int | None = None
        self._cohort: list[tuple[int, int]] | None = None
        self._model = ImpostorModel(None)

    def current(self, gallery: Gallery, space: Space) -> ImpostorModel:
        with self._lock:
            if self._version != gallery.version:
                with self._database.read() as connection:
                    cohort = subjects.random_sample(connection, gallery.id, COHORT)
                if cohort != self._cohort:
                    with stage("calibrate"):
                        members = self._read(gallery, [subject_id for subject_id, _ in cohort])
                        self._model = self._make(space.statistics, members)
                self._version, self._cohort = gallery.version, cohort
            return self._model

    def _read(self, gallery: Gallery, ids: list[int]) -> Iterator[Subspace]:
        for batch in (ids[start : start + BATCH] for start in range(0, len(ids), BATCH)):
            with self._database.read() as connection:
                found = subjects.by_id(connection, batch)
                galleries.reload(connection, gallery)  # Raises if the bases are another model's.
            yield from (found[each].subspace for each in batch if each in found)
