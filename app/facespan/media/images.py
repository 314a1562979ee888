"""The bytes of a still image become a picture."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from facespan.errors import FacespanError, Unreadable
from facespan.media import jpeg
from facespan.media.limits import PixelBudget, check_size
from facespan.media.picture import Picture, Pixels, largest_scale
from facespan.settings import Limits

__all__ = ["PixelBudget", "decode", "open_image"]

# Pillow knows many more, some of which start other programs. Its JPEG reader also opens MPO.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# A JPEG is first decoded at the smallest of 1, 1/2, 1/4 and 1/8 that keeps this long side.
DRAFT_SIDE = 960
# What fully transparent pixels become: their stored colour is one that nobody sees.
BACKDROP = 128

# How each value of the orientation tag is undone. Pillow's own exif_transpose also rewrites the
# metadata, which fails on the damaged EXIF that many real photos carry.
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class StillImage:
    """The first picture of an image file. Only its header has been read."""

    def __init__(self, data: bytes, image: ImageFile.ImageFile) -> None:
        self._data = data
        self.size = image.size
        """As it is stored, before any rotation."""
        self.is_jpeg = image.format in ("JPEG", "MPO")
        self.memory = 12 * image.width * image.height // (16 if self.is_jpeg else 1)

    def picture(self) -> Picture:
        scale = min(DRAFT_SIDE / max(self.size), 1) if self.is_jpeg else 1
        draft = self._decode(min(scale, largest_scale(self.size)))
        short, long = sorted(self.size)
        size = (long, short) if draft.shape[1] > draft.shape[0] else (short, long)
        held = max(draft.shape[:2]) / long
        return Picture(size, lambda wanted: self._decode(wanted) if wanted > held else draft, held)

    def _decode(self, scale: float) -> Pixels:
        with _opened(self._data) as image:
            return _pixels(image, self._data, scale)


def open_image(data: bytes) -> StillImage | None:
    """None if the file is not a still image, so that it may be a video."""
    if not data:
        raise Unreadable("The file is empty.", cause="empty")
    with suppress(UnidentifiedImageError), _opened(data) as image:
        plain_jpeg = image.format == "JPEG" and "mp" not in image.info
        if not (plain_jpeg and jpeg.is_series(data, jpeg.read_header(data))):
            return StillImage(data, image)
    return None


def decode(data: bytes, limits: Limits, budget: PixelBudget) -> Picture:
    if not (image := open_image(data)):
        raise Unreadable("The file is not an image in a known format.")
    check_size(image.size, limits, jpeg=image.is_jpeg)
    budget.spend(image.size[0] * image.size[1])
    return image.picture()


@contextmanager
def _opened(data: bytes) -> Iterator[ImageFile.ImageFile]:
    """Open an image, and translate whatever goes wrong while it is read."""
    Image.MAX_IMAGE_PIXELS = None  # check_size takes its place
    heic = data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS and b"avif" not in data[:32]
    try:
        with Image.open(io.BytesIO(data), formats=[_heic_format()] if heic else FORMATS) as image:
            yield image
    except (FacespanError, MemoryError, UnidentifiedImageError):
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise Unreadable("The image is damaged or cut off. Send a complete copy.") from error


@cache
def _heic_format() -> str:
    try:
        import pillow_heif
    except ImportError as error:
        raise Unreadable(
            "This is a HEIC image, and the server lacks the heic extra. "
            "Install facespan[heic] there, or send the photo as JPEG."
        ) from error
    pillow_heif.register_heif_opener()
    return "HEIF"


def _pixels(image: ImageFile.ImageFile, data: bytes, scale: float) -> Pixels:
    """Upright 8-bit RGB at `scale` or more of the stored size."""
    if scale < 1:
        image.draft("RGB", (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    if _is_beyond_pillow(image):
        flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH  # These obey the orientation tag.
        return _eight_bit(np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), flags)))
    image.load()
    if image.mode.startswith(("I", "F")):
        shown = Image.fromarray(_eight_bit(np.asarray(image)))
    elif image.has_transparency_data:
        shown = _flattened(image.convert("RGBA"))
    else:
        shown = image if image.mode in ("RGB", "L") else image.convert("RGB")
    if (excess := round(1 / largest_scale(shown.size))) > 1:
        shown = shown.reduce(excess)
    if (turn := _upright_turn(image)) is not None:
        shown = shown.transpose(turn)
    return np.asarray(shown if shown.mode == "RGB" else shown.convert("RGB"))


def _is_beyond_pillow(image: ImageFile.ImageFile) -> bool:
    """Whether Pillow would lose the picture, or take seconds over it.

    It keeps only the high byte of 16-bit colour, which is nearly empty in a 10-bit capture. And it
    reads a PNM of an unusual depth one value at a time, in Python.
    """
    if image.format == "PPM":
        return any(tile.codec_name != "raw" for tile in image.tile)
    colour = image.format in ("PNG", "TIFF") and image.mode in ("RGB", "RGBA")
    return colour and any(";16" in str(tile.args) for tile in image.tile)


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):  # Damaged metadata leaves the pixels of use.
        return None


def _eight_bit(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale by the bits in use: sensors often fill only 10, 12 or 14 of the 16."""
    if values.dtype.kind == "f":
        values = np.nan_to_num(values, posinf=0, neginf=0)
    peak = float(values.max())
    unit_range = values.dtype.kind == "f" and peak <= 1
    white = 1 if unit_range else 2 ** max(8, int(peak).bit_length()) - 1
    return cv2.convertScaleAbs(values, alpha=255 / white).astype(np.uint8, copy=False)


def _flattened(image: Image.Image) -> Image.Image:
    flat = image.convert("RGB")
    hidden = image.getchannel("A").point([255] + [0] * 255)
    flat.paste((BACKDROP,) * 3, mask=hidden)
    return flat
