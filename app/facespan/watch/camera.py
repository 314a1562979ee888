"""Follows the faces of one source, and puts their visits into the backlog."""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from facespan.detection.tracking import MAX_PAUSE, STEP, Track, Tracker
from facespan.errors import Unreadable
from facespan.media.picture import Picture
from facespan.media.streams import FrameReader
from facespan.watch.backlog import Backlog
from facespan.watch.feed import Feed
from facespan.watch.health import Health
from facespan.watch.live import LiveReader
from facespan.watch.losses import Losses
from facespan.watch.reporting import BLANK, Reporter
from facespan.watch.sources import Source
from facespan.watch.timeline import Timeline

RECONNECT_SECONDS = 0.5
# Many cameras lock an account after a few wrong passwords in a short time.
REFUSED_SECONDS = 60

log = logging.getLogger(__name__)


class Camera:
    def __init__(
        self,
        source: Source,
        new_tracker: Callable[..., Tracker],
        backlog: Backlog,
        losses: Losses,
        stopped: threading.Event,
    ) -> None:
        self._source, self._new_tracker = source, new_tracker
        self._backlog, self._losses, self._stopped = backlog, losses, stopped
        self.health, self._timeline = Health(source), Timeline()
        self._is_recording, self._was_live = not source.is_live, False
        self._start_tracking(self._timeline.origin, early=True)

    def run(self, start: datetime | None) -> None:
        """Until a recording ends or `stopped` is set. `start` is when a recording began.

        Only a recording raises. Whatever happens to a live camera, it is connected to again.
        """
        try:
            while not self._stopped.is_set():
                try:
                    with self._source.open() as feed:
                        if feed.kind == "recording" and not self._was_live:
                            return self._follow_recording(feed, start)
                        self._follow_live(feed)
                except Unreadable as error:
                    if self._is_recording:
                        camera = self._source.camera
                        raise Unreadable(f"Cannot read '{camera}': {error.detail}") from None
                    self.health.failed(error.detail)
                    self._pause(REFUSED_SECONDS if error.cause == "refused" else RECONNECT_SECONDS)
                except Exception as error:
                    if self._is_recording:
                        raise
                    self._recover(error)
        finally:
            self._end_visits()
            self.health.end()

    def _recover(self, error: Exception) -> None:
        """The tracker may be the cause, so a new one takes over."""
        self.health.failed(_describe_unexpected(error))
        try:
            self._end_visits()
        except Exception as second:
            self._losses.add("visit", _describe_unexpected(second))
        self._start_tracking(self._timeline.origin, early=True)
        self._pause(RECONNECT_SECONDS)

    def _start_tracking(self, origin: Callable[[], float], *, early: bool) -> None:
        self._tracker = self._new_tracker(ignore=self._source.ignore)
        self._reporter = Reporter(self._source.camera, origin, early=early)
        self._last_frame, self._picture = 0.0, Picture.of(BLANK)

    def _follow_recording(self, feed: Feed, start: datetime | None) -> None:
        self._is_recording = True
        if self._source.is_live:  # An HTTP URL may name a file.
            self.health.is_a_recording()
        origin = start.timestamp() if start else time.time()
        # A pipe may be fed by a camera, so names are wanted early and frames without delay.
        self._start_tracking(lambda: origin, early=not self._source.is_file)
        if self._source.is_file:
            feed.stream.codec_context.thread_type = "AUTO"
        reader = FrameReader(feed.container, feed.stream, damage := _Damage(self._source.camera))
        with closing(damage):
            for frame in reader.frames(STEP / 2):  # The tracker may double its rate.
                self._see(*frame)
                if self._stopped.is_set():
                    return
                reader.skip_until(self._tracker.next_time)

    def _follow_live(self, feed: Feed) -> None:
        if feed.kind == "recording":  # A playlist is marked as complete when its camera stops.
            raise Unreadable("The stream ended.")
        if not (feed.kind == "snapshot" and self._was_live):
            log.info("Camera '%s' is connected.", self._source.camera)
        self._was_live, before = True, self._picture
        frames = LiveReader(feed, self._timeline).frames(lambda: self._tracker.next_time)
        with closing(frames):
            for frame in frames:
                if frame:
                    self._see(*frame)
                else:
                    self._pause(0)
                if self._stopped.is_set():
                    return self._end_visits()  # A stalled connection takes a while to close.
        if feed.kind != "snapshot" or self._picture is before:
            raise Unreadable("The stream ended.")
        return self._pause(self._tracker.next_time - time.monotonic())

    def _see(self, seen_at: float, picture: Picture) -> None:
        self._last_frame, self._picture = seen_at, picture
        self._report(self._tracker.update(seen_at, picture))
        self.health.saw_picture()

    def _pause(self, seconds: float) -> None:
        """A visit outlasts a short outage, if the same person is there afterwards."""
        if time.monotonic() + seconds - self._last_frame > MAX_PAUSE:
            self._end_visits()
        self._stopped.wait(seconds)

    def _end_visits(self) -> None:
        self._report(self._tracker.finish())

    def _report(self, tracks: list[Track]) -> None:
        for report in self._reporter.update(self._last_frame, self._picture, tracks):
            self._backlog.put(report, wait=self._is_recording)


class _Damage:
    """Logs the first and the last part of a recording that is not read. There may be thousands."""

    def __init__(self, camera: str) -> None:
        self._camera, self._count, self._last = camera, 0, ""

    def __call__(self, sentence: str) -> None:
        self._count, self._last = self._count + 1, sentence
        if self._count == 1:
            log.warning("Camera '%s': %s", self._camera, sentence)

    def close(self) -> None:
        if self._count > 1:
            log.warning(
                "Camera '%s': The last of %d faults: %s", self._camera, self._count, self._last
            )


def _describe_unexpected(error: Exception) -> str:
    """Not in the error's own words, which might repeat the address."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"Unexpected {type(error).__name__} in {Path(place.filename).name}:{place.lineno}."
