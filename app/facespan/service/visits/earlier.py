"""Name the visits that a person made before they were enrolled."""

from collections.abc import Callable

from facespan.errors import Invalid
from facespan.schemas.matching import IdentifyOptions
from facespan.schemas.search import SearchOptions
from facespan.schemas.subjects import Enrollment
from facespan.service.enrollment.erase import BATCH
from facespan.service.matching.identify import rank
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.search.query import Query
from facespan.service.search.visits import Visits
from facespan.service.visits.deciding import CANDIDATES, decided
from facespan.service.visits.samples import subspace_of_visit
from facespan.store.visits import reading, writing
from facespan.store.visits.rows import StoredVisit


def naming(gallery: OpenGallery, is_wanted: bool) -> Callable[[Enrollment], Enrollment]:
    """The step after an enrollment. The key is checked now, so that a refusal changes nothing."""
    if not is_wanted:
        return lambda done: done
    gallery.caller.require("match")
    gallery.caller.require("visits")
    gallery.refuse_archive()
    if gallery.dry_run:
        raise Invalid("`name_visits` searches for the stored subject, so it has no dry run.")
    return lambda done: done.model_copy(update={"visits_named": _name(gallery, done.subject)})


def _name(gallery: OpenGallery, name: str) -> int:
    """Decide again the unknown visits that a search for the subject finds, and count those named.

    The search holds the false match rate over all visits. The decision is the one that the visit
    would get if it came now, so it is corrected, withdrawn and erased like any other.
    """
    gallery = OpenGallery(gallery.service, gallery.caller, gallery.name)  # With the enrollment.
    with gallery.read() as state:
        subject = state.subject(name)
    searched = Visits(gallery).searched
    if subject.suspended or not searched.can_judge(subject.subspace):
        return 0
    query = Query.of(gallery, None, SearchOptions(subject=name))
    numbers = [each.number for each in query.run(searched, {}, "search_visits").matches]
    named = 0
    for start in range(0, len(numbers), BATCH):
        with gallery.write() as change:
            visits = reading.by_number(change.connection, numbers[start : start + BATCH])
            unknown = [each for each in visits if not (each.subject_id or each.named_by_user)]
            after = [_decided_again(gallery, change, each, subject.id) for each in unknown]
            changed = [each for each in after if each.subject_id]
            writing.update(change.connection, change.gallery, changed)
            if changed:
                change.audit("name_visit", subject.id)
        named += sum(each.named_id is not None for each in changed)
    return named


def _decided_again(
    gallery: OpenGallery, change: Transaction, visit: StoredVisit, subject_id: int
) -> StoredVisit:
    """The visit as it was, unless it is recognised as this subject."""
    if not (subspace := subspace_of_visit(gallery, change, visit)):
        return visit
    found = rank(gallery, subspace, IdentifyOptions(top_k=CANDIDATES), change)
    if subject_id not in found.subject_ids:
        return visit
    writing.set_further_subjects(change.connection, visit, found.subject_ids[1:])
    return decided(visit, found, visit.reason if visit.cause == "not_live" else None)
