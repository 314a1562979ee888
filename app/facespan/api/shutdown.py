"""What ends when, after the signal to stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# Seconds after the signal. Event streams end at once, since their clients reconnect.
LAST_UPLOAD_SECONDS = 24  # Bodies that are still arriving are refused; an import says what it kept.
LAST_ANSWER_SECONDS = 27  # Requests that are still running are cancelled.
EXIT_SECONDS = 29  # The process exits, whatever its threads are doing.


class Deadline:
    """A time limit for any number of waits, which is set only once they are under way."""

    def __init__(self) -> None:
        self._when = float("inf")
        self._timeouts: set[asyncio.Timeout] = set()

    @property
    def has_passed(self) -> bool:
        return asyncio.get_running_loop().time() >= self._when

    def set(self, seconds: float) -> None:
        self._when = asyncio.get_running_loop().time() + seconds
        for timeout in self._timeouts:
            self._apply(timeout)

    def add(self, timeout: asyncio.Timeout) -> None:
        self._timeouts.add(timeout)
        self._apply(timeout)

    def discard(self, timeout: asyncio.Timeout) -> None:
        self._timeouts.discard(timeout)

    @asynccontextmanager
    async def timeout(self, seconds: float | None) -> AsyncIterator[None]:
        """Like `asyncio.timeout`, and it expires at the deadline if that is sooner."""
        async with asyncio.timeout(seconds) as timeout:
            self.add(timeout)
            try:
                yield
            finally:
                self.discard(timeout)

    def _apply(self, timeout: asyncio.Timeout) -> None:
        if not timeout.expired() and self._when < (timeout.when() or float("inf")):
            timeout.reschedule(self._when)


class Shutdown:
    def __init__(self) -> None:
        self.event_streams = Deadline()
        self.uploads = Deadline()

    def begin(self) -> None:
        self.event_streams.set(0)
        self.uploads.set(LAST_UPLOAD_SECONDS)
