"""The limits on pixels, which are checked from headers before anything is decoded."""

import threading

from facespan.errors import TooLarge
from facespan.media.picture import Size
from facespan.settings import Limits

MEGAPIXEL = 1e6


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
                fact = (
                    f"A request may hold {self._megapixels:g} megapixels of images and frames, and "
                    f"this one has at least {self._spent / MEGAPIXEL:g}."
                )
                remedy = "Send fewer or smaller files"
                raise TooLarge.over("max_request_megapixels", self._megapixels, fact, remedy)


def check_size(size: Size, limits: Limits, *, jpeg: bool = False) -> None:
    name = "max_jpeg_megapixels" if jpeg else "max_image_megapixels"
    megapixels = getattr(limits, name)
    if size[0] * size[1] > megapixels * MEGAPIXEL:
        fact = (
            f"A picture in this format may have {megapixels:g} megapixels, and this one is "
            f"{size[0]}x{size[1]}."
        )
        raise TooLarge.over(name, megapixels, fact, "Scale it down")
