"""Record, read, name and erase visits."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated

import anyio
from fastapi import Header, Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from facespan.api import routing
from facespan.api.bodies.uploads import OneSet, needs_set
from facespan.api.routes.erasures import WITH_RECEIPT
from facespan.api.routing import GALLERY, GalleryDep, needs
from facespan.errors import Conflict, FacespanError, NothingUsable, PreconditionFailed
from facespan.schemas.cameras import CameraState
from facespan.schemas.subjects import ErasureSummary
from facespan.schemas.visits import (
    CameraList,
    PostedVisit,
    Revision,
    Visit,
    VisitChange,
    VisitEnrollment,
    VisitEnrollOptions,
    VisitEraseOptions,
    VisitErasure,
    VisitEventOptions,
    VisitId,
    VisitNaming,
    VisitOptions,
    VisitPage,
    VisitPageOptions,
)
from facespan.service import cameras
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.visits import erasing, listing, naming, recording

VISITS = GALLERY + "/visits"
VISIT = VISITS + "/{id}"

# The stream asks the database, so it shows the visits that any replica records.
POLL_SECONDS = 0.25
PING_SECONDS = 15

InPath = Annotated[VisitId, Path(alias="id", examples=["5d41402abc4b2a76"])]

router = routing.router("visits")


@router.post(
    VISITS,
    status_code=201,
    responses={200: {"model": PostedVisit, "description": "The visit existed."}},
    openapi_extra=needs_set("match"),
)
def record_visit(
    gallery: GalleryDep,
    options: Annotated[VisitOptions, Query()],
    inputs: OneSet,
    response: Response,
) -> PostedVisit:
    """Decide on one person's frames from a camera, and record them as a visit.

    Liveness is always checked. To improve a visit, post better sets under the same `id`, with
    `ongoing` on all but the last.
    """
    visit, is_new = recording.record(gallery, inputs, options)
    response.status_code = 201 if is_new else 200
    return visit


@router.get(VISITS, openapi_extra=needs("visits"))
def list_visits(gallery: GalleryDep, options: Annotated[VisitPageOptions, Query()]) -> VisitPage:
    """One page of a gallery's visits."""
    return listing.page(gallery, options)


@router.get(
    VISITS + "/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
    openapi_extra=needs("visits"),
)
async def follow_visits(
    gallery: GalleryDep,
    options: Annotated[VisitEventOptions, Query()],
    last_event_id: Annotated[Revision | None, Header()] = None,
) -> StreamingResponse:
    """Server-sent events named `visit`: each visit as it is recorded, and whenever it changes.

    An event's id is the visit's `revision`. To resume, send it as `Last-Event-ID` or `after`.

    Events named `camera.offline` and `camera.online` have a camera's state and no id. Of the
    filters, only `camera` applies to them.
    """
    after = options.after if last_event_id is None else last_event_id
    camera_changes = cameras.Changes(options.camera, after)

    def changes(after: int | None) -> tuple[list[Visit], int, list[CameraState]]:
        erase_overdue(gallery.service)
        return replace(gallery).run_across_rebuild(
            lambda now: (*listing.changes(now, options, after), camera_changes.take(now))
        )

    # The first read comes before the answer, so that a missing gallery is a 404.
    first = await run_in_threadpool(changes, after)

    async def events() -> AsyncIterator[bytes]:
        visits, revision, states = first
        ping_at = 0.0
        while True:
            if visits or states:
                yield b"".join([*map(_event, visits), *map(_camera_event, states)])
            elif anyio.current_time() >= ping_at:
                # An id with no data lets a client resume from here, even before its first visit.
                yield format_sse_event(comment="ping", id=str(revision))
                ping_at = anyio.current_time() + PING_SECONDS
            if len(visits) < listing.CHANGES_AT_A_TIME:
                await anyio.sleep(POLL_SECONDS)
            try:
                visits, revision, states = await run_in_threadpool(changes, revision)
            except FacespanError:
                return  # The client reconnects, and is then told what is wrong.

    headers = {"x-accel-buffering": "no"}  # nginx would otherwise hold events back.
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)


def _event(visit: Visit) -> bytes:
    return format_sse_event(event="visit", id=str(visit.revision), data_str=visit.model_dump_json())


def _camera_event(state: CameraState) -> bytes:
    return format_sse_event(event=f"camera.{state.status}", data_str=state.model_dump_json())


@router.get(VISITS + "/cameras", openapi_extra=needs("visits"))
def list_cameras(gallery: GalleryDep) -> CameraList:
    """The names of the cameras that have visits."""
    return listing.cameras(gallery)


@router.get(VISIT, openapi_extra=needs("visits"))
def read_visit(gallery: GalleryDep, visit_id: InPath) -> Visit:
    """One visit."""
    return listing.read(gallery, visit_id)


@router.get(
    VISIT + "/face",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
    openapi_extra=needs("visits"),
)
def read_visit_face(gallery: GalleryDep, visit_id: InPath) -> Response:
    """The visit's best face, aligned."""
    return Response(listing.face(gallery, visit_id), media_type="image/jpeg")


@router.post(
    VISIT + "/enroll",
    openapi_extra=needs("visits", Conflict, PreconditionFailed, NothingUsable, has_dry_run=True),
)
def enroll_from_visit(
    gallery: GalleryDep, visit_id: InPath, options: Annotated[VisitEnrollOptions, Query()]
) -> VisitEnrollment:
    """Add the visit's faces to a subject, and name the visit and those linked to it.

    The key also needs the scope `add`, or `enroll` to replace another name.
    """
    return naming.enroll_from(gallery, visit_id, options)


@router.patch(VISIT, openapi_extra=needs("visits", Conflict, PreconditionFailed, has_dry_run=True))
def name_visit(gallery: GalleryDep, visit_id: InPath, change: VisitChange) -> VisitNaming:
    """Set, correct or remove a visit's name. The key also needs the scope `enroll`.

    What the visit taught its old subject is withdrawn, and the visits that rested on that are
    decided again. No subject or visit is erased.
    """
    return naming.change_name(gallery, visit_id, change)


@router.delete(VISIT, **WITH_RECEIPT, openapi_extra=needs("visits", Conflict, has_dry_run=True))
def erase_visit(
    gallery: GalleryDep, visit_id: InPath, options: Annotated[VisitEraseOptions, Query()]
) -> None:
    """Erase a visit and the samples that it taught. The key also needs the scope `enroll`."""
    erasing.erase_visit(gallery, visit_id, force=options.force)


@router.post(VISITS + "/erase", openapi_extra=needs("visits", Conflict, has_dry_run=True))
def erase_visits(gallery: GalleryDep, body: VisitErasure) -> ErasureSummary:
    """Erase many visits, such as those that a search has found, and the samples that they taught.

    The key also needs the scope `enroll`.
    """
    return erasing.erase_visits(gallery, body)
