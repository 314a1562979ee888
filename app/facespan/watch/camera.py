"""Follows the faces of one source, and puts their visits into the backlog."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime

import av
from av.container import InputContainer

from facespan.detection.tracking import MAX_PAUSE, STEP, Track, Tracker
from facespan.errors import Unreadable
from facespan.media.picture import Picture
from facespan.media.streams import FrameReader
from facespan.watch.backlog import Backlog
from facespan.watch.live import LiveReader
from facespan.watch.outage import Outage
from facespan.watch.reporting import BLANK, Reporter
from facespan.watch.sources import Source

RECONNECT_SECONDS = 0.5
# Many cameras lock an account after a few wrong passwords in a short time.
REFUSED_SECONDS = 60

log = logging.getLogger(__name__)


class Camera:
    def __init__(
        self, source: Source, tracker: Tracker, backlog: Backlog, stopped: threading.Event
    ) -> None:
        self._source, self._tracker = source, tracker
        self._backlog, self._stopped = backlog, stopped
        self._reporter = Reporter(source.camera, _monotonic_origin, early=True)
        self._is_live = source.is_live
        self._last_frame, self._picture = 0.0, Picture.of(BLANK)

    def run(self, start: datetime | None) -> None:
        """Until a recording ends or `stopped` is set. `start` is when a recording began."""
        outage = Outage(f"Camera '{self._source.camera}'")
        try:
            while not self._stopped.is_set():
                try:
                    with self._source.open() as (container, stream):
                        # An HTTP URL may name a file, which would repeat its visits endlessly.
                        if container.duration and container.format.name != "rtsp":
                            self._is_live = False
                        if not self._is_live:
                            return self._follow_recording(container, stream, start)
                        log.info("Camera '%s' is connected.", self._source.camera)
                        outage.ended(quietly=True)
                        self._follow_live(container, stream)
                except Unreadable as error:
                    if not self._is_live:
                        camera = self._source.camera
                        raise Unreadable(f"Cannot read '{camera}': {error.detail}") from None
                    outage.failed(error.detail)
                    is_refused = error.cause == "wrong_password"
                    self._pause(REFUSED_SECONDS if is_refused else RECONNECT_SECONDS)
                else:
                    if not self._stopped.is_set():
                        outage.failed("The stream ended.")
                    self._pause(RECONNECT_SECONDS)
        finally:
            self._report(self._tracker.finish())

    def _pause(self, seconds: float) -> None:
        """A visit outlasts a short outage, if the same person is there afterwards."""
        if time.monotonic() + seconds - self._last_frame > MAX_PAUSE:
            self._report(self._tracker.finish())
        self._stopped.wait(seconds)

    def _follow_recording(
        self, container: InputContainer, stream: av.VideoStream, start: datetime | None
    ) -> None:
        origin = start.timestamp() if start else time.time()
        # A pipe may be fed by a camera, so names are wanted early and frames without delay.
        is_file = self._source.is_file
        self._reporter = Reporter(self._source.camera, lambda: origin, early=not is_file)
        if is_file:
            stream.codec_context.thread_type = "AUTO"
        reader = FrameReader(container, stream)

        def wanted_frames() -> Iterator[tuple[float, Picture]]:
            for frame in reader.frames(STEP / 2):  # The tracker may double its rate.
                yield frame
                reader.skip_until(self._tracker.next_time)

        self._follow(wanted_frames())

    def _follow_live(self, container: InputContainer, stream: av.VideoStream) -> None:
        frames = LiveReader(container, stream).frames(lambda: self._tracker.next_time)
        with closing(frames):
            self._follow(frames)

    def _follow(self, frames: Iterable[tuple[float, Picture]]) -> None:
        for self._last_frame, self._picture in frames:
            self._report(self._tracker.update(self._last_frame, self._picture))
            if self._stopped.is_set():
                return

    def _report(self, tracks: list[Track]) -> None:
        for report in self._reporter.update(self._last_frame, self._picture, tracks):
            self._backlog.put(report, wait=not self._is_live)


def _monotonic_origin() -> float:
    return time.time() - time.monotonic()
