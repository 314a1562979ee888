"""A camera that speaks RTSP, which FFmpeg reads."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from facespan.errors import Unreadable
from facespan.media.containers import open_container
from facespan.watch import tls
from facespan.watch.feed import QUICK_START, REFUSALS, Feed, refused

PORTS = {"rtsp": 554, "rtsps": 322}
# To connect, and to wait for the next packet.
TIMEOUT_SECONDS = (10, 5)
# UDP loses packets, and so smears faces.
OPTIONS = QUICK_START | {"rtsp_transport": "tcp", "allowed_media_types": "video"}
HAS_ONLY_MD5 = av.__version__.startswith("18.")
DIGEST_CHALLENGE = re.compile(rb"^WWW-Authenticate: *Digest .*", re.IGNORECASE | re.MULTILINE)
NEEDS_SHA = (
    "It asks for a SHA-256 digest, and PyAV 18 has only MD5. Set the camera's digest algorithm to "
    "MD5 alone, or install Facespan on Python 3.12 or later, which gets PyAV 19."
)


class RtspCamera:
    def __init__(self, url: str, trust: tls.Trust) -> None:
        self._url, self._trust = url, trust
        parts = urlsplit(url)
        self._peer = parts.hostname or "", parts.port or PORTS[parts.scheme]
        self._public_url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        self._context = trust.context if parts.scheme == "rtsps" else None

    @contextmanager
    def open(self) -> Iterator[Feed]:
        try:
            container = self._connect()
        except av.FFmpegError:
            raise
        except OSError as error:
            raise Unreadable(self._trust.describe(error)) from None
        with container:
            yield Feed.of(container, "stream")

    def _connect(self) -> InputContainer:
        options = OPTIONS
        if self._context:
            name = self._trust.verify(*self._peer)
            options = OPTIONS | {"tls_verify": "1", "ca_file": self._trust.file, "verifyhost": name}
        try:
            return open_container(self._url, container_options=options, timeout=TIMEOUT_SECONDS)
        except av.HTTPForbiddenError:
            raise refused(REFUSALS[403]) from None
        except av.HTTPUnauthorizedError:
            needs_sha = HAS_ONLY_MD5 and self._asks_for_sha()
            raise refused(NEEDS_SHA if needs_sha else REFUSALS[401]) from None

    def _asks_for_sha(self) -> bool:
        """Of several challenges, FFmpeg answers the last."""
        try:
            with tls.connect(*self._peer, self._context) as camera:
                camera.sendall(f"DESCRIBE {self._public_url} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
                challenges = DIGEST_CHALLENGE.findall(camera.recv(8192))
        except OSError:
            return False
        return bool(challenges and re.search(rb'(?i)algorithm="?SHA', challenges[-1]))
