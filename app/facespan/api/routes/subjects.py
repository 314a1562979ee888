"""Enroll, read, change and erase subjects."""

from typing import Annotated

from fastapi import Path, Query, Response

from facespan.api import routing
from facespan.api.bodies.uploads import OneSet, needs_set
from facespan.api.routing import (
    GALLERY,
    SUBJECT,
    CallerDep,
    GalleryName,
    ServiceDep,
    SubjectName,
    needs,
)
from facespan.errors import Conflict
from facespan.schemas.subjects import (
    Enrollment,
    EnrollOptions,
    PageOptions,
    SubjectChange,
    SubjectInfo,
    SubjectPage,
)
from facespan.service.enrollment import erase, subjects
from facespan.service.enrollment.enroll import enroll

router = routing.router("subjects")


@router.post(
    SUBJECT + "/samples",
    status_code=201,
    responses={200: {"model": Enrollment, "description": "The subject existed."}},
    openapi_extra=needs_set("enroll"),
)
def enroll_set(
    service: ServiceDep,
    caller: CallerDep,
    gallery: GalleryName,
    subject: SubjectName,
    options: Annotated[EnrollOptions, Query()],
    inputs: OneSet,
    response: Response,
) -> Enrollment:
    """Enroll a set as a new subject, or add it to one. An image sent twice counts once."""
    enrollment, created = enroll(service, caller, gallery, subject, inputs, options)
    response.status_code = 201 if created else 200
    return enrollment


@router.get(GALLERY + "/subjects", openapi_extra=needs("enroll"))
def list_subjects(
    service: ServiceDep, gallery: GalleryName, options: Annotated[PageOptions, Query()]
) -> SubjectPage:
    """One page of a gallery's subjects."""
    return subjects.page(service, gallery, options)


@router.get(SUBJECT, openapi_extra=needs("enroll"))
def read_subject(service: ServiceDep, gallery: GalleryName, subject: SubjectName) -> SubjectInfo:
    """A subject with the ids of its samples."""
    return subjects.describe(service, gallery, subject)


@router.patch(SUBJECT, openapi_extra=needs("enroll", Conflict))
def change_subject(
    service: ServiceDep,
    caller: CallerDep,
    gallery: GalleryName,
    subject: SubjectName,
    change: SubjectChange,
) -> SubjectInfo:
    """Rename a subject, or set its metadata."""
    return subjects.relabel(service, caller, gallery, subject, change)


@router.delete(SUBJECT, status_code=204, openapi_extra=needs("enroll"))
def erase_subject(
    service: ServiceDep, caller: CallerDep, gallery: GalleryName, subject: SubjectName
) -> None:
    """Erase a subject. Once this has answered, no replica matches it."""
    erase.erase_subject(service, caller, gallery, subject)


@router.delete(SUBJECT + "/samples/{id}", status_code=204, openapi_extra=needs("enroll"))
def erase_sample(
    service: ServiceDep,
    caller: CallerDep,
    gallery: GalleryName,
    subject: SubjectName,
    sample_id: Annotated[str, Path(alias="id", examples=["3f9a0c51b7de"])],
) -> None:
    """Erase one sample. With its last sample, the subject is erased."""
    erase.erase_sample(service, caller, gallery, subject, sample_id)
