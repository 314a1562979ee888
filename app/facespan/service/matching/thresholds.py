"""The angle under which a subject counts as a match."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache

from facespan.decisions.calibration import ImpostorModel, calibrate
from facespan.decisions.cohort import COHORT
from facespan.decisions.prior import Prior, embedding_prior
from facespan.schemas.matching import DecisionOptions
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store import subjects
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Subspace

# Default false match rates. One against one is often a lock, so it is stricter.
ONE_AGAINST_MANY = 0.001
ONE_AGAINST_ONE = 0.0001
# A model takes under 1 MB in `embedding`, and 4 MB in `pixels`.
CACHED_GALLERIES = 64
# Subjects read at a time. At high ranks the first batch is all that is needed.
BATCH = 50


class Thresholds:
    """Keeps the model of strangers of each gallery in recent use. Any thread may call it."""

    def __init__(self, database: Database) -> None:
        self._calibration = lru_cache(CACHED_GALLERIES)(lambda _id: _Calibration(database))

    def between(
        self,
        probe: Subspace,
        others: Sequence[Subspace],
        options: DecisionOptions,
        space: Space,
        gallery: Gallery | None = None,
        *,
        searched: int | None = None,
        prior_only: bool = False,
    ) -> list[float] | None:
        """One threshold for each of `others`, or None if the space is not calibrated yet.

        `searched` is the number of subjects that `others` are the best of. With `prior_only` the
        gallery's own angles are left out, which costs nothing and is never stricter.
        """
        if options.max_angle is not None:
            return [options.max_angle] * len(others)
        prior = embedding_prior(space.settings.crop) if space.can_group_faces else None
        if gallery and not prior_only:
            strangers = self._calibration(gallery.id).current(gallery, prior)
        else:
            strangers = ImpostorModel(prior)
        rate = (
            options.false_match_rate
            or (gallery.settings.false_match_rate if gallery else None)
            or (ONE_AGAINST_ONE if searched is None else ONE_AGAINST_MANY)
        )
        angles = strangers.thresholds(probe, others, rate, searched or 1)
        return None if angles is None else angles.tolist()


class _Calibration:
    """One gallery's model. It is fitted again when a subject that it was drawn from changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._version: int | None = None
        self._drawn: list[tuple[int, int]] | None = None
        self._strangers = ImpostorModel(None)

    def current(self, gallery: Gallery, prior: Prior | None) -> ImpostorModel:
        with self._lock:
            if self._version != gallery.version:
                with self._database.read() as connection:
                    drawn = subjects.random_sample(connection, gallery.id, COHORT)
                if drawn != self._drawn:
                    with stage("calibrate"):
                        members = self._read([subject_id for subject_id, _ in drawn])
                        self._strangers = calibrate(members, prior, self._strangers)
                self._version, self._drawn = gallery.version, drawn
            return self._strangers

    def _read(self, ids: list[int]) -> Iterator[Subspace]:
        for batch in (ids[start : start + BATCH] for start in range(0, len(ids), BATCH)):
            with self._database.read() as connection:
                found = subjects.by_id(connection, batch)
            yield from (found[each].subspace for each in batch if each in found)
