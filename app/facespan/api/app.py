"""Put the routes and the middleware together."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.asyncexitstack import AsyncExitStackMiddleware
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from facespan.api import openapi
from facespan.api.admission import METHODS, TOKEN_PATHS, AdmissionMiddleware
from facespan.api.bodies.limits import BodyLimits
from facespan.api.capacity import Capacity
from facespan.api.dialect import NATIVE
from facespan.api.routes import ROUTERS
from facespan.api.routing import Router
from facespan.api.shutdown import Shutdown
from facespan.service.context import Service


def describe_app() -> FastAPI:
    """The routes alone, which is enough for their OpenAPI document."""
    app = FastAPI(
        title="Facespan",
        summary="Recognise a person from a set of images. Angles are in radians.",
        version=version("facespan"),
        # One flat list: `include_router` would build each route again on its first request.
        routes=[route for router in ROUTERS for route in router.routes],
        docs_url=None,  # FastAPI's pages load scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        # Traces would carry paths, and paths name subjects.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.openapi = cache(partial(openapi.document, app))  # type: ignore[method-assign]
    return app


def create_app(service: Service, admin_key: str, shutdown: Shutdown) -> FastAPI:
    app = describe_app()
    app.state.service = service
    app.state.bodies = BodyLimits(service.settings, service.memory, shutdown.uploads)
    app.state.capacity = Capacity(service.settings, admin_key)
    # Without Starlette's exception handlers, every failure reaches the admission middleware.
    admission = AdmissionMiddleware(
        AsyncExitStackMiddleware(app.router),
        service,
        admin_key,
        list({NATIVE, *(router.dialect for router in ROUTERS if isinstance(router, Router))}),
        app.state.capacity,
        shutdown,
    )
    origins = service.settings.cors_origins.replace(",", " ").split()
    app.middleware_stack = _with_cors(admission, origins)
    return app


def _with_cors(app: ASGIApp, origins: list[str]) -> ASGIApp:
    """Any page may call a session's two routes, since only its token lets it in, and no cookie."""
    allowing = partial(
        CORSMiddleware,
        app,
        allow_methods=sorted(METHODS),
        allow_headers=["*"],
        expose_headers=["Erasure-Receipt", "ETag", "Retry-After", "X-Request-Id"],
    )
    for_tokens = allowing(allow_origins=["*"])
    for_keys = allowing(allow_origins=[each.rstrip("/") for each in origins]) if origins else app

    async def by_path(scope: Scope, receive: Receive, send: Send) -> None:
        await (for_tokens if scope["path"] in TOKEN_PATHS else for_keys)(scope, receive, send)

    return by_path
