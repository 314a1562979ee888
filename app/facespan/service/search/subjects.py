"""Search a gallery's subjects."""

from collections.abc import Collection, Sequence

from facespan.decisions.matching import Criterion
from facespan.decisions.searching import Found, SearchedSets, Sets, grown
from facespan.models.chip import as_jpeg
from facespan.schemas.search import MAX_MATCHES, SearchOptions, SearchResult, SubjectMatch
from facespan.service.intake.inputs import CROP_JPEG_QUALITY, Inputs
from facespan.service.matching.candidates import matches_trusted
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery
from facespan.service.search.query import CROP_BYTES, Query, as_match, searchable
from facespan.store import faces, subjects
from facespan.store.subjects import Subject
from facespan.subspace.basis import Subspace


def search(gallery: OpenGallery, inputs: Inputs | None, options: SearchOptions) -> SearchResult:
    gallery.caller.require("enroll")  # It lists subjects.
    query, among = Query.of(gallery, inputs, options), _Subjects(gallery)
    with gallery.read() as reading:
        confirmed = [searchable(reading.subject(name)) for name in options.confirmed]
    among.read |= {each.id: each for each in confirmed}
    subspaces = {each.id: each.subspace for each in confirmed}
    findings = query.run(among.searched, subspaces, "search")

    suspended = among.suspended(query, subspaces)
    matches = [each for each in findings.matches if among.is_trusted(query, each)]
    shown, possible = (
        [each for each in found if may_be_named(among.read[each.number], suspended)]
        for found in (matches, findings.possible)
    )
    return SearchResult(
        **dict(query.summary(among.searched, findings, len(matches) - len(shown))),
        matches=among.describe(shown, options.crops),
        possible=among.describe(possible, options.crops),
    )


def suspended_matches(query: Query, confirmed: Sets) -> list[Subject]:
    """The gallery's suspended subjects whom this search is for."""
    return _Subjects(query.gallery).suspended(query, confirmed)


def may_be_named(subject: Subject, suspended: Collection[Subject]) -> bool:
    return not subject.suspended and all(subject.id in each.exempt for each in suspended)


class _Subjects:
    """A gallery's subjects, each read once however many passes meet it."""

    def __init__(self, gallery: OpenGallery) -> None:
        self._gallery, state = gallery, gallery.stored
        self.read: dict[int, Subject] = {}
        model = gallery.service.thresholds.model(gallery.space, state, mixed=True)
        self.searched = SearchedSets(self._nearest, state.searchable, model)

    def suspended(self, query: Query, confirmed: Sets) -> list[Subject]:
        with self._gallery.read() as reading:
            if not subjects.any_suspended(reading.connection, reading.gallery):
                return []
        # Neither a stricter rate nor a limit is a way round a suspension. The rate is raised so
        # that the first pass alone, which has over a third of it, finds whom identify would.
        rate = 3 * max(query.rate, rate_in_force(None, self._gallery.settings))
        joined = [grown(query.probe, list(confirmed.values()))] if confirmed else []
        matches = (
            self.read[each.number]
            for probe in (query.probe, *joined)
            for each in self.searched.search(probe, rate, MAX_MATCHES).matches
        )
        return [each for each in matches if each.suspended]

    def is_trusted(self, query: Query, found: Found) -> bool:
        subject, model = self.read[found.number], self.searched.model
        if found.is_confirmed or not subject.has_unconfirmed:
            return True
        with self._gallery.read() as reading:
            criterion = Criterion(query.rate)
            return matches_trusted(self._gallery, reading, model, query.probe, subject, criterion)

    def describe(self, found: Sequence[Found], crops: bool) -> list[SubjectMatch]:
        portraits: dict[int, str | None] = {}
        pictures: dict[int, bytes] = {}
        if found and self._gallery.settings.keep_faces:
            ids = [each.number for each in found]
            with self._gallery.read() as reading:
                portraits = faces.portraits(reading.connection, ids)
                if crops:
                    self._gallery.service.memory.hold(len(ids) * CROP_BYTES)
                    files = faces.portrait_files(reading.connection, ids)
                    pictures = {id_: as_jpeg(file, CROP_JPEG_QUALITY) for id_, file in files}
        return [
            SubjectMatch(
                **dict(as_match(each, pictures.get(each.number))),
                subject=self.read[each.number].name,
                metadata=self.read[each.number].metadata,
                portrait=portraits.get(each.number),
            )
            for each in found
        ]

    def _nearest(self, probe: Subspace, count: int) -> Sets:
        gallery = self._gallery
        with stage("scan"):
            hits = gallery.service.indexes.nearest(gallery.stored, probe.basis, count)
        ids = [hit.subject_id for hit in hits]
        with gallery.read() as reading:
            self.read |= subjects.by_id(reading.connection, [*set(ids) - self.read.keys()])
        found = (self.read[id_] for id_ in ids if id_ in self.read)
        return {each.id: each.subspace for each in found if each.samples}
