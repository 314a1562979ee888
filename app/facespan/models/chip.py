"""The chip: a face aligned to the ArcFace template, which is what every embedder takes."""

import zlib

import cv2
import numpy as np

from facespan.media.picture import Pixels

CHIP_SIDE = 112
# Where the eyes, the nose and the corners of the mouth lie in a chip.
TEMPLATE = np.array(
    [[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]]
)
# The rows and columns of a chip from brow to chin and cheek to cheek: no hair or background.
INNER_FACE = np.s_[24:112, 18:94]
# As small as with the default options (24 kB), and faster to write and to read.
PNG_OPTIONS = (
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_HUFFMAN_ONLY),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP),
)
# A JPEG comment of 24 bytes. Its last 8 are a checksum, so an edited picture loses the mark.
MARK = b"\xff\xfe\x00\x18Facespan chip %08x"
JPEG_START = b"\xff\xd8"
JFIF_HEADER_BYTES = 20  # The format lets nothing come before these.


def to_png(chip: Pixels) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(chip, cv2.COLOR_RGB2BGR), PNG_OPTIONS)[1].tobytes()


def to_jpeg(pixels: Pixels, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def marked(jpeg: bytes) -> bytes:
    """The JPEG of a chip, with a comment that says that it is one."""
    return jpeg[:JFIF_HEADER_BYTES] + MARK % zlib.crc32(jpeg) + jpeg[JFIF_HEADER_BYTES:]


def is_marked(data: bytes) -> bool:
    """Whether a file is a chip as `marked` gave it, and so needs no search for a face.

    A chip lacks the outline of the head, so the detector misses a poor face in it, or aligns it
    differently.
    """
    if not data.startswith(MARK.removesuffix(b"%08x"), JFIF_HEADER_BYTES):
        return False
    return data == marked(data[:JFIF_HEADER_BYTES] + data[JFIF_HEADER_BYTES + len(MARK % 0) :])


def from_file(data: bytes) -> Pixels:
    """A picture that `to_png` or `to_jpeg` has written."""
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB))


def as_png(file: bytes) -> bytes:
    """A kept face, which is a PNG or a JPEG."""
    return to_png(from_file(file)) if file.startswith(JPEG_START) else file


def as_jpeg(file: bytes, quality: int) -> bytes:
    return file if file.startswith(JPEG_START) else marked(to_jpeg(from_file(file), quality))
