"""Decides when a track is worth sending, and makes the report."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import cv2
import numpy as np

from facespan.detection.faces import Face
from facespan.detection.tracking import MAX_GAP, Track
from facespan.watch.backlog import Frame, Report

JPEG_QUALITY = 90
# One frame says too little about liveness, so the first report waits briefly for a second.
FIRST_FRAMES, FIRST_WAIT_SECONDS = 2, 0.5
# Each look uses a share of the false match rate, so the pause between them doubles.
FIRST_PAUSE_SECONDS = 0.3
# A visit is reported at least this often, so that the server knows that it goes on.
MAX_PAUSE_SECONDS = 30


@dataclass
class _OpenVisit:
    track: Track
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    is_improved: bool = True
    reported_at: float | None = None
    pause: float = FIRST_PAUSE_SECONDS

    def is_due(self, time: float) -> bool:
        if self.reported_at is None:
            waited = time - self.track.start
            return len(self.track.faces) >= FIRST_FRAMES or waited >= FIRST_WAIT_SECONDS
        return time - self.reported_at >= (self.pause if self.is_improved else MAX_PAUSE_SECONDS)


class Reporter:
    """For one camera. `origin` gives the Unix time at which the tracker's clock read zero."""

    def __init__(self, camera: str, origin: Callable[[], float], *, early: bool) -> None:
        """Without `early`, a visit is reported only once, when it has ended."""
        self._camera, self._origin, self._early = camera, origin, early
        self._open: dict[int, _OpenVisit] = {}

    def update(self, time: float, tracks: Iterable[Track]) -> list[Report]:
        """The reports that are due, given the tracks that have changed."""
        reports = []
        for track in tracks:
            visit = self._open.setdefault(track.id, _OpenVisit(track))
            visit.track, visit.is_improved = track, True
            if track.ended:
                reports.append(self._report(self._open.pop(track.id)))
        for visit in self._open.values():
            if self._early and visit.is_due(time):
                # A track that is still open was seen within the last gap.
                visit.track = replace(visit.track, end=max(visit.track.end, time - MAX_GAP))
                reports.append(self._report(visit))
                if visit.reported_at is not None:
                    visit.pause = min(2 * visit.pause, MAX_PAUSE_SECONDS)
                visit.reported_at, visit.is_improved = time, False
        return reports

    def _report(self, visit: _OpenVisit) -> Report:
        track, origin = visit.track, self._origin()
        return Report(
            visit.id,
            self._camera,
            datetime.fromtimestamp(origin + track.start, UTC),
            datetime.fromtimestamp(origin + track.end, UTC),
            ongoing=not track.ended,
            frames=tuple(map(_frame, sorted(track.faces, key=lambda face: -face.score))),
        )


def _frame(face: Face) -> Frame:
    assert face.crop is not None
    assert face.crop_box is not None
    jpeg = cv2.imencode(".jpg", face.crop[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    box = face.crop_box
    sides = np.array((box.height, box.width) if box.quarter_turns % 2 else (box.width, box.height))
    numbers = [*(box.centre - sides / 2), *sides, *box.landmarks.flat]
    return Frame(jpeg.tobytes(), ",".join(f"{number:.2f}" for number in numbers))
