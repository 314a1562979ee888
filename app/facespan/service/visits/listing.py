"""Read visits: one, a page, or the changes since a revision."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.liveness import Liveness
from facespan.schemas.visits import (
    CameraList,
    Visit,
    VisitCandidate,
    VisitFilter,
    VisitPage,
    VisitPageOptions,
)
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import subjects
from facespan.store.galleries import Gallery
from facespan.store.visits import reading
from facespan.store.visits.reading import WITHHELD, Selection
from facespan.store.visits.rows import StoredVisit, now, to_datetime

CHANGES_AT_A_TIME = 200
# An ongoing visit that has had no news for this long has lost its camera, and counts as ended.
ABANDONED_MICROSECONDS = 120 * 10**6


def page(gallery: OpenGallery, options: VisitPageOptions) -> VisitPage:
    after = None
    if options.after:
        started_at, number = map(int, options.after.split("_"))
        after = started_at, number
    with gallery.snapshot() as state:
        selection = _select(state, options)
        found = reading.page(state.connection, selection, after, options.limit + 1)
        shown = found[: options.limit]
        strangers = {visit.visitor for visit in shown if visit.subject_id is None}
        return VisitPage(
            visits=describe(state.connection, shown),
            next=f"{shown[-1].started_at}_{shown[-1].number}" if len(found) > len(shown) else None,
            revision=reading.latest_revision(state.connection, selection.gallery),
            visitors=reading.count_by_visitor(state.connection, state.gallery, strangers),
            kept_since=_kept_since(state.gallery, options),
        )


def changes(
    gallery: OpenGallery, wanted: VisitFilter, after: int | None
) -> tuple[list[Visit], int]:
    """The next visits to have changed, and the revision to continue from. None starts now."""
    with gallery.snapshot() as state:
        selection = _select(state, wanted)
        latest = reading.latest_revision(state.connection, selection.gallery)
        if after is None or after >= latest:
            return [], latest if after is None else after
        found = reading.changed(state.connection, selection, after, CHANGES_AT_A_TIME)
        reached = found[-1].revision if len(found) == CHANGES_AT_A_TIME else latest
        return describe(state.connection, found), reached


def read(gallery: OpenGallery, visit_id: str) -> Visit:
    with gallery.snapshot() as state:
        visit = reading.get(state.connection, state.gallery, visit_id)
        return describe(state.connection, [visit])[0]


def face(gallery: OpenGallery, visit_id: str) -> bytes:
    """The visit's best face, as a JPEG."""
    with gallery.snapshot() as state:
        visit = reading.get(state.connection, state.gallery, visit_id)
        jpeg = next((each.jpeg for each in reading.samples(state.connection, visit)), None)
    if jpeg is None:
        raise NotFound("The visit was posted as vectors, or its face has expired.", cause="no_face")
    return jpeg


def cameras(gallery: OpenGallery) -> CameraList:
    with gallery.read() as state:
        return CameraList(cameras=reading.cameras(state.connection, state.gallery))


def describe(connection: sa.Connection, visits: Sequence[StoredVisit]) -> list[Visit]:
    """Subjects are stored by id, so they have today's names, and erased ones are left out."""
    ids = {candidate[0] for visit in visits for candidate in visit.candidates}
    rows = subjects.summaries(connection, [*ids | {visit.subject_id or 0 for visit in visits}])
    names = {subject_id: row.name for subject_id, row in rows.items()}
    abandoned = now() - ABANDONED_MICROSECONDS
    return [
        Visit(
            id=visit.id,
            camera=visit.camera,
            subject=names.get(visit.named_id or 0),
            decision=visit.decision,
            reason=visit.reason,
            cause=visit.cause,
            resembles=names.get(visit.subject_id or 0) if visit.cause in WITHHELD else None,
            metadata=rows[visit.subject_id].metadata
            if visit.subject_id in rows and (visit.named_id or visit.cause == "suspended")
            else {},
            named_by_user=visit.named_by_user,
            visitor=visit.visitor,
            liveness=Liveness(verdict=visit.verdict, score=visit.liveness),
            candidates=[
                VisitCandidate(subject=names[subject_id], angle=angle, false_match_chance=chance)
                for subject_id, angle, chance in visit.candidates
                if subject_id in names
            ],
            started_at=to_datetime(visit.started_at),
            ended_at=to_datetime(visit.ended_at),
            # A revision is the time of the latest change.
            ongoing=visit.ongoing and visit.revision > abandoned,
            has_face=visit.has_face,
            revision=visit.revision,
        )
        for visit in visits
    ]


def _kept_since(gallery: Gallery, wanted: VisitFilter) -> datetime:
    days, swept = gallery.settings.visit_retention_days, gallery.visits_kept_since
    if not (wanted.subject or wanted.decision == "match"):
        days = min(days, gallery.settings.visit_face_retention_days or days)
        swept = max(swept, gallery.strangers_kept_since)
    return max(to_datetime(now()) - timedelta(days), to_datetime(swept))


def _select(state: Transaction, wanted: VisitFilter) -> Selection:
    return Selection(
        state.gallery, wanted, state.subject(wanted.subject).id if wanted.subject else None
    )
