"""The sets that wait to be sent to the server."""

import threading
from dataclasses import dataclass
from datetime import datetime

from facespan.settings import MIB
from facespan.watch.losses import Losses

MAX_BYTES = 128 * MIB  # About 600 visits.


@dataclass(frozen=True)
class Frame:
    """A face with its surroundings."""

    jpeg: bytes
    located: str
    """The face's box and landmarks in the picture, as the server takes them."""
    origin: str = "0,0,1"
    """Where the picture lies in the camera's frame, likewise."""


@dataclass(frozen=True, eq=False)
class Report:
    """All that is known of one visit so far."""

    id: str
    camera: str
    started_at: datetime
    ended_at: datetime
    ongoing: bool
    frames: tuple[Frame, ...]

    @property
    def nbytes(self) -> int:
        return sum(len(frame.jpeg) for frame in self.frames)


class Backlog:
    """The latest report of each visit, oldest visit first, in bounded memory. Thread-safe."""

    def __init__(self, losses: Losses, max_bytes: int = MAX_BYTES) -> None:
        self._losses, self._max_bytes = losses, max_bytes
        self._reports: dict[str, Report] = {}
        self._closed = False
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return len(self._reports)

    def put(self, report: Report, *, wait: bool = False) -> None:
        """When it is full, a recording can `wait`. A live camera displaces the oldest visit."""
        with self._changed:
            if wait:
                self._changed.wait_for(lambda: self._closed or not self._is_full(report.nbytes))
            self._reports[report.id] = report
            while self._is_full():
                dropped = self._reports.pop(next(iter(self._reports)))
                if not dropped.ongoing:  # Otherwise its next report takes its place.
                    self._losses.add("visit", f"The backlog is full, at '{dropped.camera}'.")
            self._changed.notify_all()

    def oldest(self) -> Report | None:
        """Waits for a report, which stays until it is `done`. None once closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._reports or self._closed)
            return next(iter(self._reports.values()), None)

    def done(self, report: Report) -> None:
        """A later report of the same visit may have replaced it, and is still to be sent."""
        with self._changed:
            if self._reports.get(report.id) is report:
                del self._reports[report.id]
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _is_full(self, more: int = 0) -> bool:
        held = sum(report.nbytes for report in self._reports.values())
        return bool(self._reports) and held + more > self._max_bytes
