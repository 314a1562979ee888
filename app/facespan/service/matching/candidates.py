"""The subjects nearest to a subspace, each with its threshold."""

from facespan.schemas.matching import IdentifyOptions
from facespan.schemas.subjects import Candidate
from facespan.search.indexes import Hit
from facespan.service.context import Service
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store import galleries, subjects
from facespan.store.galleries import Gallery
from facespan.store.subjects import Subject
from facespan.subspace.basis import Subspace

LOOK_ALIKES = 5


class Search:
    """One scan of a gallery."""

    def __init__(self, service: Service, gallery: Gallery, space: Space, probe: Subspace, top: int):
        self._service, self._space, self._probe = service, space, probe
        self._gallery, self._hits, self._subjects = _scan(service, gallery, probe, top)

    def candidates(self, options: IdentifyOptions, *, prior_only: bool = False) -> list[Candidate]:
        if not self._hits:
            return []
        thresholds = self._service.thresholds.between(
            self._probe,
            [subject.subspace for subject in self._subjects],
            options,
            self._space,
            self._gallery,
            searched=max(self._gallery.subjects, len(self._hits)),
            prior_only=prior_only,
        )
        return [
            Candidate(
                subject=subject.name,
                angle=hit.angle,
                threshold=thresholds[place] if thresholds else None,
                metadata=subject.metadata,
            )
            for place, (hit, subject) in enumerate(zip(self._hits, self._subjects, strict=True))
        ]


def passes(candidate: Candidate) -> bool:
    return candidate.threshold is not None and candidate.angle <= candidate.threshold


def look_alikes(
    service: Service, gallery: Gallery, space: Space, name: str, subspace: Subspace
) -> list[Candidate]:
    """The other subjects that the subject `name` passes for, nearest first."""
    search = Search(service, gallery, space, subspace, LOOK_ALIKES + 1)

    def passing(*, prior_only: bool) -> list[Candidate]:
        nearest = search.candidates(IdentifyOptions(), prior_only=prior_only)
        return [each for each in nearest if each.subject != name and passes(each)]

    # Nearly always the prior clears everyone, and a run of enrollments is spared recalibrating.
    if space.can_group_faces and not passing(prior_only=True):
        return []
    return passing(prior_only=False)


def _scan(
    service: Service, gallery: Gallery, probe: Subspace, top: int
) -> tuple[Gallery, list[Hit], list[Subject]]:
    while True:
        with stage("scan"):
            hits = service.indexes.nearest(gallery, probe.basis, top)
        with service.database.read() as connection:
            found = subjects.by_id(connection, [hit.subject_id for hit in hits])
            now = gallery if len(found) == len(hits) else galleries.reload(connection, gallery)
        if now.version == gallery.version:
            return gallery, hits, [found[hit.subject_id] for hit in hits]
        gallery = now  # Someone was erased since the scan, which would leave the ranking short.
