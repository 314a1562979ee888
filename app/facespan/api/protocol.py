"""Three changes to uvicorn's HTTP/1.1 connections: header limits, stalled readers and upgrades."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from facespan.api.bodies.limits import STALL_SECONDS
from facespan.settings import MIB

MAX_HEAD_BYTES = MIB


class HttpProtocol(HttpToolsProtocol):
    _unparsed = 0
    _write_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """A connection counts as idle until a request's headers are complete, and so times out."""
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError:
            self.send_400_response("The request is not valid HTTP.")
        # uvicorn would collect endless headers from a caller who has shown no key.
        if self._unparsed > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def _parse(self, data: bytes) -> None:
        """Ignore `Upgrade`, which Java's HttpClient and `curl --http2` send with ordinary requests.

        The parser takes all that follows such headers for another protocol, so it drops the body.
        The request is parsed again without that header.
        """
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                method, version = self.parser.get_method(), self.parser.get_http_version()
                if method == b"CONNECT":
                    raise httptools.HttpParserError from None
                head = [b"%s %s HTTP/%s" % (method, self.url, version.encode())]
                head += [b": ".join(header) for header in self.headers if header[0] != b"upgrade"]
                data = b"\r\n".join([*head, b"", data[upgrade.args[0] :]])
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's.

    def on_headers_complete(self) -> None:
        self._unset_keepalive_if_required()
        self._unparsed = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._abort_unless_drained_below(float("inf"))

    def resume_writing(self) -> None:
        self._cancel_write_timer()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_write_timer()
        super().connection_lost(exc)

    def _abort_unless_drained_below(self, size: float) -> None:
        """A client that stops reading would otherwise keep its slot and its buffers for ever."""
        if (unsent := self.transport.get_write_buffer_size()) >= size:
            self.transport.abort()
        else:
            self._write_timer = self.loop.call_later(
                STALL_SECONDS, self._abort_unless_drained_below, unsent
            )

    def _cancel_write_timer(self) -> None:
        if self._write_timer:
            self._write_timer.cancel()
