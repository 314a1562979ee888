"""The bytes of a still image become a picture, within the limits on pixels."""

import io
import math
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from facespan.errors import FacespanError, TooLarge, Unreadable
from facespan.media.picture import MAX_DETAIL_SIDE, Picture, Pixels
from facespan.settings import Limits

MEGAPIXEL = 1e6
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


class PixelBudget:
    """The pixels that one request may still have decoded, shared by its threads."""

    def __init__(self, limits: Limits) -> None:
        self._megapixels = limits.max_request_megapixels
        self._spent = 0
        self._lock = threading.Lock()

    def spend(self, pixels: int) -> None:
        with self._lock:
            self._spent += pixels
            if self._spent > self._megapixels * MEGAPIXEL:
                raise TooLarge(
                    f"A request may hold {self._megapixels:g} megapixels of images and frames, and "
                    f"this one has at least {self._spent / MEGAPIXEL:g}. Send fewer or smaller "
                    "files, or raise FACESPAN_MAX_REQUEST_MEGAPIXELS."
                )


def check_size(width: int, height: int, limits: Limits, *, jpeg: bool = False) -> None:
    """Refuse a picture from its stated size, before any memory is spent on it."""
    setting = "max_jpeg_megapixels" if jpeg else "max_image_megapixels"
    megapixels = getattr(limits, setting)
    if width * height > megapixels * MEGAPIXEL:
        raise TooLarge(
            f"A picture in this format may have {megapixels:g} megapixels, and this one is "
            f"{width}x{height}. Scale it down, or raise FACESPAN_{setting.upper()}."
        )


def decode(data: bytes, limits: Limits, budget: PixelBudget) -> Picture:
    """The first picture of an image file, whose content alone decides its format."""
    with _opened(data) as image:
        width, height = image.size
        jpeg = image.format in ("JPEG", "MPO")
        check_size(width, height, limits, jpeg=jpeg)
        budget.spend(width * height)
        pixels = _pixels(image, data, DRAFT_SIDE / max(width, height))
    if max(pixels.shape[:2]) == max(width, height):
        return Picture.of(pixels)
    short, long = sorted((width, height))
    size = (long, short) if pixels.shape[1] > pixels.shape[0] else (short, long)
    return Picture(pixels, size, partial(_redecode, data))


def _redecode(data: bytes, scale: float) -> Pixels:
    with _opened(data) as image:
        return _pixels(image, data, scale)


@contextmanager
def _opened(data: bytes) -> Iterator[ImageFile.ImageFile]:
    """Open an image, and translate whatever goes wrong while it is read."""
    Image.MAX_IMAGE_PIXELS = None  # check_size takes its place
    heic = data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS and b"avif" not in data[:32]
    try:
        with Image.open(io.BytesIO(data), formats=[_heic_format()] if heic else FORMATS) as image:
            yield image
    except (FacespanError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise Unreadable(
            f"The file is {'not an image in a known format' if data else 'empty'}. "
            "Send JPEG, PNG, WebP, AVIF, HEIC, GIF, BMP, TIFF or PNM."
        ) from error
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
    if (excess := max(shown.size) // MAX_DETAIL_SIDE) > 1:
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
