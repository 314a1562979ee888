"""The angle under which a subject counts as a match."""

from collections.abc import Sequence
from functools import lru_cache

from facespan.schemas.matching import DecisionOptions
from facespan.service.stages import stage
from facespan.spaces.space import Space
from facespan.store import subjects
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Subspace
from facespan.subspace.calibration import COHORT, Strangers, calibrate, embedding_prior

# Default false match rates. One against one is often a lock, so it is stricter.
ONE_AGAINST_MANY = 0.001
ONE_AGAINST_ONE = 0.0001
CACHED_GALLERIES = 256


class Thresholds:
    """Keeps each gallery's model of strangers until a subject of its cohort changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cohort = lru_cache(CACHED_GALLERIES)(self._draw_cohort)
        self._strangers = lru_cache(CACHED_GALLERIES)(self._calibrate)

    def between(
        self,
        probe: Subspace,
        others: Sequence[Subspace],
        options: DecisionOptions,
        space: Space,
        gallery: Gallery | None = None,
        *,
        searched: int | None = None,
    ) -> list[float] | None:
        """One threshold for each of `others`, or None if the space is not calibrated yet.

        `searched` is the number of subjects that `others` are the best of.
        """
        if options.max_angle is not None:
            return [options.max_angle] * len(others)
        cohort = self._cohort(gallery.id, gallery.version) if gallery else ()
        strangers = self._strangers(cohort, space.knows_people)
        if strangers is None:
            return None
        rate = (
            options.false_match_rate
            or (gallery.settings.false_match_rate if gallery else None)
            or (ONE_AGAINST_ONE if searched is None else ONE_AGAINST_MANY)
        )
        return list(strangers.thresholds(probe, others, rate, searched or 1)) if others else []

    def _draw_cohort(self, gallery_id: int, _version: int) -> tuple[tuple[int, int], ...]:
        with self._database.read() as connection:
            return tuple(subjects.drawn(connection, gallery_id, COHORT))

    def _calibrate(self, cohort: tuple[tuple[int, int], ...], has_prior: bool) -> Strangers | None:
        with self._database.read() as connection:
            found = subjects.by_id(connection, [subject_id for subject_id, _ in cohort])
        members = [found[subject_id].subspace for subject_id, _ in cohort if subject_id in found]
        with stage("calibrate"):
            return calibrate(members, embedding_prior() if has_prior else None)
