"""Whether a camera's pictures arrive, and the events when that changes."""

import math
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime

from facespan.schemas.cameras import MAX_REASON, SILENCE_SECONDS, CameraState
from facespan.watch.events import Event
from facespan.watch.outage import Outage
from facespan.watch.sources import Source

# A camera whose connection has failed is offline sooner than one that is only silent, but a
# reconnection within this time is no news.
FAILED_SECONDS = 5
CHECK_SECONDS = 0.25


class Health:
    """The camera's thread tells it what happens, and may hang. Another thread runs `monitor`."""

    def __init__(self, source: Source) -> None:
        self._camera, self._outage = source.camera, Outage(f"Camera '{source.camera}'")
        self._seen = time.monotonic()
        self._last_frame_at: datetime | None = None
        # A pipe that stays open is probably fed by a camera.
        wait = 0 if source.is_live else math.inf if source.is_file else SILENCE_SECONDS
        self._camera_from = self._seen + wait
        self._ended = threading.Event()
        self.state: CameraState | None = None
        """None until it is known, and for a recording."""

    def saw_picture(self) -> None:
        self._seen, self._last_frame_at = time.monotonic(), datetime.now(UTC)
        self._outage.ended(quietly=True)

    def failed(self, why: str) -> None:
        self._outage.failed(why)

    def is_a_recording(self) -> None:
        self._camera_from = math.inf

    def end(self) -> None:
        self._ended.set()

    def monitor(self, notify: Callable[[Event], None]) -> None:
        """Until `end`, after which the camera is offline."""
        while not self._ended.wait(CHECK_SECONDS):
            now, cause = time.monotonic(), self._outage.cause
            if now < self._camera_from:
                continue
            if now - self._seen > (FAILED_SECONDS if cause else SILENCE_SECONDS):
                self._update(cause or "It sends no pictures.", notify)
            elif self._last_frame_at:
                self._update(None, notify)
        if self.state:
            self._update("It is no longer watched.", notify)

    def _update(self, why_offline: str | None, notify: Callable[[Event], None]) -> None:
        before = self.state
        state = CameraState(
            camera=self._camera,
            status="offline" if why_offline else "online",
            since=datetime.now(UTC),
            last_frame_at=self._last_frame_at,
            reason=why_offline and why_offline[:MAX_REASON],
        )
        if before and before.status == state.status:
            self.state = state.model_copy(update={"since": before.since})
        else:
            self.state = state
            notify(Event(type=f"camera.{state.status}", data=state))
