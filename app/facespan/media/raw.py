"""A camera's raw file is read through the largest JPEG preview that it carries."""

import re
from contextlib import suppress
from itertools import islice

from PIL import ExifTags, Image

from facespan.errors import Unreadable
from facespan.media import jpeg

# Canon's CR2 and CR3, Fujifilm's RAF, Olympus's ORF and Panasonic's RW2.
SIGNATURES = re.compile(rb"II\*\0....CR|....ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\0", re.DOTALL)
TIFF_SIGNATURES = (b"II*\0", b"MM\0*")
# A JPEG that starts with metadata or a quantisation table. Sensor data has neither.
PREVIEW_START = re.compile(rb"\xff\xd8\xff[\xdb\xe0-\xef]")
MAX_CANDIDATES = 100
# A picture with a shorter long side is a thumbnail, or one tile of a larger picture.
MIN_PREVIEW_SIDE = 640


def is_raw(data: bytes, image: Image.Image | None) -> bool:
    """`image` is what Pillow opened, if anything.

    DNG, NEF, ARW and PEF are TIFF files, whose first picture is a thumbnail or sensor data.
    """
    if SIGNATURES.match(data):
        return True
    if not data.startswith(TIFF_SIGNATURES):
        return False
    if image is None:
        return PREVIEW_START.search(data) is not None
    tags = image.getexif()
    reduced = tags.get(ExifTags.Base.NewSubfileType) == 1 and max(image.size) < MIN_PREVIEW_SIDE
    return reduced or (ExifTags.Base.DNGVersion in tags and image.mode != "RGB")


def largest_preview(data: bytes) -> bytes:
    sizes = {}
    for match in islice(PREVIEW_START.finditer(data), MAX_CANDIDATES):
        with suppress(ValueError):
            header = jpeg.read_header(data, match.start())
            if header.process <= jpeg.PROGRESSIVE and max(header.size) >= MIN_PREVIEW_SIDE:
                sizes[match.start(), header.scan_start] = max(header.size)
    if not sizes:
        raise Unreadable(
            "This is a camera's raw file, and it has no preview larger than a thumbnail. "
            "Export it as JPEG.",
            cause="raw_file",
        )
    start, scan_start = max(sizes, key=sizes.__getitem__)
    return data[start : data.find(jpeg.END, scan_start) + len(jpeg.END)]
