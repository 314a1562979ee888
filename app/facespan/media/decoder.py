"""The bytes of an upload become a picture or a video, within the limits on pixels and memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from facespan.errors import Unreadable
from facespan.media.images import open_image
from facespan.media.limits import PixelBudget, check_size
from facespan.media.picture import Picture
from facespan.memory import MemoryBudget
from facespan.settings import MIB, Limits

if TYPE_CHECKING:
    from facespan.media.video import Video

# The detector's buffers, and the reduced copies of a picture that it works on.
DETECTION_BYTES = 12 * MIB
# FFmpeg decodes the first frames of a video to learn their size, so that size is not yet known.
PROBING_BYTES = 256 * MIB


class Decoder:
    """For the uploads of one request, on any thread. A file's content decides its format."""

    def __init__(self, limits: Limits, memory: MemoryBudget | None = None) -> None:
        """Without `memory`, the decoder has a budget of its own that never makes it wait."""
        self._limits, self._pixels = limits, PixelBudget(limits)
        self._memory = memory or MemoryBudget(2**62)

    @contextmanager
    def open(self, data: bytes) -> Iterator["Picture | Video"]:
        """An image or a video. The memory for it is reserved until the block ends."""
        if image := open_image(data):
            check_size(image.size, self._limits, jpeg=image.is_jpeg)
            self._pixels.spend(image.size[0] * image.size[1])
            with self._memory.reserve(image.memory + DETECTION_BYTES):
                yield image.picture()
            return
        from facespan.media.video import Video  # FFmpeg takes memory that photos do not need.

        with self._memory.reserve(min(PROBING_BYTES, self._memory.largest_reservation)):
            video = Video(data, self._limits, self._pixels, self._memory)
        with self._memory.reserve(video.memory + DETECTION_BYTES):
            yield video

    @contextmanager
    def picture(self, data: bytes) -> Iterator[Picture]:
        """As `open`, where only a still image will do."""
        with self.open(data) as media:
            if not isinstance(media, Picture):
                raise Unreadable(
                    "This is a video, and a photo is needed here.", cause="not_a_photo"
                )
            yield media
