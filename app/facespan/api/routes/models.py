"""The embedding models, the faces that they give, and moving a gallery from one to another."""

from typing import Annotated

from fastapi import Body, Query

from facespan.api import routing
from facespan.api.bodies.uploads import OneSet, needs_set
from facespan.api.routing import GALLERY, GalleryDep, ServiceDep, needs
from facespan.errors import Conflict, Invalid, ModelsUnavailable
from facespan.models.cards import DEFAULT_MODEL
from facespan.schemas.base import Name
from facespan.schemas.models import Faces, FacesOptions, ModelList
from facespan.schemas.rebuilds import RebuildInfo, RebuildRequest
from facespan.service.models import faces, rebuild

REBUILD = GALLERY + "/rebuild"


router = routing.router("models")


@router.get("/v1/models", openapi_extra=needs("any", ModelsUnavailable))
def list_models(service: ServiceDep) -> ModelList:
    """The embedding models, the default one first. `facespan models add` adds others."""
    return faces.list_models(service)


@router.post("/v1/faces", openapi_extra=needs_set("match"))
def find_faces(
    service: ServiceDep, options: Annotated[FacesOptions, Query()], inputs: OneSet
) -> Faces:
    """Each face's box, landmarks, quality and vector. Nothing is stored."""
    return faces.find_faces(service, inputs, options)


@router.post(REBUILD, status_code=202, openapi_extra=needs("admin", Conflict, ModelsUnavailable))
def start_rebuild(
    gallery: GalleryDep,
    request: Annotated[RebuildRequest | None, Body(examples=[{"model": DEFAULT_MODEL}])] = None,
    model: Annotated[Name | None, Query(description="Instead of a body.")] = None,
) -> RebuildInfo:
    """Start encoding the gallery's kept faces with another model, and then poll this path.

    Matching and enrollment go on meanwhile. If samples have no kept face, the 409 has the cause
    `faces_missing`, and `subjects` lists those whose photos must be sent again.
    """
    named = {model, request.model if request else None} - {None}
    if len(named) != 1:
        raise Invalid('A rebuild needs one model. Send {"model": "NAME"}.')
    return rebuild.start(gallery, str(named.pop()))


@router.get(REBUILD, openapi_extra=needs("admin"))
def read_rebuild(gallery: GalleryDep) -> RebuildInfo:
    """The status and progress of the gallery's running or latest rebuild."""
    return rebuild.describe(gallery)


@router.delete(REBUILD, status_code=204, openapi_extra=needs("admin", Conflict))
def cancel_rebuild(gallery: GalleryDep) -> None:
    """Stop a running rebuild, or forget one that failed. The gallery is left as it is."""
    rebuild.cancel(gallery)
