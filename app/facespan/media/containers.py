"""Which files are videos."""

from facespan.media.images import HEIC_BRANDS

# FFmpeg's names for the accepted containers. Others, such as playlists, can open further files.
FORMATS = "mov,matroska,avi,mpeg,mpegts,mpegvideo"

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
