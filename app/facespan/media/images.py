"""The bytes of a still image become a picture, and its header tells how much memory that takes."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, TiffImagePlugin, UnidentifiedImageError

from facespan.errors import FacespanError, Unreadable
from facespan.media import jpeg, pixel_formats, raw
from facespan.media.orientation import Orientation
from facespan.media.picture import Picture, Pixels, Size, largest_scale

# Pillow knows many more, some of which start other programs. Its JPEG reader also opens MPO.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# A JPEG is first decoded at the smallest of 1, 1/2, 1/4 and 1/8 that keeps this long side.
DRAFT_SIDE = 960

# The measured peak of each decoder, in bytes for each pixel.
PILLOW_BYTES, DEEP_COLOUR_BYTES, WEBP_BYTES, HEIC_BYTES = 4, 6, 8, 10
# For each pixel that is held: RGB, a turned copy of it, and the detector's largest reduced copy.
HELD_BYTES = 7
# For each pixel of the strip that is being converted.
STRIP_BYTES = 16


class StillImage:
    """The first picture of an image file, of which only the header has been read."""

    def __init__(
        self, data: bytes, image: ImageFile.ImageFile, container: Image.Image | None
    ) -> None:
        """A raw file's preview takes the orientation of its `container`."""
        self._data = data
        self._unread: ImageFile.ImageFile | None = image
        """Pillow decodes an opened file only once."""
        self._jpeg = jpeg.read_header(data) if image.format in ("JPEG", "MPO") else None
        self.is_jpeg = self._jpeg is not None
        self.size: Size = image.size
        self._container_orientation = _orientation(container) if container else Orientation()
        held = image.width * image.height * largest_scale(self.size) ** 2
        strip = image.width * min(image.height, pixel_formats.strip_rows(self.size))
        self.memory = int(self._decoder_bytes(image) + HELD_BYTES * held + STRIP_BYTES * strip)
        """The most bytes that decoding it and holding its pixels takes."""

    def picture(self) -> Picture:
        """A JPEG is decoded at a reduced size, and again only if more detail is asked for."""
        scale = min(DRAFT_SIDE / max(self.size), largest_scale(self.size))
        try:
            draft = self._decode(scale)
        except Unreadable:
            if not self.is_jpeg:
                raise
            draft = self._decode_without_end_marker(scale)
        short, long = sorted(self.size)
        size = (long, short) if draft.shape[1] > draft.shape[0] else (short, long)
        held = max(draft.shape[:2]) / long
        most = largest_scale(size) if self.is_jpeg else held
        return Picture(
            size, lambda asked: self._decode(asked) if asked > held else draft, held, most
        )

    def _decoder_bytes(self, image: ImageFile.ImageFile) -> float:
        pixels = image.width * image.height
        if self._jpeg:
            held = pixels * largest_scale(self.size) ** 2
            return self._jpeg.coefficient_bytes + PILLOW_BYTES * held + 2 * len(self._data)
        each: float = PILLOW_BYTES
        if image.format in ("WEBP", "HEIF"):
            each = WEBP_BYTES if image.format == "WEBP" else HEIC_BYTES
        elif image.format == "AVIF":
            each += _avif_plane_bytes(self._data, image) + len(image.getbands())
        elif _needs_opencv(image):
            each = DEEP_COLOUR_BYTES * (1 + largest_scale(self.size) ** 2)
        if isinstance(image, TiffImagePlugin.TiffImageFile):  # libtiff holds a strip or a tile too.
            tags, name = image.tag_v2, ExifTags.Base
            rows = tags.get(name.TileLength) or min(
                tags.get(name.RowsPerStrip, 2**32), image.height
            )
            pixels += tags.get(name.TileWidth, image.width) * rows
        return each * pixels + len(self._data)

    def _decode(self, scale: float) -> Pixels:
        unread, self._unread = self._unread, None
        with _translating_errors(), unread or _open(self._data) as image:
            if _needs_opencv(image):
                values = cv2.imdecode(np.frombuffer(self._data, np.uint8), _opencv_flags(image))
                pixels = pixel_formats.from_opencv(np.asarray(values))
                if image.format in ("TIFF", "PPM"):  # OpenCV has turned a TIFF already.
                    return pixels
            else:
                if self.is_jpeg:
                    image.draft(
                        "RGB", (int(image.width * scale) or 1, int(image.height * scale) or 1)
                    )
                image.load()
                pixels = pixel_formats.from_pillow(image)
            own = _orientation(image)
        return (self._container_orientation if own == Orientation() else own).apply(pixels)

    def _decode_without_end_marker(self, scale: float) -> Pixels:
        """Some phones save all of a JPEG's pixels but not the two bytes that close it."""
        closed, self._data = jpeg.closed_two_ways(self._data)
        padded_pixels, self._data = self._decode(scale), closed
        if not np.array_equal(pixels := self._decode(scale), padded_pixels):
            raise _damaged()
        return pixels


def open_image(data: bytes) -> StillImage | None:
    """None if the file is not a still image, so that it may be a video."""
    if not data:
        raise Unreadable("The file is empty.", cause="empty")
    with _translating_errors():
        try:
            image = _open(data)
        except UnidentifiedImageError:
            image = None
        if raw.is_raw(data, image):
            preview = raw.largest_preview(data)
            return StillImage(preview, _open(preview), image)
        if image is None:
            return None
        single = image.format != "JPEG" or "mp" in image.info
        if not single and jpeg.is_series(data, jpeg.read_header(data)):
            return None
        return StillImage(data, image, None)


def _open(data: bytes) -> ImageFile.ImageFile:
    Image.MAX_IMAGE_PIXELS = None  # The limits on pixels take its place.
    heic = data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS and b"avif" not in data[:32]
    return Image.open(io.BytesIO(data), formats=[_heic_format()] if heic else FORMATS)


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except (FacespanError, MemoryError):
        raise
    except Exception as error:  # Each decoder fails in its own way.
        raise _damaged() from error


def _damaged() -> Unreadable:
    return Unreadable("The image is damaged or cut off. Send a complete copy.", cause="damaged")


@cache
def _heic_format() -> str:
    try:
        import pillow_heif
    except ImportError as error:
        raise Unreadable(
            "This is a HEIC image, and the server lacks the heic extra. "
            "Install facespan[heic] there, or send the photo as JPEG.",
            cause="heic_extra_missing",
        ) from error
    pillow_heif.register_heif_opener()
    return "HEIF"


def _avif_plane_bytes(data: bytes, image: Image.Image) -> float:
    """The bytes for each pixel of its YUV and alpha planes, from the AV1 configuration box."""
    flags = data[data.index(b"av1C") + 6]
    deep, subsampled = flags & 0x40, flags & 0x04
    return ((1.5 if subsampled else 3) + image.has_transparency_data) * (2 if deep else 1)


def _needs_opencv(image: ImageFile.ImageFile) -> bool:
    """Whether Pillow would lose the picture, or take far more time or memory over it.

    It keeps only the high byte of 16-bit colour, which is nearly empty in a 10-bit capture. It
    reads a PNM of an unusual depth one value at a time, and holds four copies of a WebP.
    """
    if image.format == "PPM":
        return any(tile.codec_name != "raw" for tile in image.tile)
    return image.format == "WEBP" or _has_deep_colour(image)


def _opencv_flags(image: ImageFile.ImageFile) -> int:
    if image.format == "WEBP":
        return cv2.IMREAD_UNCHANGED  # This alone keeps transparency.
    # OpenCV copies its result, so it had better reduce a large picture first.
    colour = cv2.IMREAD_REDUCED_COLOR_2 if largest_scale(image.size) < 1 else cv2.IMREAD_COLOR
    return colour | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION


def _has_deep_colour(image: ImageFile.ImageFile) -> bool:
    if image.format not in ("PNG", "TIFF") or image.mode not in ("RGB", "RGBA"):
        return False
    return any(";16" in str(tile.args) for tile in image.tile)


def _orientation(image: Image.Image) -> Orientation:
    """Pillow's exif_transpose fails on the damaged metadata that many real photos carry."""
    try:
        # A PNG's own method would decode the picture in order to find metadata that follows it.
        return Orientation.from_exif(Image.Image.getexif(image).get(ExifTags.Base.Orientation))
    except (SyntaxError, ValueError, struct.error):
        return Orientation()
