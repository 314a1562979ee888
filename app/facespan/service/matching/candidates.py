"""The subjects nearest to a subspace, each with its threshold and false match chance."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import Criterion, Decision, compare
from facespan.decisions.scores import CONSIDERED
from facespan.schemas.candidates import Candidate
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import subjects
from facespan.store.galleries import Gallery
from facespan.store.subjects import Subject
from facespan.subspace.angles import principal_angles
from facespan.subspace.basis import Subspace, estimate

LOOK_ALIKES = 5
# A scan is widened up to this many subjects, to get past suspended ones.
MAX_SCANNED = 4000


@dataclass(frozen=True)
class Nearest:
    """The result of a search. All but `suspended` is of the active subjects, nearest first."""

    subjects: Sequence[Subject]
    candidates: list[Candidate]
    decision: Decision
    suspended: Sequence[Subject]
    """The suspended subjects that the probe matches."""

    def barring(self, subject_id: int | None) -> list[Subject]:
        """The suspended subjects because of whom the probe may not be given this subject's name."""
        return [each for each in self.suspended if subject_id not in (each.id, *each.exempt)]

    def others(self, subject_id: int | None) -> list[int]:
        """The positions of the other subjects that the probe matches."""
        return [place for place in self.decision.passing if self.subjects[place].id != subject_id]


class Search:
    """One scan of a gallery, as it was opened, at a later `state`, or as a `change` leaves it."""

    def __init__(
        self,
        gallery: OpenGallery,
        probe: Subspace,
        top: int = CONSIDERED,
        *,
        state: Gallery | None = None,
        change: Transaction | None = None,
    ) -> None:
        self._gallery, self._probe, self._change = gallery, probe, change
        self._state = state or (gallery.latest() if change else gallery.stored)
        written = subjects.just_written(change.connection, change.gallery) if change else {}
        scanned = top + len(written)
        while True:
            found = self._scan(scanned, written)
            is_enough = sum(not subject.suspended for _, subject in found) >= top
            if is_enough or scanned >= min(self._state.searchable, MAX_SCANNED):
                break
            scanned *= 4
        self._angles = [angle for angle, _ in found]
        self._subjects = [subject for _, subject in found]

    def decide(self, criterion: Criterion | None = None, *, card_only: bool = False) -> Nearest:
        """By default at the gallery's rate. With `card_only`, its own scores are not consulted."""
        gallery, found = self._gallery, self._subjects
        usual = Criterion(rate_in_force(None, gallery.settings))
        criterion = criterion or usual
        model = gallery.service.thresholds.model(gallery.space, None if card_only else self._state)
        pairs = compare(model, self._probe, [each.subspace for each in found], self._angles)
        search = pairs.as_search(max(self._state.searchable, len(found)))
        decision, chances = search.decide(criterion), search.chances()

        active = [place for place, subject in enumerate(found) if not subject.suspended]
        contenders = set(decision.contenders)
        if len(active) < len(found):  # A stricter criterion is no way round a suspension.
            contenders.update(search.decide(usual).contenders)
        failing = {
            place
            for place in contenders.union(decision.passing)
            if found[place].has_unconfirmed
            and not self._confirms(
                model, found[place], usual if found[place].suspended else criterion
            )
        }
        candidates = [
            Candidate(
                subject=found[place].name,
                angle=self._angles[place],
                threshold=0 if place in failing else decision.thresholds[place],
                false_match_chance=chances[place],
                metadata=found[place].metadata,
            )
            for place in active
        ]
        return Nearest(
            [found[place] for place in active],
            candidates,
            decision.among(active, failing),
            [found[place] for place in sorted(contenders - failing) if found[place].suspended],
        )

    def decide_unless_cleared(self, subject_id: int | None) -> Nearest:
        """For a subject's own basis. Nearly always the card alone shows that no other matches,
        which spares a run of enrollments from making the gallery's model again after each one."""
        if self._gallery.space.card:
            nearest = self.decide(card_only=True)
            if not (nearest.others(subject_id) or nearest.barring(subject_id)):
                return nearest
        return self.decide()

    def _scan(self, top: int, written: dict[int, Subject]) -> list[tuple[float, Subject]]:
        """Angles and subjects. The index has yet to see those that were just `written`."""
        while True:
            with stage("scan"):
                hits = self._gallery.service.indexes.nearest(self._state, self._probe.basis, top)
            angles = {hit.subject_id: hit.angle for hit in hits if hit.subject_id not in written}
            with self._reading() as reading:
                read = subjects.by_id(reading.connection, list(angles))
            found = [
                (angles[id_], read[id_]) for id_ in angles if id_ in read and read[id_].samples
            ]
            if len(found) == len(angles) or self._change:
                break
            self._state = self._gallery.latest()  # Someone was removed since the scan.
        found += [
            (float(principal_angles(self._probe.basis, each.subspace.basis)[0]), each)
            for each in written.values()
            if each.samples
        ]
        return sorted(found, key=lambda pair: pair[0])

    def _confirms(self, model: ImpostorModel, subject: Subject, criterion: Criterion) -> bool:
        with self._reading() as reading:
            return matches_trusted(self._gallery, reading, model, self._probe, subject, criterion)

    def _reading(self) -> AbstractContextManager[Transaction]:
        return nullcontext(self._change) if self._change else self._gallery.read()


def matches_trusted(
    gallery: OpenGallery,
    reading: Transaction,
    model: ImpostorModel,
    probe: Subspace,
    subject: Subject,
    criterion: Criterion,
) -> bool:
    """Whether the probe matches the subject's trusted samples, as a pair.

    A vector between the subject and a stranger looks like any other photo of the subject, so
    screening cannot keep it out. With this test it still gets that stranger no name.
    """
    if not (stored := reading.samples(subject)):
        return False
    trusted = estimate(stored.trusted(), gallery.space.rule)
    return bool(compare(model, probe, [trusted]).decide(criterion).passing)
