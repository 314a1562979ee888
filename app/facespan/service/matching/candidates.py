"""The subjects nearest to a subspace, each with its threshold and false match chance."""

from collections.abc import Sequence

from facespan.decisions.scores import ImpostorScores
from facespan.schemas.candidates import Candidate
from facespan.schemas.matching import DecisionOptions
from facespan.search.indexes import Hit
from facespan.service.context import Service
from facespan.service.matching.thresholds import rate_in_force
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
        self._gallery, self._hits, self.subjects = _scan(service, gallery, probe, top)

    def candidates(self, options: DecisionOptions, *, card_only: bool = False) -> list[Candidate]:
        """Nearest first. With `card_only`, the gallery's own scores are not consulted."""
        if not self._hits:
            return []
        model = self._service.thresholds.model(self._space, None if card_only else self._gallery)
        rate = rate_in_force(options.false_match_rate, self._gallery)
        impostors = model.between(self._probe, [subject.subspace for subject in self.subjects])
        angles = [hit.angle for hit in self._hits]
        searched = max(self._gallery.searchable, len(angles))
        if impostors:
            impostors = impostors.with_runners_up(angles, range(len(angles)), searched)
        return [
            Candidate(
                subject=subject.name,
                angle=angle,
                threshold=threshold,
                false_match_chance=chance,
                metadata=subject.metadata,
            )
            for subject, angle, (threshold, chance) in zip(
                self.subjects,
                angles,
                thresholds_and_chances(impostors, angles, rate, options.max_angle, searched),
                strict=True,
            )
        ]


def thresholds_and_chances(
    impostors: ImpostorScores | None,
    angles: Sequence[float],
    rate: float,
    max_angle: float | None,
    comparisons: int = 1,
) -> list[tuple[float | None, float | None]]:
    """For each angle, its threshold and its false match chance, as far as they are known."""
    if impostors is None:
        return [(max_angle, None)] * len(angles)
    chances = impostors.chance(angles, comparisons).tolist()
    if max_angle is not None:
        return [(max_angle, chance) for chance in chances]
    return list(zip(impostors.threshold(rate, comparisons).tolist(), chances, strict=True))


def passes(candidate: Candidate) -> bool:
    return candidate.threshold is not None and candidate.angle <= candidate.threshold


def look_alikes(
    service: Service, gallery: Gallery, space: Space, name: str, subspace: Subspace
) -> list[Candidate]:
    """The other subjects that the subject `name` passes for, nearest first."""
    search = Search(service, gallery, space, subspace, LOOK_ALIKES + 1)

    def passing(*, card_only: bool) -> list[Candidate]:
        nearest = search.candidates(DecisionOptions(), card_only=card_only)
        return [each for each in nearest if each.subject != name and passes(each)]

    # Nearly always the card alone clears everyone, which spares a run of enrollments from making
    # the gallery's model again after each one.
    if space.card and not passing(card_only=True):
        return []
    return passing(card_only=False)


def _scan(
    service: Service, gallery: Gallery, probe: Subspace, top: int
) -> tuple[Gallery, list[Hit], list[Subject]]:
    while True:
        with stage("scan"):
            hits = service.indexes.nearest(gallery, probe.basis, top)
        with service.database.read() as connection:
            found = subjects.by_id(connection, [hit.subject_id for hit in hits])
            # This raises after a rebuild, when the bases just read may be another model's.
            now = galleries.reload(connection, gallery)
        if len(found) == len(hits) and all(each.is_searchable for each in found.values()):
            return gallery, hits, [found[hit.subject_id] for hit in hits]
        gallery = now  # Someone was erased or suspended since the scan.
