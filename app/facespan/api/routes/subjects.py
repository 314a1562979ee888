"""Enroll, read, change and erase subjects."""

from typing import Annotated

from fastapi import Path, Query, Response
from fastapi.responses import StreamingResponse

from facespan.api import routing
from facespan.api.bodies.uploads import ENROLL_BODY, SetWithMetadata, needs_set
from facespan.api.routes.erasures import WITH_RECEIPT
from facespan.api.routing import (
    GALLERY,
    SUBJECT,
    GalleryDep,
    IfUnchanged,
    SubjectName,
    needs,
)
from facespan.errors import Conflict, PreconditionFailed, RankTooHigh
from facespan.schemas.subjects import (
    ChangeSummary,
    Enrollment,
    EraseSampleOptions,
    Erasure,
    ErasureSummary,
    Merge,
    MetadataChanges,
    Names,
    PageOptions,
    SampleMove,
    SetEnrollOptions,
    SubjectChange,
    SubjectInfo,
    SubjectPage,
)
from facespan.service.enrollment import erase, merge, samples, subjects
from facespan.service.enrollment.enroll import enroll
from facespan.service.personal_copy.files import personal_copy
from facespan.service.visits import earlier

SAMPLE = SUBJECT + "/samples/{id}"
PNG, ZIP = "image/png", "application/zip"
BINARY = {"schema": {"type": "string", "format": "binary"}}
SampleId = Annotated[str, Path(alias="id", examples=["3f9a0c51b7de"])]

router = routing.router("subjects")


@router.post(
    SUBJECT + "/samples",
    status_code=201,
    responses={200: {"model": Enrollment, "description": "The subject existed."}},
    openapi_extra=needs_set("add", ENROLL_BODY, has_dry_run=True),
)
def enroll_set(
    gallery: GalleryDep,
    subject: SubjectName,
    options: Annotated[SetEnrollOptions, Query()],
    body: SetWithMetadata,
    response: Response,
) -> Enrollment:
    """Enroll a set as a new subject, or add it to one. An image sent twice counts once.

    `metadata` replaces the subject's. For a subject that exists, `force` and new metadata need the
    scope `enroll`.
    """
    inputs, metadata = body
    name_visits = earlier.naming(gallery, options.name_visits)
    enrollment, created = enroll(gallery, subject, inputs, options, metadata)
    response.status_code = 201 if created else 200
    return name_visits(enrollment)


@router.get(GALLERY + "/subjects", openapi_extra=needs("enroll"))
def list_subjects(gallery: GalleryDep, options: Annotated[PageOptions, Query()]) -> SubjectPage:
    """One page of a gallery's subjects, optionally searched and sorted."""
    return subjects.page(gallery, options)


@router.get(SUBJECT, openapi_extra=needs("enroll"))
def read_subject(gallery: GalleryDep, subject: SubjectName, response: Response) -> SubjectInfo:
    """A subject with the details of its samples."""
    return _with_etag(response, subjects.describe(gallery, subject))


@router.patch(
    SUBJECT, openapi_extra=needs("enroll", Conflict, PreconditionFailed, has_dry_run=True)
)
def change_subject(
    gallery: IfUnchanged, subject: SubjectName, change: SubjectChange, response: Response
) -> SubjectInfo:
    """Rename a subject, set its metadata, or suspend it."""
    return _with_etag(response, subjects.relabel(gallery, subject, change))


@router.post(
    SUBJECT + "/merge",
    openapi_extra=needs("enroll", Conflict, PreconditionFailed, RankTooHigh, has_dry_run=True),
)
def merge_subject(gallery: IfUnchanged, subject: SubjectName, body: Merge) -> SubjectInfo:
    """Give this subject's samples and visits to another, and erase it. Answers with the other."""
    return merge.merge(gallery, subject, body)


@router.delete(
    SUBJECT, **WITH_RECEIPT, openapi_extra=needs("enroll", PreconditionFailed, has_dry_run=True)
)
def erase_subject(gallery: IfUnchanged, subject: SubjectName) -> None:
    """Erase a subject. Once this has answered, no replica matches it."""
    erase.erase_subject(gallery, subject)


@router.post(GALLERY + "/erase", openapi_extra=needs("enroll", has_dry_run=True))
def erase_subjects(gallery: GalleryDep, body: Erasure) -> ErasureSummary:
    """Erase many subjects, such as the appearances that a search has found."""
    return erase.erase_named(gallery, body)


@router.post(GALLERY + "/erased", openapi_extra=needs("enroll"))
def find_erased(gallery: GalleryDep, body: Names) -> Names:
    """Which of these names were erased from an archive, and are kept out of it."""
    return Names(subjects=erase.kept_out(gallery, body.subjects))


@router.patch(GALLERY + "/subjects", openapi_extra=needs("enroll"))
def change_subjects(gallery: GalleryDep, body: MetadataChanges) -> ChangeSummary:
    """Replace the metadata of many subjects, such as the appearances of a folder that has moved."""
    return ChangeSummary(changed=subjects.set_each_metadata(gallery, body.metadata))


@router.delete(
    SAMPLE,
    **WITH_RECEIPT,
    openapi_extra=needs("enroll", Conflict, PreconditionFailed, has_dry_run=True),
)
def erase_sample(
    gallery: IfUnchanged,
    subject: SubjectName,
    sample_id: SampleId,
    options: Annotated[EraseSampleOptions, Query()],
) -> None:
    """Erase one sample. With its last sample the subject is erased, unless `keep_subject`."""
    erase.erase_sample(gallery, subject, sample_id, keep_subject=options.keep_subject)


@router.post(
    SAMPLE + "/move",
    openapi_extra=needs("enroll", Conflict, PreconditionFailed, RankTooHigh, has_dry_run=True),
)
def move_sample(
    gallery: IfUnchanged, subject: SubjectName, sample_id: SampleId, body: SampleMove
) -> SubjectInfo:
    """Give a misfiled sample to another subject. Answers with that subject."""
    return merge.move_sample(gallery, subject, sample_id, body)


@router.get(
    SAMPLE + "/face",
    response_class=Response,
    responses={200: {"content": {PNG: BINARY}}},
    openapi_extra=needs("enroll"),
)
def read_face(gallery: GalleryDep, subject: SubjectName, sample_id: SampleId) -> Response:
    """A sample's aligned face, in a gallery with `keep_faces`."""
    png = samples.face(gallery, subject, sample_id)
    return Response(png, media_type=PNG, headers={"cache-control": "no-store"})


@router.get(
    SUBJECT + "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {ZIP: BINARY}}},
    openapi_extra=needs("export"),
)
def export_subject(gallery: GalleryDep, subject: SubjectName) -> Response:
    """A person's own copy of all that is held on them. It needs the scope `visits` too."""
    headers = {"content-disposition": "attachment; filename=data.zip", "cache-control": "no-store"}
    return StreamingResponse(personal_copy(gallery, subject), media_type=ZIP, headers=headers)


def _with_etag(response: Response, info: SubjectInfo) -> SubjectInfo:
    response.headers["etag"] = info.etag
    return info
