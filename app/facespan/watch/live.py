"""Reads a live stream, and drops frames rather than fall behind it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import NamedTuple

import av
from av.container import InputContainer

from facespan.media.frames import FrameConverter
from facespan.media.picture import Picture

# A frame that has waited for longer is decoded only for the sake of later ones.
STALE_SECONDS = 0.4
# When even decoding is this far behind, reading goes on from the newest key frame.
MAX_LAG_SECONDS = 2
# Bounds the memory for a stream that has no key frames.
MAX_WAITING = 1000


class _Arrival(NamedTuple):
    time: float
    packet: "av.Packet[av.VideoStream]"


class LiveReader:
    """A thread takes packets as they come, so that their times are true however slow decoding is.

    Times are those of `time.monotonic`, since the timestamps of cameras are often wrong.
    """

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self._waiting: deque[_Arrival] = deque(maxlen=MAX_WAITING)
        self._changed = threading.Condition()
        self._ended = False
        self._failure: Exception | None = None

    def frames(self, next_wanted: Callable[[], float]) -> Generator[tuple[float, Picture]]:
        """The frames that arrive at `next_wanted()` or later. Close it before the container."""
        decoder, converter = self._stream.codec_context, FrameConverter(self._stream)
        is_intra_only = decoder.codec.intra_only
        receiver = threading.Thread(target=self._receive, name="receiver", daemon=True)
        receiver.start()
        try:
            for arrived, packet in iter(self._take, None):
                is_wanted = arrived >= max(next_wanted(), time.monotonic() - STALE_SECONDS)
                if is_wanted or not is_intra_only:
                    decoder.skip_frame = "DEFAULT" if is_wanted else "NONREF"
                    frames = []
                    with suppress(av.InvalidDataError):  # A player skips a damaged frame too.
                        frames = decoder.decode(packet)
                    if frames and is_wanted:
                        yield arrived, converter.picture(frames[-1])
        finally:
            self._ended = True
            receiver.join()
        if self._failure:
            raise self._failure

    def _take(self) -> _Arrival | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._ended)
            return self._waiting.popleft() if self._waiting else None

    def _receive(self) -> None:
        try:
            for packet in self._container.demux(self._stream):
                if self._ended:
                    break
                if packet.size:
                    self._add(_Arrival(time.monotonic(), packet))
        except Exception as error:  # Raised again in the reading thread.
            self._failure = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()

    def _add(self, arrival: _Arrival) -> None:
        with self._changed:
            is_behind = self._waiting and arrival.time - self._waiting[0].time > MAX_LAG_SECONDS
            if is_behind and arrival.packet.is_keyframe:
                self._waiting.clear()
            self._waiting.append(arrival)
            self._changed.notify()
