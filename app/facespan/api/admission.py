"""What happens to every request before it is routed: an id, a place in the queue, its key."""

import asyncio
import logging
import secrets
import time
from urllib.parse import unquote_to_bytes

from fastapi.concurrency import run_in_threadpool
from prometheus_client import Gauge, Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facespan.api import logs, problems
from facespan.errors import Invalid, Overloaded, Unauthorized
from facespan.service import access
from facespan.service.context import Service
from facespan.service.metrics import BUCKETS

GUARDED = ("/v1", "/metrics")
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}

_SECONDS = Histogram(
    "facespan_request_seconds", "Time to answer", ["method", "route", "status"], buckets=BUCKETS
)
_ADMITTED = Gauge("facespan_requests_admitted", "Requests being served or waiting")

log = logging.getLogger(__name__)


class AdmissionMiddleware:
    """Middleware, because FastAPI would read the whole body before a dependency could refuse."""

    def __init__(self, app: ASGIApp, service: Service, admin_key: str) -> None:
        self._app = app
        self._service = service
        self._admin_key = admin_key
        self._admitted = 0
        _ADMITTED.set_function(lambda: self._admitted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id, started, status = secrets.token_hex(8), time.perf_counter(), 0
        logs.request_id.set(request_id)
        guarded = scope["path"].startswith(GUARDED)
        stamps = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
        if guarded:
            stamps.append((b"cache-control", b"no-store"))

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *stamps]
            await send(message)

        try:
            if guarded:
                await self._admit(scope, receive, stamped, request_id)
            else:
                await self._app(scope, receive, stamped)
        except (Exception, asyncio.CancelledError) as failure:
            response = problems.answer(failure)
            if not status:  # Otherwise a stream has begun, and ends by being cut off.
                await response(scope, receive, stamped)
        finally:
            _record(scope, status, time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive, send: Send, request_id: str) -> None:
        settings = self._service.settings
        if self._admitted >= settings.workers + settings.max_queue and scope["path"] != "/metrics":
            raise Overloaded(
                f"{settings.max_queue} requests are waiting already. Try again shortly, add "
                "replicas, or raise FACESPAN_MAX_QUEUE."
            )
        self._admitted += 1
        try:
            scope["caller"] = await self._authenticate(Headers(scope=scope), request_id)
            _check_path(scope["raw_path"])
            await self._app(scope, receive, send)
        finally:
            self._admitted -= 1

    async def _authenticate(self, headers: Headers, request_id: str) -> access.Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            raise Unauthorized("Send a key in the header `Authorization: Bearer KEY`.")
        return access.as_admin(secret, self._admin_key, request_id) or await run_in_threadpool(
            access.as_key_holder, self._service, secret, request_id
        )


def _check_path(raw: bytes) -> None:
    """Routing sees the decoded path, in which these faults would pass for some other name."""
    if b"%2f" in raw.lower():
        raise Invalid("A name holds no '/'.")
    try:
        unquote_to_bytes(raw).decode()
    except UnicodeDecodeError:
        raise Invalid("A name in a path must be percent-encoded UTF-8.") from None


def _record(scope: Scope, status: int, seconds: float) -> None:
    """By the route's template, since the path itself names the subject."""
    route = getattr(scope.get("route"), "path", "unrouted")
    method = scope["method"] if scope["method"] in METHODS else "other"
    _SECONDS.labels(method, route, status).observe(seconds)
    if status != 200 or route not in ("/healthz", "/readyz", "/metrics"):
        key_id = scope["caller"].key_id if "caller" in scope else None
        fields = {"method": method, "route": route, "status": status, "key_id": key_id}
        log.info("request", extra={"fields": fields | {"seconds": round(seconds, 4)}})
