"""What an orchestrator and Prometheus ask."""

import asyncio

import prometheus_client
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from facespan.api import routing
from facespan.api.routing import ServiceDep, needs
from facespan.errors import DatabaseUnavailable, Overloaded
from facespan.schemas.base import Health
from facespan.service import cameras

public = APIRouter(tags=["operations"])
router = routing.router("operations")


@public.get("/healthz")
async def check_alive() -> Health:
    """The process answers. Needs no key."""
    return Health()


@public.get("/readyz", openapi_extra={"x-errors": [DatabaseUnavailable.code, Overloaded.code]})
async def check_ready(service: ServiceDep, request: Request) -> Health:
    """The queue has room and the database answers. Needs no key."""
    request.app.state.capacity.check_ready()
    await asyncio.to_thread(service.database.ping)  # Not on the threads that serve requests.
    return Health()


@router.get(
    "/metrics", response_class=PlainTextResponse, openapi_extra=needs("admin", whole_server=True)
)
async def read_metrics(service: ServiceDep) -> Response:
    """Request and stage times and the cameras' statuses, in Prometheus's text format."""
    text = prometheus_client.generate_latest()
    text += await asyncio.to_thread(prometheus_client.generate_latest, cameras.Metrics(service))
    return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)
