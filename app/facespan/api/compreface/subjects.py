"""Create, list, rename and delete subjects."""

from pydantic import BaseModel, model_validator

from facespan.api.compreface import dialect
from facespan.api.compreface.dialect import Collection
from facespan.api.compreface.guard import DESTRUCTIVE
from facespan.api.routing import needs
from facespan.errors import Conflict
from facespan.schemas.base import Name
from facespan.schemas.subjects import Merge, PageOptions, SubjectChange
from facespan.service.enrollment import erase, subjects
from facespan.service.enrollment.merge import merge
from facespan.service.enrollment.spelling import as_stored

SUBJECTS = dialect.RECOGNITION + "/subjects"

router = dialect.router()


class Named(BaseModel):
    subject: Name

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, body: object) -> object:
        """The .NET SDK sends a new name as a JSON string."""
        return {"subject": body} if isinstance(body, str) else body


@router.post(SUBJECTS, status_code=201, openapi_extra=needs("add"))
def add_subject(gallery: Collection, body: Named) -> dict[str, str]:
    subjects.create(gallery, as_stored(gallery, body.subject))
    return {"subject": body.subject}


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


@router.put(SUBJECTS + "/{name}", dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def rename_subject(gallery: Collection, name: Name, body: Named) -> dict[str, bool]:
    """Taking another subject's name merges the two, if they are the same person."""
    old, new = as_stored(gallery, name), as_stored(gallery, body.subject)
    if new == old:  # It may still change the name's case.
        new = body.subject
    try:
        subjects.relabel(gallery, old, SubjectChange(subject=new))
    except Conflict as error:
        if error.cause != "subject_exists":
            raise
        merge(gallery, old, Merge(into=new))
    return {"updated": new != old}


@router.delete(SUBJECTS + "/{name}", dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def delete_subject(gallery: Collection, name: Name) -> dict[str, str]:
    name = as_stored(gallery, name)
    erase.erase_subject(gallery, name)
    return {"subject": name}


@router.delete(SUBJECTS, dependencies=DESTRUCTIVE, openapi_extra=needs("enroll"))
def delete_subjects(gallery: Collection) -> dict[str, int]:
    return {"deleted": erase.erase_all_subjects(gallery)}
