"""The bytes of a video become pictures, of which only the wanted ones are decoded."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from facespan.errors import TooLarge, Unreadable
from facespan.media.containers import FORMATS
from facespan.media.images import MEGAPIXEL, PixelBudget, check_size
from facespan.media.picture import WORKING_SIDE, Picture, Pixels
from facespan.settings import Limits

# For a file that states no frame rate.
USUAL_RATE = 25
# Frames are stored out of order by at most this many. A longer step back is a join of two clips.
REORDERING = 16
# A tiny frame costs as much as one of this many pixels.
MIN_FRAME_PIXELS = 50_000
# More decoding threads gain little, and each holds frames of its own.
DECODING_THREADS = 4
# A recorder that is told to stop at the limit runs over by a few frames.
GRACE_SECONDS = 0.5
# Containers round the time of a frame, most to a millisecond.
ROUNDING_SECONDS = 0.002
DAMAGED = "The video is damaged, cut off or in an unknown codec. Send a complete copy."


class Video:
    """A clip that is read forwards. Times are seconds from its start."""

    def __init__(self, data: bytes, limits: Limits, budget: PixelBudget) -> None:
        """Refuses a clip that is past a limit, without decoding it."""
        self._data, self._limits = data, limits
        self._reformatter = VideoReformatter()
        self.last_time = 0.0
        self._wanted = 0.0
        # Headers may lack the duration, as a browser's recordings do, or be wrong about it.
        with self._opened() as (container, stream):
            check_size(stream.width, stream.height, limits)
            for time, _ in _packets(container, stream):
                budget.spend(max(stream.width * stream.height, MIN_FRAME_PIXELS))
                self.last_time = max(self.last_time, time)
                if time > limits.max_video_seconds + GRACE_SECONDS:
                    raise TooLarge(
                        f"A video may last {limits.max_video_seconds:g} seconds, and this one is "
                        "longer. Send a part of it, or raise FACESPAN_MAX_VIDEO_SECONDS."
                    )
        self._budget = budget

    def skip(self, time: float, seconds: float) -> None:
        """Make `frames` pass over what follows `time` by less than this."""
        self._wanted = max(self._wanted, time + seconds - ROUNDING_SECONDS)

    def frames(self) -> Iterator[tuple[float, Picture]]:
        """Each frame that is not skipped, and its time, as a player would show it."""
        any_decoded = False
        with self._opened() as (container, stream):
            stretch = float(stream.sample_aspect_ratio or 1)
            stated = stream.width * stream.height
            for frame in self._decoded(container, stream):
                any_decoded = True
                self._budget.spend(max(frame.width * frame.height - stated, 0))
                time = float((frame.pts or 0) * (stream.time_base or 0))
                if time >= self._wanted:
                    yield time, self._picture(frame, stretch)
        if not any_decoded:
            raise Unreadable(DAMAGED)

    def _decoded(
        self, container: InputContainer, stream: av.VideoStream
    ) -> Iterator[av.VideoFrame]:
        """Packets wait until a wanted frame needs them. A key frame makes those before needless."""
        decoder = stream.codec_context
        decoder.thread_type, decoder.thread_count = "AUTO", DECODING_THREADS
        decoder.options = self._decoder_options
        waiting: list[tuple[float, av.Packet[av.VideoStream]]] = []
        reached = 0.0
        for time, packet in _packets(container, stream):
            if packet.is_keyframe and waiting and time <= self._wanted:
                waiting.clear()
                decoder.flush_buffers()
            waiting.append((time, packet))
            reached = max(reached, time)
            if reached >= self._wanted:
                for shown_at, needed in waiting:
                    decoder.skip_frame = "NONREF" if shown_at < self._wanted else "DEFAULT"
                    with suppress(av.InvalidDataError):  # A player skips a damaged frame too.
                        yield from decoder.decode(needed)
                waiting.clear()
        with suppress(av.InvalidDataError):
            yield from decoder.decode(None)

    def _picture(self, frame: av.VideoFrame, stretch: float) -> Picture:
        size = max(round(frame.width * stretch), 1), frame.height
        check_size(*size, self._limits)
        quarters = round(frame.rotation / 90)
        at_scale = partial(self._pixels, frame, size, quarters)
        shown = (size[1], size[0]) if quarters % 2 else size
        return Picture(at_scale(min(WORKING_SIDE / max(size), 1)), shown, at_scale)

    def _pixels(
        self, frame: av.VideoFrame, size: tuple[int, int], quarters: int, scale: float
    ) -> Pixels:
        width, height = (max(round(length * scale), 1) for length in size)
        rgb = self._reformatter.reformat(frame, width, height, "rgb24", threads=1).to_ndarray()
        return np.ascontiguousarray(np.rot90(rgb, quarters), np.uint8)

    @property
    def _decoder_options(self) -> dict[str, str]:
        """Holds the decoder to the limit too, since frames may be larger than the header says."""
        return {
            "max_pixels": str(min(int(self._limits.max_image_megapixels * MEGAPIXEL), 2**31 - 1))
        }

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            with av.open(
                io.BytesIO(self._data),
                "r",
                options=self._decoder_options,
                container_options={"format_whitelist": FORMATS, "protocol_whitelist": "none"},
                metadata_errors="ignore",
            ) as container:
                stream = container.streams.best("video")
                if not isinstance(stream, av.VideoStream):
                    raise Unreadable("The file has no video track.")
                if stream.codec_context is None:
                    raise Unreadable(DAMAGED)
                yield container, stream
        except (av.FFmpegError, OSError, ValueError) as error:  # the last two from a wild seek
            raise Unreadable(DAMAGED) from error


def _packets(
    container: InputContainer, stream: av.VideoStream
) -> Iterator[tuple[float, "av.Packet[av.VideoStream]"]]:
    """The stream's packets and their times, with missing and restarting stamps made good."""
    tick = float(stream.time_base or 1)
    step = 1 / float(stream.guessed_rate or USUAL_RATE)
    start, latest = stream.start_time or 0, -step
    with suppress(av.InvalidDataError):  # What comes before a cut is still of use.
        for packet in container.demux(stream):
            if not packet.size:
                continue
            stamp = packet.dts if packet.pts is None else packet.pts
            following = round((latest + step) / tick)
            if stamp is None:
                stamp = start + following
            elif latest > 0 and (stamp - start) * tick < latest - REORDERING * step:
                start = stamp - following
            packet.pts, packet.dts = stamp - start, None
            time = packet.pts * tick
            latest = max(latest, time)
            yield time, packet
