"""Whether a camera's pictures arrive, and the events when that changes."""

import math
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime

from facespan.client.cameras import Cameras
from facespan.errors import FacespanError
from facespan.schemas.cameras import MAX_REASON, REPORT_SECONDS, SILENCE_SECONDS, CameraState
from facespan.watch.events import Event
from facespan.watch.outage import Outage
from facespan.watch.sources import Source

# A camera whose connection has failed is offline sooner than one that is only silent, but a
# reconnection within this time is no news.
FAILED_SECONDS = 5
CHECK_SECONDS = 0.25


class Health:
    """The camera's thread tells it what happens, and may hang. `monitor` has a thread
    of its own, and so has `report`, since the server may hang too."""

    def __init__(self, source: Source) -> None:
        self._camera, self._outage = source.camera, Outage(f"Camera '{source.camera}'")
        self._seen = time.monotonic()
        self._last_frame_at: datetime | None = None
        # A pipe that stays open is probably fed by a camera.
        wait = 0 if source.is_live else math.inf if source.is_file else SILENCE_SECONDS
        self._camera_from = self._seen + wait
        self._ended = threading.Event()
        self._changed = threading.Event()
        self._is_final = False
        self._state: CameraState | None = None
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
        if self._state:
            self._update("It is no longer watched.", notify)
        self._is_final = True
        self._changed.set()

    def report(self, server: Cameras) -> None:
        """At each change and every few seconds, until `monitor` has ended."""
        outage, is_last = Outage(f"Reporting the status of '{self._camera}'"), False
        while not is_last:
            self._changed.wait(REPORT_SECONDS)
            self._changed.clear()
            is_last = self._is_final
            if state := self._state:
                details = state.model_dump(include={"last_frame_at", "reason"})
                try:
                    server.report(self._camera, state.status, **details)
                    outage.ended()
                except FacespanError as error:
                    outage.failed(error.detail)

    def _update(self, why_offline: str | None, notify: Callable[[Event], None]) -> None:
        before = self._state
        state = CameraState(
            camera=self._camera,
            status="offline" if why_offline else "online",
            since=datetime.now(UTC),
            last_frame_at=self._last_frame_at,
            reason=why_offline and why_offline[:MAX_REASON],
        )
        if before and before.status == state.status:
            self._state = state.model_copy(update={"since": before.since})
        else:
            self._state = state
            self._changed.set()
            notify(Event(type=f"camera.{state.status}", data=state))
