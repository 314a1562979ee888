"""Create, read, erase, export and import galleries."""

from typing import Annotated

from fastapi import Header, Query, Request, Response
from fastapi.responses import StreamingResponse

from facespan.api import routing
from facespan.api.bodies import uploads
from facespan.api.routing import GALLERY, CallerDep, GalleryDep, GalleryName, ServiceDep, needs
from facespan.errors import Conflict, PreconditionFailed, RankTooHigh, SpaceChanged
from facespan.schemas.galleries import GalleryInfo, GalleryList, GallerySettings
from facespan.schemas.transfer import ImportOptions, ImportSummary
from facespan.service import galleries
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.open_gallery import OpenGallery
from facespan.service.transfer import exporting, importing

NDJSON = "application/x-ndjson"
TEXT = {"schema": {"type": "string"}}
LINES = TEXT | {"example": '{"subject": "Ada", "vectors": [[0.5, -0.1, 0.8, 0.3]]}\n'}

router = routing.router("galleries")


@router.get("/v1/galleries", openapi_extra=needs("any"))
def list_galleries(service: ServiceDep, caller: CallerDep) -> GalleryList:
    """The galleries that the key can reach."""
    erase_overdue(service)
    return galleries.visible_to(service, caller)


@router.put(
    GALLERY,
    status_code=201,
    responses={200: {"model": GalleryInfo, "description": "The gallery existed."}},
    openapi_extra=needs("admin", Conflict, PreconditionFailed, RankTooHigh, has_dry_run=True),
)
def put_gallery(
    gallery: GalleryDep,
    response: Response,
    settings: GallerySettings | None = None,
    if_none_match: Annotated[
        str | None, Header(description="With `*`, a gallery that exists is refused, not changed.")
    ] = None,
    if_match: Annotated[
        str | None, Header(description="With `*`, a gallery that is missing is not created.")
    ] = None,
) -> GalleryInfo:
    """Create a gallery. For one that exists, settings that are left out stay as they are.

    A dry run needs a gallery that exists, and counts what its retention periods would erase now.
    """
    info, created = galleries.put(
        gallery,
        settings or GallerySettings(),
        only_new=if_none_match == "*",
        only_old=if_match == "*",
    )
    response.status_code = 201 if created else 200
    return info


@router.get(GALLERY, openapi_extra=needs("any"))
def read_gallery(gallery: GalleryDep) -> GalleryInfo:
    """A gallery's settings, and how many subjects it has."""
    return galleries.describe(gallery.stored)


@router.delete(GALLERY, status_code=204, openapi_extra=needs("admin"))
def erase_gallery(service: ServiceDep, caller: CallerDep, gallery: GalleryName) -> None:
    """Erase a gallery with all its subjects."""
    galleries.erase(service, caller, gallery)


@router.get(
    GALLERY + "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {NDJSON: LINES}}},
    openapi_extra=needs("export"),
)
def export_gallery(gallery: GalleryDep) -> Response:
    """A backup: a header, a line for each subject and each kept face, and a trailer."""
    return StreamingResponse(exporting.export(gallery), media_type=NDJSON)


@router.post(
    GALLERY + "/import",
    openapi_extra=needs(
        "add",
        Conflict,
        SpaceChanged,
        RankTooHigh,
        body="stream",
        # The stated type is ignored, and few tools can write NDJSON under its own name.
        request_body={"required": True, "content": {NDJSON: TEXT, "text/plain": LINES}},
    ),
)
def import_gallery(
    service: ServiceDep,
    caller: CallerDep,
    gallery: GalleryName,
    options: Annotated[ImportOptions, Query()],
    request: Request,
) -> ImportSummary:
    """Restore an export, creating the gallery if need be, or load lines of subject and vectors.

    Subjects and samples that were erased after the export are left out.
    """
    erase_overdue(service)
    lines = uploads.lines(request)
    # Not a `GalleryDep`, since a body that has been read cannot be imported a second time.
    return importing.import_lines(OpenGallery(service, caller, gallery), lines, options)
