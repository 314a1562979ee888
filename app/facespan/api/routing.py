"""How a route declares what it needs, in one place for both enforcement and OpenAPI."""

import inspect
import unicodedata
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from facespan.api import dry_run
from facespan.api.bodies.limits import BodyKind
from facespan.api.dialect import NATIVE, Dialect
from facespan.errors import FacespanError, Invalid
from facespan.schemas.base import Name
from facespan.schemas.keys import SCOPES, Scope
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.open_gallery import DryRun, OpenGallery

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
GalleryName = Annotated[Name, Path()]
SubjectName = Annotated[Name, Path()]


async def _gallery(request: Request, gallery: GalleryName) -> OpenGallery:
    undone = DryRun() if request.scope.get("dry_run") else None
    return OpenGallery(await _service(request), await _caller(request), gallery, undone)


GalleryDep = Annotated[OpenGallery, Depends(_gallery)]
"""A route that takes this as `gallery` is run again if a rebuild switches the gallery meanwhile."""


async def _if_unchanged(
    gallery: GalleryDep,
    subject: SubjectName,
    if_match: Annotated[
        str | None, Header(description="The subject's `etag`. If it has changed since, nothing is.")
    ] = None,
) -> OpenGallery:
    return gallery if if_match is None else replace(gallery, if_match=(subject, if_match))


IfUnchanged = Annotated[OpenGallery, Depends(_if_unchanged)]
"""A `GalleryDep` whose writes hold the path's subject to the header `If-Match`."""


def needs(
    scope: Scope | Literal["any"] | Sequence[Scope],
    *errors: type[FacespanError],
    whole_server: bool = False,
    body: BodyKind = "small",
    request_body: dict[str, Any] | None = None,
    has_dry_run: bool = False,
) -> dict[str, Any]:
    """A route's `openapi_extra`.

    Of several scopes, any one is enough. None are stated by a route that takes a session's token.
    `errors` are those that are particular to the route.
    `whole_server` refuses keys that are limited to galleries. `request_body` describes a body that
    the route reads by itself. With `has_dry_run`, it must write only through its `GalleryDep`.
    """
    scopes = SCOPES if scope == "any" else [scope] if isinstance(scope, str) else scope
    extra = {
        "x-scopes": list(scopes),
        "x-whole-server": whole_server,
        "x-body": body,
        "x-errors": [error.code for error in errors],
        **({"parameters": [dry_run.PARAMETER]} if has_dry_run else {}),
    }
    return extra | {"requestBody": request_body} if request_body else extra


class AuthorizedRoute(APIRoute):
    """Checks the key's scopes and galleries, and bounds the body, before any of it is read."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, _as_coroutine(endpoint), **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        rules = self.openapi_extra or {}
        scopes, whole_server, body = rules["x-scopes"], rules["x-whole-server"], rules["x-body"]
        # The routes of other dialects are not in the schema, and ignore what they do not know.
        refuses_query = self.include_in_schema and not self.dependant.query_params

        async def guard(request: Request) -> Response:
            caller: Caller = request.scope["caller"]
            if scopes:
                caller.require(*scopes)
            if whole_server:
                caller.require_whole_server()
            if (gallery := request.path_params.get("gallery")) is not None:
                caller.require_gallery(unicodedata.normalize("NFC", gallery))
            if dry_run.PARAMETER in rules.get("parameters", ()):
                dry_run.take_parameter(request)
            if refuses_query and request.scope["query_string"]:
                raise Invalid("This call takes no query parameters.")
            with request.app.state.bodies.bounded(request, body) as bounded:
                return await handle(bounded)

        return guard


def _as_coroutine(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """FastAPI sends a plain function to a thread twice, the second time to check its answer."""
    if inspect.iscoroutinefunction(endpoint):
        return endpoint

    @wraps(endpoint)
    async def on_a_thread(**arguments: Any) -> Any:
        def run(gallery: OpenGallery) -> Any:
            erase_overdue(gallery.service)
            answer = endpoint(**arguments | {"gallery": gallery})
            return dry_run.response(gallery.dry_run, answer) if gallery.dry_run else answer

        if isinstance(gallery := arguments.get("gallery"), OpenGallery):
            return await run_in_threadpool(gallery.run_across_rebuild, run)
        return await run_in_threadpool(endpoint, **arguments)

    return on_a_thread


class Router(APIRouter):
    def __init__(self, tag: str, dialect: Dialect) -> None:
        super().__init__(
            tags=[tag], route_class=AuthorizedRoute, include_in_schema=dialect is NATIVE
        )
        self.dialect = dialect


def router(tag: str, dialect: Dialect = NATIVE) -> Router:
    """A router whose routes each state what they need with `needs`."""
    return Router(tag, dialect)
