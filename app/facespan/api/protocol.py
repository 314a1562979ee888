"""A bound on the request line and headers, which uvicorn's fast parser would gather without end."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from facespan.settings import MIB

MAX_HEAD_BYTES = MIB


class HeaderLimitProtocol(HttpToolsProtocol):
    """Hangs up on a caller, who has shown no key yet, whose headers go on and on."""

    _unparsed = 0

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        super().data_received(data)
        if self._unparsed > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)
