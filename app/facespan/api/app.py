"""Put the routes together."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from facespan.api import openapi, problems
from facespan.api.admission import AdmissionMiddleware
from facespan.api.bodies.limits import BodyLimits
from facespan.api.routes import ROUTERS
from facespan.service.context import Service


def describe_app() -> FastAPI:
    """The routes alone, which is enough for their OpenAPI document."""
    app = FastAPI(
        title="Facespan",
        summary="Recognise a person from a set of images. Angles are in radians.",
        version=version("facespan"),
        docs_url=None,  # FastAPI's pages load scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # Traces would carry paths, and paths name subjects.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError], problems.handle),
    )
    for router in ROUTERS:
        app.include_router(router)
    app.openapi = cache(partial(openapi.document, app))  # type: ignore[method-assign]
    return app


def create_app(service: Service, admin_key: str) -> FastAPI:
    app = describe_app()
    app.state.service = service
    app.state.bodies = BodyLimits(service.settings)
    app.add_middleware(AdmissionMiddleware, service=service, admin_key=admin_key)
    return app
