"""From what a caller has (paths, bytes, arrays) to the body of a request."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import orjson

from facespan.errors import Invalid

if TYPE_CHECKING:
    from numpy.typing import NDArray

Item: TypeAlias = "str | os.PathLike[str] | bytes | NDArray[Any] | list[float]"
Set: TypeAlias = "Item | Iterable[Item]"
"""Paths or bytes of images and clips, uint8 arrays (grey or RGB images), or float vectors."""


def body(**sets: Set) -> dict[str, Any]:
    """Arguments for httpx. Keywords are the form's fields; a lone `files` is the JSON itself."""
    items = {field: _items(given) for field, given in sets.items()}
    if not all(items.values()):
        raise Invalid("A set needs at least one image, clip or vector.")
    is_vector = [_is_vector(item) for each in items.values() for item in each]
    if not any(is_vector):
        return {"files": [(field, _file(item)) for field, each in items.items() for item in each]}
    if not all(is_vector):
        raise Invalid("A request has either images or vectors, not both.")
    document = {field: {"vectors": each} for field, each in items.items()}
    content = orjson.dumps(
        document.get("files", document),
        default=lambda array: array.tolist(),
        option=orjson.OPT_SERIALIZE_NUMPY,
    )
    return {"content": content, "headers": {"content-type": "application/json"}}


def _items(given: Any) -> list[Any]:
    if isinstance(given, str | os.PathLike | bytes) or _is_vector(given):
        return [given]
    if _is_image(given) and (given.ndim == 2 or (given.ndim == 3 and given.shape[2] in (3, 4))):
        return [given]
    return list(given)


def _is_image(item: Any) -> bool:
    return hasattr(item, "dtype") and item.dtype.kind == "u"


def _is_vector(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and isinstance(item[0], int | float)
    return getattr(item, "ndim", None) == 1


def _file(item: Any) -> tuple[str, bytes]:
    if isinstance(item, bytes):
        return "upload", item
    if isinstance(item, str | os.PathLike):
        return Path(item).name, Path(item).read_bytes()
    if not _is_image(item):
        raise Invalid("An image array must be uint8, and a vector must have one axis.")
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(item).save(file, "PNG", compress_level=1)
    return "array.png", file.getvalue()
