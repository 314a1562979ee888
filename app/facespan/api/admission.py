"""What happens to every request around its route: an id, a slot, its key, and any error."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Sequence
from urllib.parse import unquote_to_bytes

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from prometheus_client import Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facespan.api import logs, problems
from facespan.api.capacity import Capacity, Slots
from facespan.api.dialect import Dialect
from facespan.api.shutdown import Shutdown
from facespan.errors import Invalid, MethodNotAllowed, Unauthorized, Unavailable
from facespan.memory import UNCOUNTED_BYTES
from facespan.service import access
from facespan.service.context import Service
from facespan.service.erasure.overdue import repeat_lost
from facespan.service.metrics import BUCKETS
from facespan.service.sessions.browser import find_capture

# Every other path needs a key, whether or not it has a route.
OPEN_PATHS = re.compile(r"/(healthz|readyz|openapi\.json|docs|capture|(console|docs|capture)/.*)?")
# These take a session's token and no key, and no other path takes a token.
TOKEN_PATHS = ("/v1/session", "/v1/session/frames")
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
RETRY_SECONDS = 1

_SECONDS = Histogram(
    "facespan_request_seconds", "Time to answer", ["method", "route", "status"], buckets=BUCKETS
)

log = logging.getLogger(__name__)


class AdmissionMiddleware:
    """Middleware, because FastAPI would read the whole body before a dependency could refuse."""

    def __init__(
        self,
        app: ASGIApp,
        service: Service,
        admin_key: str,
        dialects: Sequence[Dialect],
        capacity: Capacity,
        shutdown: Shutdown,
    ) -> None:
        self._app = app
        self._service = service
        self._authenticator = access.Authenticator(service.database, admin_key)
        self._dialects = sorted(dialects, key=lambda each: len(each.prefix), reverse=True)
        self._capacity = capacity
        self._shutdown = shutdown

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 0
        scope["request_id"] = request_id = secrets.token_hex(8)
        logs.request_id.set(request_id)
        path = scope["path"]
        dialect = next((d for d in self._dialects if path.startswith(d.prefix)), self._dialects[-1])
        is_open = OPEN_PATHS.fullmatch(path)
        added = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
        if not is_open:
            added.append((b"cache-control", b"no-store"))

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        try:
            if is_open:
                await self._app(scope, receive, send_with_headers)
            else:
                await self._admit(scope, receive, send_with_headers, dialect)
        except (Exception, asyncio.CancelledError) as failure:
            response = _error_response(failure, scope, dialect)
            if not status:  # Otherwise a stream has begun, and ends by being cut off.
                await response(scope, receive, send_with_headers)
        finally:
            _record(scope, status, time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive, send: Send, dialect: Dialect) -> None:
        capacity, event_streams_end = self._capacity, self._shutdown.event_streams
        secret = dialect.read_key(Headers(scope=scope))
        slots = capacity.queue
        if scope["path"] != "/metrics":  # An overload is when the metrics matter most.
            slots.check(secret)

        async def send_within_capacity(message: Message) -> None:
            nonlocal slots
            if message["type"] == "http.response.start":
                if stream_slots := self._stream_slots(message):
                    stream_slots.check(secret)
                    slots.release(secret)
                    slots = stream_slots
                    slots.take(secret)
                if slots is capacity.event_streams:
                    event_streams_end.add(timeout)
            elif slots is capacity.event_streams:
                await self._authenticate(secret, scope)  # A revoked key gets no further event.
            elif len(message.get("body", b"")) > UNCOUNTED_BYTES and not message.get("more_body"):
                # The next send waits until this is written, so an unread answer keeps its slot
                # and its place in the memory budget.
                await send({**message, "more_body": True})
                message = {"type": "http.response.body", "body": b""}
            await send(message)

        timeout = asyncio.timeout(None)
        slots.take(secret)
        try:
            scope["caller"] = await self._authenticate(secret, scope)
            _check_path(scope["raw_path"])
            async with timeout:
                with self._service.memory.request():
                    await self._app(scope, receive, send_within_capacity)
        except (TimeoutError, Unauthorized):
            if slots is not capacity.event_streams:
                raise
            await send({"type": "http.response.body", "body": b""})
        finally:
            slots.release(secret)
            event_streams_end.discard(timeout)

    def _stream_slots(self, start: Message) -> Slots | None:
        """The limit that applies if this answer is streamed."""
        headers = dict(start["headers"])
        if start["status"] != 200 or b"content-length" in headers:
            return None
        is_events = headers.get(b"content-type", b"").startswith(b"text/event-stream")
        return self._capacity.event_streams if is_events else self._capacity.downloads

    async def _authenticate(self, secret: str, scope: Scope) -> access.Caller:
        request_id = scope["request_id"]
        if scope["path"] in TOKEN_PATHS:
            capture = await run_in_threadpool(find_capture, self._service, secret, request_id)
            return capture.gallery.caller
        return self._authenticator.recall(secret, request_id) or await run_in_threadpool(
            self._look_up, secret, request_id
        )

    def _look_up(self, secret: str, request_id: str) -> access.Caller:
        repeat_lost(self._service)  # A restored database may have a key that was revoked since.
        return self._authenticator.look_up(secret, request_id)


def _check_path(raw: bytes) -> None:
    """Routing sees the decoded path, in which these faults would look like some other name."""
    if b"%2f" in raw.lower():
        raise Invalid("A name cannot contain '/'.")
    try:
        unquote_to_bytes(raw).decode()
    except UnicodeDecodeError:
        raise Invalid("A name in a path must be percent-encoded UTF-8.") from None


def _error_response(failure: BaseException, scope: Scope, dialect: Dialect) -> Response:
    error = problems.translate(failure)
    response = dialect.render_error(error)
    if isinstance(error, Unavailable):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if "retry_after" in error.extra:
        response.headers["Retry-After"] = str(error.extra["retry_after"])
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(_allowed_methods(scope))
    return response


def _allowed_methods(scope: Scope) -> list[str]:
    """Those of all routes on the path. The router reports only those of the first."""
    routes = [route for route in scope["app"].routes if route.path_regex.match(scope["path"])]
    methods = {method for route in routes for method in route.methods}
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """By the route's template, since the path itself names the subject."""
    route = getattr(scope.get("route"), "path", "unrouted")
    method = scope["method"] if scope["method"] in METHODS else "other"
    _SECONDS.labels(method, route, status).observe(seconds)
    if status != 200 or route not in ("/healthz", "/readyz", "/metrics"):
        key_id = scope["caller"].key_id if "caller" in scope else None
        fields = {"method": method, "route": route, "status": status, "key_id": key_id}
        log.info("request", extra={"fields": fields | {"seconds": round(seconds, 4)}})
