"""A camera on loopback that serves one scene, in real time, in each of the ways of HTTP."""

import hashlib
import io
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from itertools import count
from types import SimpleNamespace
from urllib.request import parse_http_list, parse_keqv_list

import av
import numpy as np

from facespan.models.chip import to_jpeg
from testkit.cameras import scenes
from testkit.cameras.peers import PASSWORD, WebServer
from testkit.cameras.scenes import RATE

SOUND_RATE = 8000
SHA_CHALLENGE = 'Digest realm="camera", nonce="once", qop="auth", algorithm=SHA-256'


class WebCamera(WebServer):
    """It shows `frames` from its creation on, and then the last of them for ever.

    Under `url` are /snapshot, /live.mjpg, /live.mp4, /live.ts (with sound) and /live.m3u8.
    """

    def __init__(self, frames, *, segment_seconds=6, tls=None, needs_sha_digest=False):
        self._frames, self._segment_frames = frames, segment_seconds * RATE
        self._needs_sha_digest = needs_sha_digest
        self._stalled_at = None
        self._closed = threading.Event()
        self._started = time.monotonic()
        self.status = 200
        """With another, streams end and requests are refused."""
        self.requests = 0
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    camera._answer(self)

        super().__init__(Handler, tls)

    def __exit__(self, *_):
        self._closed.set()
        super().__exit__()

    def stall(self):
        """No more pictures, though connections stay open and the sound goes on."""
        self._stalled_at = self._now()

    def mend(self):
        self._stalled_at, self.status = None, 200

    def _now(self):
        return int((time.monotonic() - self._started) * RATE)

    def _frame(self, index):
        return self._frames[min(max(index, 0), len(self._frames) - 1)]

    def _ticks(self):
        """Each frame's number, when it is due. A stall gives None instead."""
        for index in count(self._now()):
            is_closed = self._closed.wait(self._started + index / RATE - time.monotonic())
            if is_closed or self.status != 200:
                return
            yield index if self._stalled_at is None else None

    def _answer(self, request):
        self.requests += 1
        is_allowed = not self._needs_sha_digest or _has_sha_digest(request)
        request.send_response(self.status if is_allowed else 401)
        if not is_allowed:
            request.send_header("WWW-Authenticate", SHA_CHALLENGE)
        request.end_headers()
        if not is_allowed or self.status != 200:
            return
        name, out = request.path.rpartition("/")[2], request.wfile
        if name == "snapshot":
            if shown := next((each + 1 for each in self._ticks() if each is not None), None):
                out.write(to_jpeg(self._frame(shown - 1), 90))
        elif name == "live.mjpg":
            for index in filter(None, self._ticks()):
                head = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n"
                out.write(head + to_jpeg(self._frame(index), 90) + b"\r\n")
        elif name == "live.m3u8":
            out.write(self._playlist().encode())
        elif number := re.fullmatch(r"([0-9]+)\.ts", name):
            first = (int(number[1]) - 1) * self._segment_frames
            self._write(segment := io.BytesIO(), range(first, first + self._segment_frames))
            out.write(segment.getvalue())
        else:
            self._write(out, self._ticks(), "mp4" if name == "live.mp4" else "mpegts", sound=True)

    def _playlist(self):
        """Segment 0 is from before the scene."""
        now = self._now() if self._stalled_at is None else self._stalled_at
        newest, seconds = now // self._segment_frames, self._segment_frames // RATE
        oldest = max(newest - 2, 0)
        lines = ["#EXTM3U", f"#EXT-X-TARGETDURATION:{seconds}", f"#EXT-X-MEDIA-SEQUENCE:{oldest}"]
        lines += [f"#EXTINF:{seconds},\n{number}.ts" for number in range(oldest, newest + 1)]
        return "\n".join([*lines, ""])

    def _write(self, out, ticks, container_format="mpegts", *, sound=False):
        def write(data):
            with suppress(OSError):
                return out.write(data)
            gone.set()
            return len(data)

        gone = threading.Event()
        options = {"flush_packets": "1", "max_interleave_delta": "100000"}
        options |= {"movflags": "frag_keyframe+empty_moov"} if container_format == "mp4" else {}
        file = SimpleNamespace(write=write)
        with av.open(file, "w", container_format, container_options=options) as container:
            video = scenes.h264_stream(container, self._frames[0].shape[1::-1])
            audio = container.add_stream("aac", SOUND_RATE, layout="mono") if sound else None
            for tick, index in enumerate(ticks):
                if gone.is_set():
                    return
                if index is not None:
                    stamp = tick if sound else index + self._segment_frames
                    scenes.encode(container, video, self._frame(index), stamp)
                if audio:
                    samples = np.zeros((1, SOUND_RATE // RATE), np.float32)
                    silence = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
                    silence.sample_rate, silence.pts = SOUND_RATE, tick * samples.size
                    container.mux(audio.encode(silence))


def _has_sha_digest(request):
    """RFC 7616, for the user admin."""

    def sha(*parts):
        return hashlib.sha256(":".join(parts).encode()).hexdigest()

    header = request.headers.get("authorization", "")
    if not header.startswith("Digest "):
        return False
    given = parse_keqv_list(parse_http_list(header.removeprefix("Digest ")))
    secret, target = sha("admin", "camera", PASSWORD), sha("GET", request.path)
    return given["response"] == sha(secret, "once", given["nc"], given["cnonce"], "auth", target)
