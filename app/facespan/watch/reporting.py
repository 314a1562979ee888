"""Decides when a track is worth sending, and makes the report."""

import hashlib
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from facespan.detection import geometry
from facespan.detection.faces import Face
from facespan.detection.tracking import MAX_GAP, Track
from facespan.liveness.verdict import MIN_FRAMES
from facespan.media.picture import Picture
from facespan.models.chip import CHIP_SIDE, TEMPLATE, to_jpeg
from facespan.watch.backlog import Frame, Report

JPEG_QUALITY = 90
# The first report waits this long at most for the frames that it takes to show a print.
FIRST_WAIT_SECONDS = 0.5
# Each look uses a share of the false match rate, so the pause between them doubles.
FIRST_PAUSE_SECONDS = 0.15
# A visit is reported at least this often, so that the server knows that it goes on.
MAX_PAUSE_SECONDS = 30
# Enough of a frame to tell it from that of any other recording.
THUMBNAIL_SIZE = (64, 64)
BLANK = np.zeros((CHIP_SIDE, CHIP_SIDE, 3), np.uint8)


@dataclass
class _OpenVisit:
    track: Track
    id: str
    is_improved: bool = True
    reported_at: float | None = None
    pause: float = FIRST_PAUSE_SECONDS

    def is_due(self, time: float) -> bool:
        if self.reported_at is None:
            waited = time - self.track.start
            return len(self.track.faces) >= MIN_FRAMES or waited >= FIRST_WAIT_SECONDS
        return time - self.reported_at >= (self.pause if self.is_improved else MAX_PAUSE_SECONDS)


class Reporter:
    """For one camera. `origin` gives the Unix time at which the tracker's clock read zero."""

    def __init__(self, camera: str, origin: Callable[[], float], *, early: bool) -> None:
        """Without `early`, a visit is reported only once, when it has ended."""
        self._camera, self._origin, self._early = camera, origin, early
        self._open: dict[int, _OpenVisit] = {}

    def update(self, time: float, picture: Picture, tracks: Iterable[Track]) -> list[Report]:
        """The reports that are due, given the latest frame and the tracks that have changed."""
        reports = []
        for track in tracks:
            if track.id not in self._open:
                self._open[track.id] = _OpenVisit(track, _visit_id(self._camera, picture, track))
            visit = self._open[track.id]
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


def blank_report() -> Report:
    """A visit like any other, except that its frame shows nothing."""
    now = datetime.now(UTC)
    frame = Frame(to_jpeg(BLANK, JPEG_QUALITY), _text([0, 0, CHIP_SIDE, CHIP_SIDE, *TEMPLATE.flat]))
    return Report(secrets.token_hex(8), "check", now, now, ongoing=False, frames=(frame,))


def _visit_id(camera: str, picture: Picture, track: Track) -> str:
    """From the frame that confirmed the track, and from when and where the face appeared.

    So a recording gives the same ids again, also under another name, through a pipe, or after it
    has grown. The track's own number would change with the parts of the picture that are ignored.
    """
    digest = hashlib.sha256(f"{camera} {track.start:.3f} {track.faces[0].box}".encode())
    digest.update(picture.grey_thumbnail(THUMBNAIL_SIZE).tobytes())
    return digest.hexdigest()[:16]


def _frame(face: Face) -> Frame:
    assert face.crop is not None
    assert face.crop_box is not None
    box = face.crop_box
    sides = np.array((box.height, box.width) if box.quarter_turns % 2 else (box.width, box.height))
    numbers = [*(box.centre - sides / 2), *sides, *box.landmarks.flat]
    to_frame = geometry.fit(box.landmarks, face.landmarks)
    origin = [*to_frame[:, 2], geometry.magnification(to_frame)]
    return Frame(to_jpeg(face.crop, JPEG_QUALITY), _text(numbers), _text(origin, decimals=5))


def _text(numbers: Iterable[float], decimals: int = 2) -> str:
    return ",".join(f"{number:.{decimals}f}" for number in numbers)
