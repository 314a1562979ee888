"""Search a gallery's stored visits."""

from collections.abc import Sequence

from facespan.decisions.searching import Found, SearchedSets, Sets
from facespan.errors import Conflict
from facespan.schemas.search import SearchOptions, VisitMatch, VisitSearchResult
from facespan.service.intake.inputs import Inputs
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.search.query import CROP_BYTES, Query, as_match
from facespan.service.search.subjects import may_be_named, suspended_matches
from facespan.service.visits.listing import describe
from facespan.service.visits.samples import subspace_of_visit
from facespan.store import subjects
from facespan.store.subjects import Subject
from facespan.store.visits import bases, reading
from facespan.store.visits.rows import StoredVisit
from facespan.subspace.basis import Subspace


def search_visits(
    gallery: OpenGallery, inputs: Inputs | None, options: SearchOptions
) -> VisitSearchResult:
    gallery.caller.require("visits")
    query, among = Query.of(gallery, inputs, options), Visits(gallery)
    with gallery.snapshot() as state:
        confirmed = dict(_confirmed(gallery, state, visit_id) for visit_id in options.confirmed)
    findings = query.run(among.searched, confirmed, "search_visits")

    suspended = suspended_matches(query, confirmed)
    if options.crops:
        gallery.service.memory.hold(len(findings.matches) * CROP_BYTES)
    with gallery.snapshot() as state:
        matches, withheld = _describe(state, findings.matches, suspended, options.crops)
        possible, _ = _describe(state, findings.possible, suspended, options.crops)
    return VisitSearchResult(
        **dict(query.summary(among.searched, findings, withheld)),
        matches=matches,
        possible=possible,
        not_searched=among.index.of_other_models,
    )


class Visits:
    """A gallery's visits as they are now, ready to be searched."""

    def __init__(self, gallery: OpenGallery) -> None:
        service, space = gallery.service, gallery.space
        self._gallery, self.index = gallery, service.visit_indexes.current(gallery.stored)
        self._read: dict[int, Subspace] = {}
        # Other visits show what strangers share before these cameras. Without a card nothing tells
        # which of them are strangers to each other, so the subjects set the threshold.
        model = (
            self.index.model(space.statistics)
            if space.statistics
            else service.thresholds.model(space, gallery.stored)
        )
        self.searched = SearchedSets(self._nearest, len(self.index), model)

    def _nearest(self, probe: Subspace, count: int) -> Sets:
        with stage("scan"):
            numbers = self.index.nearest(probe.basis, count)
        with self._gallery.read() as state:
            new = [*set(numbers) - self._read.keys()]
            self._read |= bases.subspaces(state.connection, state.gallery, new)
        return {number: self._read[number] for number in numbers if number in self._read}


def _confirmed(gallery: OpenGallery, state: Transaction, visit_id: str) -> tuple[int, Subspace]:
    visit = reading.get(state.connection, state.gallery, visit_id)
    if subspace := subspace_of_visit(gallery, state, visit):
        return visit.number, subspace
    raise Conflict(f"The visit {visit.id} has no face left to search with.", cause="no_face")


def _describe(
    state: Transaction, found: Sequence[Found], suspended: Sequence[Subject], crops: bool
) -> tuple[list[VisitMatch], int]:
    """The visits that may be shown, and how many would name a suspended person."""
    by_number = {each.number: each for each in found}
    visits = reading.by_number(state.connection, list(by_number))
    named = subjects.by_id(state.connection, [*{visit.named_id or 0 for visit in visits}])

    def may_be_shown(visit: StoredVisit) -> bool:
        return visit.named_id is None or may_be_named(named[visit.named_id], suspended)

    shown = list(filter(may_be_shown, visits))
    jpegs = reading.best_faces(state.connection, list(by_number)) if crops else {}
    matches = [
        VisitMatch(**dict(text), **dict(as_match(by_number[visit.number], jpegs.get(visit.number))))
        for visit, text in zip(shown, describe(state.connection, shown), strict=True)
    ]
    return matches, len(visits) - len(shown)
