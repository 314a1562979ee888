"""Put the routes and the middleware together."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.asyncexitstack import AsyncExitStackMiddleware
from fastapi.middleware.cors import CORSMiddleware

from facespan.api import openapi
from facespan.api.admission import METHODS, AdmissionMiddleware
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
    app.middleware_stack = AdmissionMiddleware(
        AsyncExitStackMiddleware(app.router),
        service,
        admin_key,
        list({NATIVE, *(router.dialect for router in ROUTERS if isinstance(router, Router))}),
        app.state.capacity,
        shutdown,
    )
    if origins := service.settings.cors_origins.replace(",", " ").split():
        app.middleware_stack = CORSMiddleware(
            app.middleware_stack,
            allow_origins=[origin.rstrip("/") for origin in origins],
            allow_methods=sorted(METHODS),
            allow_headers=["*"],
            expose_headers=["ETag", "Retry-After", "X-Request-Id"],
        )
    return app
