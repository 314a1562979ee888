"""The bytes of a video become a stream of pictures."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from facespan.errors import Unreadable
from facespan.settings import Limits
from facespan.vision.decode import HEIC_BRANDS, PixelBudget, check_size

if TYPE_CHECKING:
    import av

STILL_BRANDS = (*HEIC_BRANDS, b"avif", b"avis")
# The boxes that an MP4 or a QuickTime file can start with.
MOVIE_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
# Matroska (and so WebM), an MPEG program stream and a bare MPEG video stream.
STREAM_STARTS = (b"\x1a\x45\xdf\xa3", b"\x00\x00\x01\xba", b"\x00\x00\x01\xb3")
# An MPEG transport stream has no header, only this letter at the start of each packet.
TRANSPORT_SYNC, TRANSPORT_PACKET = b"G", 188


def is_video(data: bytes) -> bool:
    """Whether the content starts as one of the accepted video containers does."""
    return (
        (data[4:8] in MOVIE_BOXES and data[8:12] not in STILL_BRANDS)
        or data.startswith(STREAM_STARTS)
        or (data.startswith(b"RIFF") and data[8:12] == b"AVI ")
        or data[: 5 * TRANSPORT_PACKET : TRANSPORT_PACKET] == TRANSPORT_SYNC * 5
    )


def frames(
    data: bytes, limits: Limits, budget: PixelBudget
) -> Iterator[tuple[float, "av.VideoFrame"]]:
    import av

    options = {
        "format_whitelist": "mov,matroska,avi,mpeg,mpegts,mpegvideo",
        "protocol_whitelist": "none",
    }
    try:
        with av.open(io.BytesIO(data), "r", container_options=options) as container:
            for frame in container.decode(video=0):
                check_size(frame.width, frame.height, limits)
                budget.spend(frame.width * frame.height)
                yield frame.time or 0, frame
    except (av.FFmpegError, IndexError) as error:
        raise Unreadable("The video is damaged or cut off.") from error
