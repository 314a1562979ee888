"""Videos that are too long for a request are tracked on this machine, as `watch` tracks them."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from facespan.client.batching import batches
from facespan.client.reading import BATCH_FILES, Reading
from facespan.detection.trackers import tracker_factory
from facespan.detection.tracking import STEP, Track, Tracker
from facespan.errors import Unreadable
from facespan.media.images import open_image
from facespan.media.limits import MEGAPIXEL, check_size
from facespan.media.streams import FrameReader
from facespan.media.video import PROBE_BYTES, damaged, open_video
from facespan.models.chip import marked, to_jpeg
from facespan.models.files import ModelFiles
from facespan.models.runtime import Lazy
from facespan.schemas.models import FoundFace
from facespan.settings import Settings
from facespan.spaces.embedding import cut_off_factor

CHIP_QUALITY = 95
# Progress is reported after this many seconds of video, with the tracks that have ended.
REPORT_SECONDS = 20
ALMOST_ALL = 0.999


class Recordings:
    """Thread-safe. `embed` gives the faces of marked chips. Setting `closed` ends the work."""

    def __init__(
        self, embed: Callable[[Sequence[bytes]], list[FoundFace]], closed: threading.Event
    ) -> None:
        self._embed, self._closed, self._settings = embed, closed, Settings()
        self._new_tracker = Lazy(lambda: tracker_factory(ModelFiles(self._settings.models)))

    def read(self, file: Path) -> Iterator[Reading]:
        """The last reading has the last appearance, if there is any."""
        losses: dict[bool, str] = {}  # The first and the last. There may be thousands.
        waiting: list[list[FoundFace]] = []
        for share, tracks in self._tracks(file, lambda loss: losses.update({bool(losses): loss})):
            waiting += self._appearances(tracks)
            yield Reading(file, waiting[:-1], min(share, ALMOST_ALL))
            del waiting[:-1]
        detail = " ".join(dict.fromkeys(losses.values()))
        if waiting:
            yield Reading(file, waiting, detail=detail or None)
        else:
            yield Reading(file, status="no_face", detail=f"No face was found. {detail}".strip())

    def _tracks(
        self, path: Path, on_loss: Callable[[str], None]
    ) -> Iterator[tuple[float, list[Track]]]:
        """The share of the file that is read, and the tracks that have ended since the last."""
        options = {"max_pixels": str(int(self._settings.max_image_megapixels * MEGAPIXEL))}
        with path.open("rb") as file:
            size, head = os.fstat(file.fileno()).st_size, file.read(PROBE_BYTES)
            if open_image(head):
                raise Unreadable("The file is a photo, not a video.", cause="unknown_format")
            file.seek(0)
            with open_video(file, head, options) as (container, stream):
                decoder = stream.codec_context
                check_size((decoder.width, decoder.height), self._settings)
                decoder.thread_type, decoder.options = "AUTO", options
                tracker: Tracker = self._new_tracker.get()()
                reader = FrameReader(container, stream, on_loss)
                ended, reported_at = list[Track](), 0.0
                for time, picture in reader.frames(STEP / 2):  # The tracker may double its rate.
                    if self._closed.is_set():
                        return
                    ended += [track for track in tracker.update(time, picture) if track.ended]
                    reader.skip_until(tracker.next_time)
                    if time >= reported_at + REPORT_SECONDS:
                        yield file.tell() / size, ended
                        ended, reported_at = [], time
        if not reader.decoded:
            raise damaged()
        yield 1, ended + tracker.finish()

    def _appearances(self, tracks: Sequence[Track]) -> list[list[FoundFace]]:
        """The server embeds the chips with its own model, and they get their places back."""
        kept = [(track, face) for track in tracks for face in track.faces]
        found: dict[int, list[FoundFace]] = {}
        for batch in batches(kept, BATCH_FILES):
            for each in self._embed([marked(to_jpeg(f.chip, CHIP_QUALITY)) for _, f in batch]):
                track, face = batch[each.index]
                place = {
                    "index": 0,
                    "box": face.box,
                    "landmarks": [(x, y) for x, y in face.landmarks.round(1).tolist()],
                    "quality": each.quality * cut_off_factor(face),  # A chip does not show this.
                    "time": face.time,
                    "track": track.id,
                    "start": track.start,
                    "end": track.end,
                }
                found.setdefault(track.id, []).append(each.model_copy(update=place))
        return list(found.values())
