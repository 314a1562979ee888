"""When the frames of a live camera count as seen."""

import time
import zlib
from collections import deque

import av

# Timestamps run a little slow here, so that a delay in the network is made up for afterwards.
PACE = 0.98
# How much video may come at once. An HLS camera can have two segments of ten seconds ready.
MAX_LEAD_SECONDS = 20
# A longer step between two timestamps is a restart of the camera's clock.
MAX_STEP_SECONDS = 5
# About two such segments.
REMEMBERED_PACKETS = 600


class Timeline:
    """Times on `time.monotonic`, which go on across a camera's connections.

    The timestamps of cameras are often wrong, so a frame's time is that of its arrival. Frames
    that come in a burst are instead spread out by their timestamps, as a player would show them.
    """

    def __init__(self) -> None:
        self._time = self._stamp = self._lead = 0.0
        self._seen: deque[tuple[int | None, int]] = deque(maxlen=REMEMBERED_PACKETS)

    def origin(self) -> float:
        """The Unix time at which the clock read zero. A burst's last frame was taken just now."""
        return time.time() - time.monotonic() - self._lead

    def place(self, packet: "av.Packet[av.VideoStream]", *, is_buffered: bool) -> float:
        now, step = time.monotonic(), 0.0
        if is_buffered and packet.dts is not None:
            stamp = float(packet.dts * packet.time_base)
            step = stamp - self._stamp if 0 < stamp - self._stamp < MAX_STEP_SECONDS else 0
            self._stamp = stamp
        self._time = min(max(now, self._time + PACE * step), now + MAX_LEAD_SECONDS)
        self._lead = self._time - now
        return self._time

    def is_repeat(self, packet: "av.Packet[av.VideoStream]") -> bool:
        """A playlist that has stopped growing gives its last segment to each new connection."""
        mark = packet.pts, zlib.crc32(packet)
        if mark in self._seen:
            return True
        self._seen.append(mark)
        return False
