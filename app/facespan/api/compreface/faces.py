"""Add, list, download and delete samples, which CompreFace calls faces."""

import math
from typing import Annotated, Any
from uuid import UUID

from fastapi import Body, Query, Response

from facespan.api.compreface import dialect
from facespan.api.compreface.dialect import Collection
from facespan.api.compreface.guard import DESTRUCTIVE
from facespan.api.compreface.images import OneImage, to_image_id, to_sample_id
from facespan.api.routing import needs
from facespan.errors import Invalid, NotFound
from facespan.schemas.base import Name
from facespan.schemas.subjects import EnrollOptions
from facespan.service.enrollment import erase, samples
from facespan.service.enrollment.enroll import enroll
from facespan.service.enrollment.spelling import as_stored
from facespan.service.intake.inputs import Inputs

FACES = dialect.RECOGNITION + "/faces"
MAX_PAGE_SIZE = 2000  # As in CompreFace, a larger size is lowered to this.

router = dialect.router()


@router.post(FACES, status_code=201, openapi_extra=needs("add", body="set"))
@router.post(FACES + "/", status_code=201, openapi_extra=needs("add", body="set"))
def add_face(gallery: Collection, image: OneImage, subject: Name | None = None) -> dict[str, str]:
    """An image that the subject has already is answered with its first id."""
    if subject is None:
        raise Invalid("The parameter `subject` is missing.", cause="parameter_missing")
    subject = as_stored(gallery, subject)
    enrollment, _ = enroll(gallery, subject, Inputs([image]), EnrollOptions())
    ids = enrollment.inputs[0].samples or [enrollment.duplicate_of[0]]
    return _face(ids[0], subject)


@router.get(FACES, openapi_extra=needs("enroll"))
@router.get(FACES + "/", openapi_extra=needs("enroll"))
def list_faces(
    gallery: Collection,
    page: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    size: Annotated[int, Query(ge=1)] = 20,
    subject: Name | None = None,
) -> dict[str, Any]:
    size = min(size, MAX_PAGE_SIZE)
    try:
        found, total = samples.page(
            gallery, subject and as_stored(gallery, subject), page * size, size
        )
    except NotFound as error:
        _require_unknown_subject(error)
        found, total = [], 0
    return {
        "faces": [_face(each.id, each.subject) for each in found],
        "page_number": page,
        "page_size": size,
        "total_pages": math.ceil(total / size),
        "total_elements": total,
    }


@router.get(FACES + "/{image_id}/img", openapi_extra=needs("enroll"))
def download_face(gallery: Collection, image_id: UUID) -> Response:
    sample = samples.find(gallery, to_sample_id(image_id))
    png = samples.face(gallery, sample.subject, sample.id)
    return Response(png, media_type="image/png", headers={"Cache-Control": "no-store"})


@router.delete(FACES, dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def delete_faces_of(gallery: Collection, subject: Name | None = None) -> dict[str, int]:
    """With no `subject`, all faces. An empty one is refused, since it is more likely a mistake."""
    try:
        return {
            "deleted": erase.erase_all_samples(gallery, subject and as_stored(gallery, subject))
        }
    except NotFound as error:
        _require_unknown_subject(error)
        return {"deleted": 0}


@router.delete(FACES + "/{image_id}", dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def delete_face(gallery: Collection, image_id: UUID) -> dict[str, str]:
    if not (deleted := delete_faces(gallery, [image_id])):
        raise NotFound("No image has this id.", cause="nothing_to_delete")
    return deleted[0]


@router.post(FACES + "/delete", dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def delete_faces(
    gallery: Collection,
    image_ids: Annotated[list[UUID], Body()],
) -> list[dict[str, str]]:
    erased = erase.erase_samples(gallery, list(map(to_sample_id, image_ids)))
    return [_face(each.id, each.subject) for each in erased]


def _face(sample_id: str, subject: str) -> dict[str, str]:
    return {"image_id": to_image_id(sample_id), "subject": subject}


def _require_unknown_subject(error: NotFound) -> None:
    """To CompreFace, a subject that does not exist is one without faces."""
    if error.cause != "subject_not_found":
        raise error
