"""Reads a live stream, and drops frames rather than fall behind it."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

import av

from facespan.errors import Unreadable
from facespan.media.frames import FrameConverter
from facespan.media.picture import Picture
from facespan.watch.feed import Feed
from facespan.watch.timeline import Timeline

# A frame that has waited for longer is decoded only for the sake of later ones.
STALE_SECONDS = 0.4
# When even decoding is this far behind, reading goes on from the newest key frame.
MAX_LAG_SECONDS = 2
# Bounds the memory for a stream that has no key frames.
MAX_WAITING = 1000
# A connection that gives no picture for this long is given up, whatever else it gives. HLS with
# segments of ten seconds can pause for fifteen.
STALL_SECONDS = 18
IDLE_SECONDS = 0.5
POLL_SECONDS = 0.01


class _Arrival(NamedTuple):
    time: float
    packet: "av.Packet[av.VideoStream]"


class LiveReader:
    """A thread takes packets as they come, so that their times do not depend on decoding."""

    def __init__(self, feed: Feed, timeline: Timeline) -> None:
        self._feed, self._timeline = feed, timeline
        self._waiting: deque[_Arrival] = deque(maxlen=MAX_WAITING)
        self._changed = threading.Condition()
        self._received_at = 0.0
        self._ended = False
        self._failure: Exception | None = None

    def frames(self, next_wanted: Callable[[], float]) -> Generator[tuple[float, Picture] | None]:
        """The frames at `next_wanted()` or later, and None twice a second while there are none.

        Close it before the feed.
        """
        converter = FrameConverter(self._feed.stream)
        receiver = threading.Thread(target=self._receive, name="receiver", daemon=True)
        receiver.start()
        latest = woken = time.monotonic()
        try:
            while (arrival := self._take()) or not self._is_drained():
                if arrival and (frame := self._decode(arrival, next_wanted())):
                    yield arrival.time, converter.picture(frame)
                    latest, woken = self._received_at, time.monotonic()
                elif time.monotonic() - latest > STALL_SECONDS:
                    raise Unreadable("It sends no pictures.")
                elif time.monotonic() - woken >= IDLE_SECONDS:
                    yield None
                    woken = time.monotonic()
        finally:
            self._ended = True
            receiver.join()
        if self._failure:
            raise self._failure

    def _decode(self, arrival: _Arrival, wanted_from: float) -> av.VideoFrame | None:
        decoder = self._feed.stream.codec_context
        is_wanted = arrival.time >= max(wanted_from, time.monotonic() - STALE_SECONDS)
        frames = []
        if is_wanted or not decoder.codec.intra_only:
            decoder.skip_frame = "DEFAULT" if is_wanted else "NONREF"
            with suppress(av.InvalidDataError):  # A player skips a damaged frame too.
                frames = decoder.decode(arrival.packet)
        return frames[-1] if frames and is_wanted else None

    def _take(self) -> _Arrival | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._ended, IDLE_SECONDS)
            return self._waiting.popleft() if self._waiting else None

    def _is_drained(self) -> bool:
        return self._ended and not self._waiting

    def _receive(self) -> None:
        feed, timeline = self._feed, self._timeline
        is_playlist, is_buffered = feed.container.format.name == "hls", feed.kind == "buffered"
        try:
            for packet in self._packets():
                if self._ended:
                    break
                is_video = packet.size and packet.stream_index == feed.stream.index
                if is_video and not (is_playlist and timeline.is_repeat(packet)):
                    self._add(_Arrival(timeline.place(packet, is_buffered=is_buffered), packet))
        except Exception as error:  # Raised again in the reading thread.
            self._failure = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()

    def _packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        """Of all streams. Asked for the video's alone, PyAV would not return while audio comes."""
        while not self._ended:
            try:
                yield from self._feed.container.demux()  # type: ignore[misc]
                return
            except BlockingIOError:  # A Mac's camera does not wait for its next frame.
                time.sleep(POLL_SECONDS)

    def _add(self, arrival: _Arrival) -> None:
        with self._changed:
            oldest = self._waiting[0].time if self._waiting else math.inf
            if time.monotonic() - oldest > MAX_LAG_SECONDS and arrival.packet.is_keyframe:
                self._waiting.clear()
            self._waiting.append(arrival)
            self._received_at = time.monotonic()
            self._changed.notify()
