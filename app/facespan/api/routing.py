"""How a route declares what it needs, in one place for both enforcement and OpenAPI."""

import unicodedata
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.routing import APIRoute

from facespan.api.bodies.limits import BodyKind
from facespan.errors import FacespanError, Forbidden, Invalid
from facespan.schemas.base import Name
from facespan.schemas.keys import Scope
from facespan.service.access import Caller
from facespan.service.context import Service

GALLERY = "/v1/galleries/{gallery}"
SUBJECT = GALLERY + "/subjects/{subject}"


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


ServiceDep = Annotated[Service, Depends(_service)]
CallerDep = Annotated[Caller, Depends(_caller)]
GalleryName = Annotated[Name, Path(examples=["default"])]
SubjectName = Annotated[Name, Path(examples=["Ada"])]


def needs(
    scope: Scope | Literal["any"],
    *errors: type[FacespanError],
    whole_server: bool = False,
    body: BodyKind = "small",
    request_body: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """A route's `openapi_extra`.

    `errors` are those that are particular to it. `whole_server` turns away keys that are limited
    to galleries. `request_body` describes a body that the route reads by itself.
    """
    extra = {
        "x-scope": scope,
        "x-whole-server": whole_server,
        "x-body": body,
        "x-errors": [error.code for error in errors],
    }
    return extra | {"requestBody": request_body} if request_body else extra


class AuthorizedRoute(APIRoute):
    """Checks the key's reach, and bounds the body, before any of the body is read."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        rules = self.openapi_extra or {}
        scope, whole_server, body = rules["x-scope"], rules["x-whole-server"], rules["x-body"]

        async def guard(request: Request) -> Response:
            caller: Caller = request.scope["caller"]
            if scope != "any":
                caller.require(scope)
            if whole_server:
                caller.require_whole_server()
            gallery = request.path_params.get("gallery")
            if gallery is not None and not caller.reaches(unicodedata.normalize("NFC", gallery)):
                raise Forbidden("This key is limited to other galleries.")
            if request.scope["query_string"] and not self.dependant.query_params:
                raise Invalid("This call takes no query parameters.")
            with request.app.state.bodies.bounded(request, body) as bounded:
                return await handle(bounded)

        return guard


def router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=AuthorizedRoute)
