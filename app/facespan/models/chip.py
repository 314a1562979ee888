"""The chip: a face aligned to the ArcFace template, which is what every embedder takes."""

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


def to_png(chip: Pixels) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(chip, cv2.COLOR_RGB2BGR), PNG_OPTIONS)[1].tobytes()


def to_jpeg(pixels: Pixels, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_file(data: bytes) -> Pixels:
    """A picture that `to_png` or `to_jpeg` has written."""
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB))
