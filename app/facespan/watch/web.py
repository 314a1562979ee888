"""A camera that speaks HTTP: MJPEG, fragmented MP4, HLS, a snapshot, or a file.

httpx fetches, and FFmpeg only reads the bytes. Its own client verifies no HLS segment against a
given certificate, and in PyAV 18 it has no SHA-256 digest.
"""

import io
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager

import av
import httpx
from av.container import InputContainer
from av.format import Flags

from facespan.errors import Unreadable
from facespan.media.containers import open_container
from facespan.watch.feed import QUICK_START, REFUSALS, Feed, Kind, refused
from facespan.watch.live import STALL_SECONDS
from facespan.watch.tls import Trust

# On a timeout FFmpeg gives out the frame that it has held back. A stall must be noticed before
# that, or the frame would pass for a sign of life.
TIMEOUT_SECONDS = STALL_SECONDS + 2
# Start with the newest segment, and leave the connections to httpx.
HLS_OPTIONS = {"live_start_index": "-1", "http_persistent": "0", "http_multiple": "0"}
# A fragmented MP4 announces itself by the box `mvex`, in a header far shorter than this.
HEAD_BYTES = 2**16


class WebCamera:
    def __init__(self, url: str, trust: Trust) -> None:
        self._url, self._trust = httpx.URL(url), trust
        self._http = httpx.Client(
            auth=_BasicOrDigest(self._url),
            verify=trust.context,
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=10),
            follow_redirects=True,
            headers={"accept-encoding": "identity", "cache-control": "no-cache"},
        )
        self._is_pin_known = self._url.scheme != "https"
        self.failure: Unreadable | None = None
        """The first since `open`. An exception cannot pass through FFmpeg, so it waits here, and
        every download then seems to have ended."""

    @contextmanager
    def open(self) -> Iterator[Feed]:
        self.failure = None
        try:
            with (
                closing(_Download(self, self._url)) as main,
                open_container(
                    main,  # type: ignore[arg-type]
                    format=main.format,
                    container_options=QUICK_START | (HLS_OPTIONS if main.format else {}),
                    timeout=TIMEOUT_SECONDS,  # While a playlist has no new segment.
                    io_open=self._open_part,
                ) as container,
            ):
                yield Feed.of(container, _kind(container, main))
        except (av.FFmpegError, Unreadable):
            if not self.failure:
                raise
        if self.failure:
            raise self.failure from None

    def _open_part(self, url: str, _flags: int, options: Mapping[str, str]) -> "_Download":
        return _Download(self, url, int(options.get("offset", 0)))

    def get(self, url: httpx.URL | str, offset: int) -> httpx.Response:
        if not self._is_pin_known:
            self._trust.verify(self._url.host, self._url.port or 443)
            self._is_pin_known = True
        headers = {"range": f"bytes={offset}-"} if offset else {}
        response = self._http.send(
            self._http.build_request("GET", url, headers=headers), stream=True
        )
        if not response.is_success:
            response.close()
            status = response.status_code
            is_refusal = status in REFUSALS
            raise refused(REFUSALS[status]) if is_refusal else Unreadable(f"It answered {status}.")
        return response

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            self.failure = error
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            self.failure = Unreadable(self._trust.describe(error))


class _Download:
    """A response as a file. It can seek if the server takes ranges, as an MP4 file may need."""

    def __init__(self, camera: WebCamera, url: httpx.URL | str, offset: int = 0) -> None:
        self._camera, self._url = camera, url
        self._response: httpx.Response | None = None
        self.head = b""
        self._start(offset)
        headers = self._response.headers if self._response else httpx.Headers()
        self.size = int(headers.get("content-length", 0))
        self._takes_ranges = bool(self.size) and headers.get("accept-ranges") == "bytes"
        self.format = "hls" if self._peek().startswith(b"#EXTM3U") else None
        if self._response and self.format:
            self.name = str(self._response.url)  # The segments' addresses are relative to it.

    def _start(self, offset: int, *, is_past_end: bool = False) -> None:
        self.close()
        self._position, self._unread = offset, b""
        self._chunks: Iterator[bytes] = iter(())
        if not self._camera.failure and not is_past_end:
            with self._camera.noting_failure():
                self._response = self._camera.get(self._url, offset)
                self._chunks = self._response.iter_bytes()

    def _peek(self) -> bytes:
        if not self._unread:
            with self._camera.noting_failure():
                self._unread = next(self._chunks, b"")
        return self._unread

    def read(self, size: int) -> bytes:
        data = self._peek()[:size]
        self._unread = self._unread[size:]
        self._position += len(data)
        self.head += data[: HEAD_BYTES - len(self.head)]
        return data

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return self._takes_ranges

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        offset += {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        if offset != self._position:
            self._start(offset, is_past_end=offset >= self.size)
        return offset

    def close(self) -> None:
        if self._response:
            self._response.close()


class _BasicOrDigest(httpx.Auth):
    """The URL's user and password, only for its own host, and in the form that it asks for."""

    def __init__(self, url: httpx.URL) -> None:
        self._url = url
        self._scheme: httpx.Auth | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if not self._url.username or request.url.netloc != self._url.netloc:
            yield request
            return
        if self._scheme is None:
            response = yield request
            if response.status_code != 401:
                return
            is_digest = "digest " in response.headers.get("www-authenticate", "").lower()
            scheme = httpx.DigestAuth if is_digest else httpx.BasicAuth
            self._scheme = scheme(self._url.username, self._url.password)
        yield from self._scheme.auth_flow(request)


def _kind(container: InputContainer, main: _Download) -> Kind:
    """A live fragmented MP4 stream has a duration too, which is that of its first fragment."""
    if container.format.name.endswith("_pipe"):  # FFmpeg's readers of single images.
        return "snapshot"
    if container.duration and (main.size or b"mvex" not in main.head):
        return "recording"
    return "stream" if Flags.no_timestamps in Flags(container.format.flags) else "buffered"
