"""Run the API until a signal stops it."""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import anyio.to_thread
import uvicorn

from facespan.api import logs
from facespan.api.app import create_app
from facespan.api.capacity import MAX_DOWNLOADS, OVERBOOKING
from facespan.api.protocol import HttpProtocol
from facespan.api.shutdown import EXIT_SECONDS, LAST_ANSWER_SECONDS, Shutdown
from facespan.errors import Conflict
from facespan.memory import limit_allocator_caches
from facespan.service import access, encryption, galleries
from facespan.service.context import open_service
from facespan.service.enrollment.retention import enforcing_retention
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.models.remapping import remap_galleries
from facespan.settings import Settings

KEEP_ALIVE_SECONDS = 75  # Longer than a proxy's, so that the proxy closes the connection first.


def serve(settings: Settings, host: str, port: int, ready: Callable[[str, str], None]) -> None:
    """`ready` is given the server's URL and the admin key. Port 0 picks a free one."""
    logs.configure()
    limit_allocator_caches()
    # uvicorn raises the signal again once it has drained, and the store has yet to be closed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        service = stack.enter_context(open_service(settings))
        admin_key = access.admin_key(settings, service.database)
        encryption.warn_if_unconverted(service)
        remap_galleries(service)
        galleries.ensure_default(service)
        erase_overdue(service)
        stack.enter_context(enforcing_retention(service))
        shutdown = Shutdown()
        config = uvicorn.Config(
            create_app(service, admin_key, shutdown),
            log_config=None,
            access_log=False,
            lifespan="off",
            http=HttpProtocol,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=LAST_ANSWER_SECONDS,
        )
        listener = stack.enter_context(_listen(host, port))
        ready(stack.enter_context(_advertised(settings, listener)), admin_key)
        _Server(config, shutdown, settings).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, shutdown: Shutdown, settings: Settings) -> None:
        super().__init__(config)
        self._shutdown = shutdown
        self._settings = settings

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # A thread for every request that is admitted, so that slow uploads hold up no other.
        slots = self._settings.workers + self._settings.max_queue + MAX_DOWNLOADS
        anyio.to_thread.current_default_thread_limiter().total_tokens = OVERBOOKING * slots
        await super().startup(sockets)
        gc.freeze()  # A full collection would otherwise walk all that the imports have made.

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._shutdown.begin()
        # A thread cannot be interrupted. Exiting under it is safe, as every write is a transaction.
        exit_timer = threading.Timer(EXIT_SECONDS, os._exit, [0])
        exit_timer.daemon = True
        exit_timer.start()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Conflict(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _advertised(settings: Settings, listener: socket.socket) -> Iterator[str]:
    """The URL, left in the data folder, if there is one, for the command line to find."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    with suppress(OSError):  # A replica has no data folder, and a full disk must not stop matching.
        settings.url_file.write_text(url)
    try:
        yield url
    finally:
        with suppress(OSError):
            settings.url_file.unlink()
