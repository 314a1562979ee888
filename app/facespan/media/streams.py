"""Reading an open video stream forwards, and decoding only the frames that are wanted."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import cast

import av
from av.container import InputContainer
from av.format import Flags

from facespan.media.frames import FrameConverter
from facespan.media.picture import ROUNDING_SECONDS, Picture

# For a stream that states no frame rate.
USUAL_RATE = 25
# Frames are stored out of order by at most this many. A longer step back is a join of two clips.
REORDERING = 16
# Packets that wait in case a wanted frame needs them are decoded once they take this many bytes.
MAX_WAITING_BYTES = 16_000_000
# The sound of a whole file may outlast its pictures by this much.
SOUND_SECONDS = 1.0
# FFmpeg takes the boundary that closes a multipart stream for damage.
TRAILER_BYTES = 100
# Formats with these flags state no duration, and FFmpeg estimates one.
ESTIMATED_DURATION = Flags.no_timestamps | Flags.ts_discont

OnLoss = Callable[[str], object]
"""Is given a sentence for the user whenever a part of a video is not read."""


class FrameReader:
    """Times are seconds from the start of the stream."""

    def __init__(
        self,
        container: InputContainer,
        stream: av.VideoStream,
        on_loss: OnLoss = lambda _: None,
        on_refusal: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_refusal` is called too where the loss is a frame that the decoder has refused."""
        self._container, self._stream = container, stream
        self._on_loss, self._on_refusal = on_loss, on_refusal
        self._wanted = 0.0
        self.decoded = 0
        """How many frames the decoder has given, wanted or not."""

    def skip_until(self, time: float) -> None:
        self._wanted = max(self._wanted, time - ROUNDING_SECONDS)

    def frames(self, interval: float = 0) -> Iterator[tuple[float, Picture]]:
        """Each frame that is not skipped, and its time.

        With an `interval`, one frame is decoded in each stretch of that many seconds, and of the
        others only those that later frames depend on.
        """
        converter, tick = FrameConverter(self._stream), float(self._stream.time_base or 1)
        for frame in self._decode(interval):
            self.decoded += 1
            if (time := round((frame.pts or 0) * tick, 3)) >= self._wanted:
                yield time, converter.picture(frame)

    def _decode(self, interval: float) -> Iterator[av.VideoFrame]:
        """Packets wait until a wanted frame needs them, and a key frame discards those waiting."""
        decoder = self._stream.codec_context
        waiting: list[tuple[float, av.Packet[av.VideoStream]]] = []
        served: deque[float] = deque(maxlen=REORDERING)
        latest = waiting_bytes = 0.0
        for time, packet in timed_packets(self._container, self._stream, self._on_loss):
            if packet.is_keyframe and waiting and time <= self._wanted:
                waiting.clear()
                decoder.flush_buffers()
            waiting_bytes = packet.size + (waiting_bytes if waiting else 0)
            waiting.append((time, packet))
            latest = max(latest, time)
            if latest < self._wanted and waiting_bytes < MAX_WAITING_BYTES:
                continue
            for shown_at, needed in waiting:
                stretch = (shown_at + ROUNDING_SECONDS) // interval if interval else math.nan
                wanted = shown_at >= self._wanted and stretch not in served
                if wanted and interval:
                    served.append(stretch)
                decoder.skip_frame = "DEFAULT" if wanted else "NONREF"
                yield from self._frames_of(needed, shown_at)
            waiting.clear()
        yield from self._frames_of(None, latest)

    def _frames_of(
        self, packet: "av.Packet[av.VideoStream] | None", time: float
    ) -> list[av.VideoFrame]:
        """A damaged frame is skipped, as a player would skip it."""
        try:
            return self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._on_loss(_damaged_at(time))
            self._on_refusal()
            return []


def timed_packets(
    container: InputContainer, stream: av.VideoStream, on_loss: OnLoss
) -> Iterator[tuple[float, "av.Packet[av.VideoStream]"]]:
    """The stream's packets and their times, with missing and restarting timestamps repaired."""
    tick = float(stream.time_base or 1)
    step = 1 / float(stream.guessed_rate or USUAL_RATE)
    start, latest = stream.start_time or 0, -step
    end, position = 0.0, 0
    if (tracks := _count_tracks(container)) > 1:
        on_loss(f"The file has {tracks} video tracks, and only one was read.")
    try:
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
            latest, end = max(latest, time), max(end, time + (packet.duration or 0) * tick)
            position = (packet.pos or position) + packet.size
            if packet.is_corrupt:
                on_loss(_damaged_at(time))
            yield time, packet
    except av.InvalidDataError:  # What comes before a cut is still of use.
        if not 0 <= (container.size or 0) - position <= TRAILER_BYTES:
            on_loss(f"The video cannot be read beyond {end:.1f} s.")
    if (stated := _stated_duration(container, stream)) > end + step + SOUND_SECONDS:
        on_loss(f"The video's pictures end at {end:.1f} s of the {stated:.1f} s that it states.")


def _count_tracks(container: InputContainer) -> int:
    cover = av.stream.Disposition.attached_pic
    return sum(cover not in each.disposition for each in container.streams.video)


def _stated_duration(container: InputContainer, stream: av.VideoStream) -> float:
    """Zero if the header has none."""
    if container.format.flags & cast(int, ESTIMATED_DURATION.value):
        return 0
    tick = float(stream.time_base or 1)
    if stream.duration:
        return stream.duration * tick
    return (container.duration or 0) / av.time_base - max(stream.start_time or 0, 0) * tick


def _damaged_at(time: float) -> str:
    return f"The video is damaged near {max(time, 0):.1f} s, and only what plays was read."
