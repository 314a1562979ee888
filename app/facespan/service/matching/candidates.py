"""The subjects nearest to a subspace, each with its threshold and false match chance."""

from collections.abc import Sequence
from dataclasses import dataclass

from facespan.decisions.matching import Criterion, Decision, compare
from facespan.schemas.candidates import Candidate
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery
from facespan.store import subjects
from facespan.store.galleries import Gallery
from facespan.store.subjects import Subject
from facespan.subspace.basis import Subspace

LOOK_ALIKES = 5


@dataclass(frozen=True)
class Nearest:
    """The result of a search, nearest first."""

    subjects: Sequence[Subject]
    candidates: list[Candidate]
    decision: Decision


class Search:
    """One scan of a gallery, as it is at the version of `state`, or when it was opened."""

    def __init__(
        self, gallery: OpenGallery, probe: Subspace, top: int, state: Gallery | None = None
    ) -> None:
        self._gallery, self._probe, self._state = gallery, probe, state or gallery.stored
        while True:
            with stage("scan"):
                hits = gallery.service.indexes.nearest(self._state, probe.basis, top)
            with gallery.read() as reading:
                found = subjects.by_id(reading.connection, [hit.subject_id for hit in hits])
            if len(found) == len(hits) and all(each.is_searchable for each in found.values()):
                break
            self._state = gallery.latest()  # Someone was removed since the scan.
        self._subjects = [found[hit.subject_id] for hit in hits]
        self._angles = [hit.angle for hit in hits]

    def decide(self, criterion: Criterion, *, card_only: bool = False) -> Nearest:
        """With `card_only`, the gallery's own scores are not consulted."""
        thresholds, space = self._gallery.service.thresholds, self._gallery.space
        model = thresholds.model(space, None if card_only else self._state)
        pairs = compare(
            model, self._probe, [each.subspace for each in self._subjects], self._angles
        )
        search = pairs.as_search(max(self._state.searchable, len(self._subjects)))
        decision = search.decide(criterion)
        candidates = [
            Candidate(
                subject=subject.name,
                angle=angle,
                threshold=threshold,
                false_match_chance=chance,
                metadata=subject.metadata,
            )
            for subject, angle, threshold, chance in zip(
                self._subjects, self._angles, decision.thresholds, search.chances(), strict=True
            )
        ]
        return Nearest(self._subjects, candidates, decision)


def look_alikes(gallery: OpenGallery, name: str, subspace: Subspace) -> list[Candidate]:
    """The other subjects that the subject `name` passes for by now, nearest first."""
    search = Search(gallery, subspace, LOOK_ALIKES + 1, gallery.latest())
    criterion = Criterion(rate_in_force(None, gallery.settings))

    def passing(*, card_only: bool) -> list[Candidate]:
        nearest = search.decide(criterion, card_only=card_only)
        found = (nearest.candidates[place] for place in nearest.decision.passing)
        return [each for each in found if each.subject != name]

    # Nearly always the card alone clears everyone, which spares a run of enrollments from making
    # the gallery's model again after each one.
    if gallery.space.card and not passing(card_only=True):
        return []
    return passing(card_only=False)
