"""The embedding models, and the faces that they give."""

from typing import Annotated

from fastapi import Query

from facespan.api import routing
from facespan.api.bodies.uploads import OneSet, needs_set
from facespan.api.routing import ServiceDep, needs
from facespan.errors import ModelsUnavailable
from facespan.schemas.models import Faces, FacesOptions, ModelList
from facespan.service.models import faces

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
