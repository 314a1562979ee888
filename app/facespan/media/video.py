"""An uploaded video file: its format, its limits and its frames."""

import io
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from facespan.errors import TooLarge, Unreadable
from facespan.media import jpeg
from facespan.media.containers import open_container
from facespan.media.frames import CONVERSION_BYTES, MAX_CONVERSION_BYTES
from facespan.media.limits import MEGAPIXEL, PixelBudget, check_size
from facespan.media.picture import Picture, Size
from facespan.media.streams import FrameReader, timed_packets
from facespan.memory import MemoryBudget
from facespan.settings import MIB, Limits
from facespan.workers import limit_threads

# These demuxers open further files or URLs. They could not, since no protocol is allowed, but they
# are not even tried. Devices, RTSP and image sequences are known by a flag.
INDIRECT_FORMATS = {"concat", "dash", "hls", "imf", "mlv", "sdp", "vobsub", "webm_dash_manifest"}
# These take text, or nearly any bytes, for a picture.
TEXT_FORMATS = {"adf", "bin", "idf", "tty", "xbin"}
# An export may start mid-stream, and is recognised only at its first key frame.
PROBE_BYTES = 8 * MIB

# A tiny frame costs as much as one of this many pixels.
MIN_FRAME_PIXELS = 50_000
# Frames may grow to this size within a clip, as in a recorded call, whatever its header says.
FULL_HD = 1920 * 1088
# Decoders round each side up to whole blocks before they compare a frame with their limit.
BLOCK_PADDING = 1.15
# More decoding threads gain little, and each holds frames of its own.
MAX_THREADS = 4
# The most frames that H.264 and HEVC keep for reference: at any size, and at the largest sizes.
MAX_REFERENCES, MAX_LARGE_REFERENCES = 16, 6
# The pixels of all reference frames at the highest level of either standard.
REFERENCE_PIXELS = MAX_LARGE_REFERENCES * 8192 * 4352
# An ordinary frame has 12 bits a pixel, and its motion vectors take the rest.
MIN_FRAME_BITS = 15
# A longer pause between two frames is a jump of the clock, and adds only this to the duration.
MAX_FRAME_SECONDS = 1.0
# A recorder that is told to stop at the limit runs over by a few frames.
GRACE_SECONDS = 0.5


class Video:
    """A clip that is read forwards. Times are seconds from its start, as a player shows them."""

    def __init__(
        self, data: bytes, limits: Limits, budget: PixelBudget, memory: MemoryBudget
    ) -> None:
        """Refuses a clip that is past a limit, from its packets alone."""
        self._data, self.limits, self._budget = data, limits, budget
        self.memory_budget = memory
        self._max_pixels = int(limits.max_image_megapixels * MEGAPIXEL)
        self._reader: FrameReader | None = None
        self.loss: str | None = None
        """What was not read, as a sentence for the user. It is final once `frames` has run."""
        with self._opened() as (container, stream):
            width, height = stream.codec_context.width, stream.codec_context.height
            check_size((width, height), limits)
            self._pixels = width * height
            self.times = np.sort(list(self._frame_times(container, stream)))
            self.has_frame_rate = stream.codec_context.name != "mjpeg" or bool(container.duration)
            """False for a bare series of JPEGs, whose times are a guess."""
            self._largest = max(self._pixels, FULL_HD)
            self._threads = limit_threads(MAX_THREADS) if self._pixels <= 4 * FULL_HD else 1
            self.memory = _memory(stream, self._largest, self._threads)
            """The most bytes that decoding and converting its frames takes."""
        self.duration = float(np.diff(self.times).clip(max=MAX_FRAME_SECONDS).sum())
        self._check_duration(self.duration)

    def skip_until(self, time: float) -> None:
        """Make the running `frames` pass over what comes before this time."""
        if self._reader:
            self._reader.skip_until(time)

    def frames(self, interval: float = 0) -> Iterator[tuple[float, Picture]]:
        """See `FrameReader.frames`."""
        with self._opened() as (container, stream):
            decoder = stream.codec_context
            decoder.thread_type, decoder.thread_count = "AUTO", self._threads
            decoder.options = self._decoder_options(BLOCK_PADDING * self._largest)
            check_once = cache(self._check_key_frame_sizes)
            self._reader = reader = FrameReader(container, stream, self._note_loss, check_once)
            for time, picture in reader.frames(interval):
                check_size(picture.size, self.limits)
                self._budget.spend(max(picture.size[0] * picture.size[1] - self._pixels, 0))
                yield time, picture
        self._reader = None
        if not reader.decoded:
            raise damaged()

    def _frame_times(self, container: InputContainer, stream: av.VideoStream) -> Iterator[float]:
        """Headers may lack the duration, as a browser's recordings do, or be wrong about it."""
        at_least = latest = 0.0  # Frames come out of order, so the true duration may be longer.
        for time, _ in timed_packets(container, stream, self._note_loss):
            self._budget.spend(max(self._pixels, MIN_FRAME_PIXELS))
            if time > latest:
                at_least, latest = at_least + min(time - latest, MAX_FRAME_SECONDS), time
                self._check_duration(at_least)
            yield time

    def _note_loss(self, loss: str) -> None:
        self.loss = self.loss or loss

    def _check_key_frame_sizes(self) -> None:
        """To a decoder, a frame that outgrows the reserved memory is just a damaged one.

        This stops at the first frame that is too large, so it never holds several of them.
        """
        with self._opened() as (container, stream):
            decoder = stream.codec_context
            decoder.thread_count, decoder.options = 1, self._decoder_options()
            for time, packet in timed_packets(container, stream, self._note_loss):
                if packet.is_keyframe:
                    with suppress(av.FFmpegError):
                        decoder.decode(packet)
                    if decoder.width * decoder.height > self._largest:
                        raise _grows((decoder.width, decoder.height), time)

    def _check_duration(self, seconds: float) -> None:
        if seconds > (limit := self.limits.max_video_seconds) + GRACE_SECONDS:
            fact = f"A video may last {limit:g} seconds, and this one is longer."
            raise TooLarge.over("max_video_seconds", limit, fact, "Send a part of it")

    def _decoder_options(self, pixels: float = math.inf) -> dict[str, str]:
        """Holds the decoder to the limit too, since frames may be larger than the header says."""
        return {"max_pixels": str(int(min(pixels, self._max_pixels, 2**31 - 1)))}

    def _opened(self) -> AbstractContextManager[tuple[InputContainer, av.VideoStream]]:
        return open_video(io.BytesIO(self._data), self._data, self._decoder_options())


@contextmanager
def open_video(
    file: BinaryIO, head: bytes, decoder_options: dict[str, str]
) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """A file of unknown origin, which may lead to no other. `head` is its start, or all of it."""
    container_options = {
        "format_whitelist": _self_contained_formats(),
        "protocol_whitelist": "none",
        "formatprobesize": str(PROBE_BYTES),
        "probesize": str(PROBE_BYTES),
    }
    try:
        container = open_container(
            file, options=decoder_options, container_options=container_options
        )
    except (av.FFmpegError, OSError, ValueError) as error:  # The last two are from a bad seek.
        raise _unknown() from error
    try:
        with container:
            if container.format.name == "mjpeg" and not jpeg.has_adjacent_pictures(head):
                raise _unknown()  # FFmpeg has found the photos in a document or an archive.
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream):
                raise Unreadable("The file has no video track.", cause="no_video_track")
            if stream.codec_context is None:
                raise damaged()
            yield container, stream
    except (av.FFmpegError, OSError, ValueError) as error:
        raise damaged() from error


@cache
def _self_contained_formats() -> str:
    """FFmpeg's demuxers, less the unsafe ones and its readers of stills other than JPEG."""
    formats = map(av.ContainerFormat, av.formats_available - INDIRECT_FORMATS - TEXT_FORMATS)
    names = [each.name for each in formats if each.is_input and not each.no_file]
    return ",".join(name for name in names if name == "jpeg_pipe" or not name.endswith("_pipe"))


def _memory(stream: av.VideoStream, pixels: int, threads: int) -> int:
    layout = stream.codec_context.format
    frame_bytes = pixels * max(layout.padded_bits_per_pixel if layout else 24, MIN_FRAME_BITS) // 8
    references = min(MAX_REFERENCES, max(REFERENCE_PIXELS // pixels, MAX_LARGE_REFERENCES))
    conversion = min(CONVERSION_BYTES * pixels, MAX_CONVERSION_BYTES)
    return frame_bytes * (references + threads) + conversion


def _unknown() -> Unreadable:
    return Unreadable(
        "The file is not an image or a video in a known format, or it is cut off.",
        cause="unknown_format",
    )


def _grows(size: Size, time: float) -> Unreadable:
    return Unreadable(
        f"The video's frames grow to {size[0]}x{size[1]} at {time:.1f} s, and they may grow only "
        "to 1920x1080 or to the first frame's size. Split it there, or convert it to one size.",
        cause="frames_grow",
    )


def damaged() -> Unreadable:
    return Unreadable(
        "The video is damaged, cut off or in an unknown codec. Send a complete copy.",
        cause="damaged",
    )
