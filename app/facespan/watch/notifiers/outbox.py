"""The events that wait for one receiver."""

import queue
import threading
from collections.abc import Callable

from facespan.watch.events import Event
from facespan.watch.losses import Losses

MAX_WAITING = 10_000  # About 20 MB.
CLOSE_SECONDS = 10


class Dropped(Exception):
    """Says why an event will never arrive."""


class Outbox:
    """Calls `deliver` on a thread, for one event at a time, so that they arrive in order."""

    def __init__(self, receiver: str, deliver: Callable[[Event], None], losses: Losses) -> None:
        self._receiver, self._deliver, self._losses = receiver, deliver, losses
        self._waiting: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name=receiver, daemon=True)
        self._thread.start()

    def put(self, event: Event) -> None:
        if self._waiting.qsize() < MAX_WAITING:
            self._waiting.put(event)
        else:
            self._losses.add("event", f"{MAX_WAITING:,} are waiting for the {self._receiver}.")

    def close(self) -> None:
        self._waiting.put(None)  # It counts for the event that is being delivered.
        self._thread.join(CLOSE_SECONDS)
        why = f"The {self._receiver} was not reached before the end."
        self._losses.add("event", why, self._waiting.qsize())

    def _run(self) -> None:
        for event in iter(self._waiting.get, None):
            try:
                self._deliver(event)
            except Dropped as why:
                self._losses.add("event", str(why))
