"""Tell images from vectors among arrays, and send an image as a file."""

import io
from numbers import Real
from typing import TYPE_CHECKING, Any

from facespan.errors import Invalid

if TYPE_CHECKING:
    from numpy.typing import NDArray

CHANNELS = (1, 3, 4)
SMALLEST_FACE = 32  # In pixels. A matrix with fewer rows or columns is no picture of a face.
UNIT_SCALE = 1.5  # A float image that stays under this runs from 0 to 1, resampling errors and all.


def is_vector(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and isinstance(item[0], Real)
    return getattr(item, "ndim", None) == 1


def is_one_image(array: "NDArray[Any]") -> bool:
    """As opposed to a stack of images, or a matrix with a vector in each row."""
    if array.ndim != 2:
        return array.ndim == 3 and array.shape[2] in CHANNELS
    if array.dtype.kind == "u":
        return True
    # A grey image 128 wide would pass for embeddings, and be enrolled without a word.
    if min(array.shape) >= SMALLEST_FACE and array.min() >= 0:
        raise Invalid(
            f"A {array.dtype} array of shape {array.shape} without negative values could be a grey "
            "image or vectors. Pass [array] if it is an image, and list(array) if it is vectors."
        )
    return False


def png(array: "NDArray[Any]") -> bytes:
    from PIL import Image

    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    if not array.size or not (array.ndim == 2 or is_one_image(array)):
        raise Invalid(f"An image is (height, width) or (height, width, 3 or 4), not {array.shape}.")
    if array.dtype != "uint8" and not (array.dtype == "uint16" and array.ndim == 2):
        array = _as_bytes(array)
    file = io.BytesIO()
    Image.fromarray(array).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _as_bytes(array: "NDArray[Any]") -> "NDArray[Any]":
    low, high = array.min(), array.max()
    if not 0 <= low <= high <= 255:
        raise Invalid(
            f"A {array.dtype} image runs from 0 to 1 or from 0 to 255, not from {low:g} to "
            f"{high:g}. Convert it to uint8."
        )
    scale = 255.0 if high < UNIT_SCALE else 1.0
    levels: NDArray[Any] = (array * scale).round().clip(0, 255).astype("uint8")
    return levels
