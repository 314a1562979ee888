"""Take back what visits taught a subject, and decide again the visits that rested on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from facespan.decisions.matching import Criterion, compare
from facespan.schemas.matching import IdentifyOptions
from facespan.service.enrollment.erase import erase_samples_of
from facespan.service.matching.candidates import Search
from facespan.service.matching.identify import rank
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits.deciding import CANDIDATES, decided
from facespan.service.visits.samples import subspace_of_visit
from facespan.store import samples, subjects
from facespan.store.subjects import Subject
from facespan.store.visits import reading, writing
from facespan.store.visits.rows import StoredVisit
from facespan.subspace.basis import Subspace, estimate

SOURCE_GONE = "The samples that this visit had matched were withdrawn."


@dataclass(frozen=True)
class Withdrawal:
    samples: int
    subjects: list[Subject]
    """Those that have lost samples, as they are now."""


def withdraw(
    gallery: OpenGallery,
    change: Transaction,
    visit_ids: Sequence[str],
    from_subjects: Collection[int | None] | None = None,
) -> Withdrawal:
    """Erase what these visits taught some subjects, or any. The subjects stay."""
    taught = samples.taught_by(change.connection, change.gallery, visit_ids)
    wrong = [each for each in sorted(taught) if from_subjects is None or each in from_subjects]
    count, poorer = 0, []
    for subject in subjects.by_id(change.connection, wrong).values():
        ids = {each.id for each in change.samples(subject).details if each.visit in visit_ids}
        poorer.append(erase_samples_of(change, gallery.stored_space.rule, subject, ids))
        count += len(ids)
    return Withdrawal(count, poorer)


def decide_again(
    gallery: OpenGallery,
    change: Transaction,
    poorer: Sequence[Subject],
    teacher: StoredVisit | None = None,
) -> int:
    """For subjects who have lost samples. Returns how many visits have another name now.

    The visits of a subject that is left empty rested on the `teacher` alone. They become that
    visitor's if they match nobody else, and take its name if they have no vectors to judge.
    """
    emptied = {each.id for each in poorer if not each.samples}
    before = reading.decided_as(change.connection, [each.id for each in poorer])
    after = []
    for visit in before:
        again = visit
        if subspace := subspace_of_visit(gallery, change, visit):
            found = rank(gallery, subspace, IdentifyOptions(top_k=CANDIDATES), change)
            if visit.named_id in found.subject_ids:  # A later tie or suspension changes no history.
                after.append(visit)
                continue
            not_live = visit.reason if visit.cause == "not_live" else None
            again = decided(visit, found, not_live)
            again = again if found.subject_ids else replace(again, subject_id=None)
            writing.set_further_subjects(change.connection, visit, found.subject_ids[1:])
        elif teacher and visit.subject_id in emptied:
            again = replace(visit, subject_id=teacher.subject_id)
            if visit.named_id and not teacher.named_id:
                again = replace(again, decision="unknown", cause=teacher.cause, reason=SOURCE_GONE)
        if teacher and visit.named_id in emptied and again.subject_id is None:
            again = replace(again, visitor=teacher.visitor)
        after.append(again)
    pairs = list(zip(before, after, strict=True))
    writing.update(change.connection, change.gallery, [new for old, new in pairs if new != old])
    return sum(new.named_id != old.named_id for old, new in pairs)


def other_matches(
    gallery: OpenGallery, change: Transaction, face: Subspace, subject_id: int | None
) -> list[Subject]:
    """The subjects besides this one that the face matches, suspended ones included."""
    nearest = Search(gallery, face, change=change).decide()
    return [
        *(nearest.subjects[place] for place in nearest.others(subject_id)),
        *nearest.barring(subject_id),
    ]


def teachers(
    gallery: OpenGallery, change: Transaction, face: Subspace, subject: Subject
) -> list[StoredVisit]:
    """The stored visits from which the subject learned this face."""
    stored = change.samples(subject)
    model = gallery.service.thresholds.model(gallery.space, gallery.stored)
    criterion, found = Criterion(rate_in_force(None, gallery.settings)), []
    for visit_id in dict.fromkeys(each.visit for each in stored.details if each.visit):
        own = stored.take(
            place for place, each in enumerate(stored.details) if each.visit == visit_id
        )
        taught = estimate(own.as_set(), gallery.space.rule)
        is_this_face = (
            len(own) == len(stored) or compare(model, face, [taught]).decide(criterion).passing
        )
        if is_this_face and (visit := reading.find(change.connection, change.gallery, visit_id)):
            found.append(visit)
    return found
