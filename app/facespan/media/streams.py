"""Reading an open video stream forwards, and decoding only the frames that are wanted."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from facespan.media.frames import FrameConverter
from facespan.media.picture import ROUNDING_SECONDS, Picture

# For a stream that states no frame rate.
USUAL_RATE = 25
# Frames are stored out of order by at most this many. A longer step back is a join of two clips.
REORDERING = 16
# Packets that wait in case a wanted frame needs them are decoded once they take this many bytes.
MAX_WAITING_BYTES = 16_000_000


class FrameReader:
    """Times are seconds from the start of the stream."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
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
        for time, packet in timed_packets(self._container, self._stream):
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
                with suppress(av.InvalidDataError):  # A player skips a damaged frame too.
                    yield from decoder.decode(needed)
            waiting.clear()
        with suppress(av.InvalidDataError):
            yield from decoder.decode(None)


def timed_packets(
    container: InputContainer, stream: av.VideoStream
) -> Iterator[tuple[float, "av.Packet[av.VideoStream]"]]:
    """The stream's packets and their times, with missing and restarting timestamps repaired."""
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
