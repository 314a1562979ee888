"""Create, list, rename and delete subjects."""

from typing import Annotated

from fastapi import Body

from facespan.api.compreface import dialect
from facespan.api.compreface.dialect import Collection
from facespan.api.routing import needs
from facespan.errors import Conflict
from facespan.schemas.base import Name
from facespan.schemas.subjects import Merge, PageOptions, SubjectChange
from facespan.service.enrollment import erase, subjects
from facespan.service.enrollment.merge import merge

SUBJECTS = dialect.RECOGNITION + "/subjects"
NameInBody = Annotated[Name, Body(embed=True)]

router = dialect.router()


@router.post(SUBJECTS, status_code=201, openapi_extra=needs("add"))
def add_subject(gallery: Collection, subject: NameInBody) -> dict[str, str]:
    subjects.create(gallery, subject)
    return {"subject": subject}


@router.get(SUBJECTS, openapi_extra=needs("enroll"))
@router.get(SUBJECTS + "/", openapi_extra=needs("enroll"))
def list_names(gallery: Collection) -> dict[str, list[str]]:
    names: list[str] = []
    after: int | None = 0
    while after is not None:
        page = subjects.page(gallery, PageOptions(after=after, limit=1000))
        names += (each.subject for each in page.subjects)
        after = page.next
    return {"subjects": sorted(names)}


@router.put(SUBJECTS + "/{name}", openapi_extra=needs("enroll"))
def rename_subject(gallery: Collection, name: Name, subject: NameInBody) -> dict[str, bool]:
    """Taking another subject's name merges the two, if they are the same person."""
    try:
        subjects.relabel(gallery, name, SubjectChange(subject=subject))
    except Conflict as error:
        if error.cause != "subject_exists":
            raise
        merge(gallery, name, Merge(into=subject))
    return {"updated": subject != name}


@router.delete(SUBJECTS + "/{name}", openapi_extra=needs("enroll"))
def delete_subject(gallery: Collection, name: Name) -> dict[str, str]:
    erase.erase_subject(gallery, name)
    return {"subject": name}


@router.delete(SUBJECTS, openapi_extra=needs("enroll"))
def delete_subjects(gallery: Collection) -> dict[str, int]:
    return {"deleted": erase.erase_all_subjects(gallery)}
