"""Train mappers, and put faces through them."""

from contextlib import ExitStack, closing
from typing import Annotated

from fastapi import Path, Query, Request, Response

from facespan import errors
from facespan.api import routing
from facespan.api.bodies.training_form import TRAINING_BODY, read_form
from facespan.api.bodies.uploads import OneSet, chunks, needs_set
from facespan.api.routing import CallerDep, ServiceDep, needs
from facespan.schemas.base import Name
from facespan.schemas.mappers import (
    BUILT_IN,
    FeatureOptions,
    Features,
    MapperInfo,
    MapperList,
    RenderOptions,
    TrainOptions,
)
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.open_gallery import OpenGallery
from facespan.service.training import features, mappers, train
from facespan.service.training.files import Spool

MAPPER = "/v1/mappers/{mapper}"
MapperName = Annotated[Name, Path(examples=[BUILT_IN])]

router = routing.router("mappers")


@router.post("/v1/features", openapi_extra=needs_set("match"))
def map_faces(
    service: ServiceDep, options: Annotated[FeatureOptions, Query()], inputs: OneSet
) -> Features:
    """The invariant vector of each face, in order, with its estimated nuisance values.

    By default it is the face model's vector after that model's mapper. A set of `vectors` must be
    the model's own, as `/v1/faces` gives them.
    """
    return features.features(service, inputs, options)


@router.post(
    "/v1/mappers",
    status_code=202,
    openapi_extra=needs(
        "admin",
        errors.BadLabels,
        errors.Unreadable,
        errors.Conflict,
        errors.NotFound,
        errors.ModelsUnavailable,
        whole_server=True,
        body="training",
        request_body=TRAINING_BODY,
    ),
)
def train_mapper(
    service: ServiceDep,
    caller: CallerDep,
    options: Annotated[TrainOptions, Query()],
    request: Request,
) -> MapperInfo:
    """Start training from `files` (images, or one zip) and `labels`, then poll the mapper.

    `labels` is a CSV with the columns `file`, `subject` and one for each nuisance. With
    `crop=detect`, a folder for each person is enough: yaw and light are then estimated.

    The mapper works on pixels, unless `model` or `gallery` is given. It then works on the face
    model's vectors, needs no nuisance column, and can be used by a gallery in `embedding`.
    """
    if options.gallery:
        if any(chunks(request)):
            raise errors.Invalid("Train either on a `gallery` or on files, not on both.")
        erase_overdue(service)
        return train.start_from_gallery(OpenGallery(service, caller, options.gallery), options)
    with ExitStack() as unless_started:
        spool = unless_started.enter_context(closing(Spool(service.settings)))
        labels = read_form(request, spool, service.settings)
        info = train.start(service, caller, options, spool, labels)
        unless_started.pop_all()
    return info


@router.get("/v1/mappers", openapi_extra=needs("any"))
def list_mappers(service: ServiceDep, caller: CallerDep) -> MapperList:
    """All mappers, the built-in one first."""
    return mappers.list_all(service, caller)


@router.get(MAPPER, openapi_extra=needs("any"))
def read_mapper(service: ServiceDep, caller: CallerDep, mapper: MapperName) -> MapperInfo:
    """A mapper's status and progress and, once it is ready, how well it does."""
    return mappers.describe(service, caller, mapper)


@router.delete(
    MAPPER, status_code=204, openapi_extra=needs("admin", errors.Conflict, whole_server=True)
)
def erase_mapper(service: ServiceDep, caller: CallerDep, mapper: MapperName) -> None:
    """Erase a mapper that no gallery uses, or stop its training."""
    mappers.erase(service, caller, mapper)


@router.post(
    MAPPER + "/render",
    response_class=Response,
    responses={200: {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}},
    openapi_extra=needs_set("match"),
)
def render_face(
    service: ServiceDep,
    mapper: MapperName,
    options: Annotated[RenderOptions, Query()],
    inputs: OneSet,
) -> Response:
    """The set's first face at every nuisance value: a row of 96-pixel squares for each nuisance."""
    return Response(features.render(service, mapper, inputs, options), media_type="image/png")
