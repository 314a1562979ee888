"""What an orchestrator and Prometheus ask."""

import prometheus_client
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from facespan.api import routing
from facespan.api.routing import ServiceDep, needs
from facespan.errors import DatabaseUnavailable
from facespan.schemas.base import Health

public = APIRouter(tags=["operations"])
router = routing.router("operations")


@public.get("/healthz")
async def check_alive() -> Health:
    """The process answers. Needs no key."""
    return Health()


@public.get("/readyz", openapi_extra={"x-errors": [DatabaseUnavailable.code]})
def check_ready(service: ServiceDep) -> Health:
    """The database answers too. Needs no key."""
    service.database.ping()
    return Health()


@router.get(
    "/metrics", response_class=PlainTextResponse, openapi_extra=needs("admin", whole_server=True)
)
async def read_metrics() -> Response:
    """Request and stage times, in Prometheus's text format."""
    text = prometheus_client.generate_latest()
    return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)
