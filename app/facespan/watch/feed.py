"""An open source of video, and the errors of opening one."""

from dataclasses import dataclass
from typing import Literal, Self

import av
from av.container import InputContainer

from facespan.errors import Unreadable

# FFmpeg would study a stream for 5 s before giving a frame.
QUICK_START = {"analyzeduration": "500000", "fpsprobesize": "0"}
REFUSALS = {
    401: "It refused the user or password.",
    403: "It forbids access. The account may be locked, or lack the right to view.",
}

Kind = Literal["recording", "stream", "buffered", "snapshot"]
"""A `buffered` stream may come seconds at a time, with true timestamps. HLS does so."""


def refused(why: str) -> Unreadable:
    """The camera would give the same answer again, and may count it as a failed login."""
    return Unreadable(why, cause="refused")


@dataclass(frozen=True)
class Feed:
    container: InputContainer
    stream: av.VideoStream
    kind: Kind

    @classmethod
    def of(cls, container: InputContainer, kind: Kind) -> Self:
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            raise Unreadable("It has no video in a known codec.")
        return cls(container, stream, kind)
